"""The prices that must be read again before a tip can rest on them."""

from collections.abc import Container, Mapping
from datetime import datetime

from sqlmodel import Session

from storage.db.state import State

Wanted = Mapping[tuple[int, str], datetime]  # by event and origin: the instant that the next read has to follow

_WANTED = State("to-confirm", list[tuple[int, str, datetime]])


def wanted(session: Session, sport: str) -> Wanted:
    return {(event, origin): after for event, origin, after in _WANTED.get(session, sport) or ()}


def save(session: Session, sport: str, reads: Wanted) -> None:
    _WANTED.put(session, [(*place, after) for place, after in sorted(reads.items())], sport)


def update(session: Session, sport: str, reads: Wanted, kept: Container[int]) -> None:
    """Replace what is wanted with these reads, except that the `kept` events keep theirs."""
    before = wanted(session, sport)
    after = {place: instant for place, instant in before.items() if place[0] in kept} | dict(reads)
    if after != before:
        save(session, sport, after)
