"""The coming events that have changed since they were last decided.

A change and its mark are written together, and no tip on a marked event is booked. So none is booked at a dead price.
"""

from collections.abc import Collection, Iterable
from datetime import datetime

from sqlmodel import Session

from storage.db.driver import execute, execute_many, stored_instant
from storage.db.state import State

_REVISIONS = State("revision", int)  # by sport


def mark(session: Session, sport: str, changes: Iterable[tuple[int, datetime]] = ()) -> None:
    """Note a change to a sport's events, names or forecasts, so that copies in memory are read again.

    Call this in every such write. Each of `changes` is an event to decide again, with the instant at which its change
    is known.
    """
    _REVISIONS.put(session, revision(session, sport) + 1, sport)
    rows = [(sport, event, stored_instant(at)) for event, at in changes]
    execute_many(session, "INSERT INTO changed_event (sport, event_id, at) VALUES (?, ?, ?)", rows)


def revision(session: Session, sport: str) -> int:
    """Return how often `mark` has been called for the sport."""
    return _REVISIONS.get(session, sport) or 0


def due(session: Session, sport: str, now: datetime) -> dict[int, int]:
    """Return the events that are due to be decided again, by their marks' ids."""
    return dict(
        execute(
            session, "SELECT id, event_id FROM changed_event WHERE sport = ? AND at <= ?", sport, stored_instant(now)
        )
    )


def clear(session: Session, marks: Collection[int]) -> None:
    execute_many(session, "DELETE FROM changed_event WHERE id = ?", [(mark,) for mark in marks])
