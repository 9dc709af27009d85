"""A team's latest results."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, or_, select

from betting.events.events import Event
from storage.db.tables import EventRow
from storage.events import facts

RECENT = timedelta(days=365)


def last_matches(session: Session, sport: str, team: str, now: datetime, most: int) -> list[Event]:
    """The latest first."""
    days = col(EventRow.last_day).between((now - RECENT).date(), now.date())
    unmerged = col(EventRow.merged_into).is_(None)
    played = select(EventRow.id).where(EventRow.sport == sport, days, col(EventRow.ended), unmerged)
    its = played.where(or_(EventRow.home == team, EventRow.away == team)).order_by(col(EventRow.last_day).desc())
    found = facts.by_id(session, session.exec(its.limit(most + 1)).all(), now)  # one may have ended since `now`
    return [event for event in reversed(found.values()) if event.ended][:most]
