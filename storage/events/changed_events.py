"""The coming events that have changed since they were last decided.

A change and its mark are written together, and no tip on a marked event is booked. So none is booked at a dead price.
"""

from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import insert
from sqlmodel import Session, col, delete, func, select

from storage.db.tables import ChangedEventRow


def mark(session: Session, sport: str, changes: Iterable[tuple[int, datetime]]) -> None:
    """Each event comes with the instant at which its change is known."""
    if rows := [{"sport": sport, "event_id": event, "at": at} for event, at in changes]:
        session.connection().execute(insert(ChangedEventRow), rows)


def due(session: Session, sport: str, now: datetime) -> dict[int, int]:
    """Events, by their marks' ids."""
    marks = select(ChangedEventRow.id, ChangedEventRow.event_id)
    return dict(session.exec(marks.where(ChangedEventRow.sport == sport, ChangedEventRow.at <= now)).all())


def newest(session: Session, sport: str, now: datetime) -> int | None:
    marks = select(func.max(ChangedEventRow.id))
    return session.exec(marks.where(ChangedEventRow.sport == sport, ChangedEventRow.at <= now)).one()


def clear(session: Session, marks: Collection[int]) -> None:
    session.connection().execute(delete(ChangedEventRow).where(col(ChangedEventRow.id).in_(marks)))
