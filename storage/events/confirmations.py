"""The prices that must be read again before a tip can rest on them."""

from collections.abc import Mapping, Set
from datetime import datetime

from sqlmodel import Session

from storage.db.state import State

Wanted = Mapping[tuple[int, str], datetime]  # by event and origin: the instant that the next read has to follow

_WANTED = State("to-confirm", list[tuple[int, str, datetime]])
_NEAR_VALUE = State("near-value", set[int])


def wanted(session: Session, sport: str) -> Wanted:
    return {(event, origin): after for event, origin, after in _WANTED.get(session, sport) or ()}


def save(session: Session, sport: str, reads: Wanted) -> None:
    _WANTED.put(session, [(*place, after) for place, after in sorted(reads.items())], sport)


def near_value(session: Session, sport: str) -> set[int]:
    """Return the events that had an offer near value when they were last decided."""
    return _NEAR_VALUE.get(session, sport) or set()


def update(session: Session, sport: str, reads: Wanted, near: Set[int], kept: Set[int]) -> None:
    """Store the reads and the events near value that a decision has found. The `kept` events were no part of it."""
    before = wanted(session, sport)
    after = {place: instant for place, instant in before.items() if place[0] in kept} | dict(reads)
    if after != before:
        save(session, sport, after)
    _NEAR_VALUE.put(session, near_value(session, sport) & kept | near, sport)
