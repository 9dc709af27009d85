"""A team's latest results."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from betting.events.events import Event, Team
from storage.db.tables import EventRow
from storage.events import facts
from storage.identity.names import plays

RECENT = timedelta(days=365)


def last_matches(session: Session, team: Team, now: datetime, most: int) -> list[Event]:
    """Return those in any competition, the latest first."""
    days = col(EventRow.last_day).between((now - RECENT).date(), now.date())
    played = select(EventRow.id).where(plays(team), days, col(EventRow.ended)).order_by(col(EventRow.last_day).desc())
    found = facts.by_id(session, session.exec(played.limit(most + 1)).all(), now)  # one may have ended since `now`
    return [event for event in reversed(found.values()) if event.ended][:most]
