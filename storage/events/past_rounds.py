"""Rounds that have been run, for the horses' recent form."""

from datetime import date, datetime

from sqlmodel import Session, col, func, select

from betting.events.events import Event, EventHistory, FactVersion
from betting.events.facts import KINDS, Schedule
from betting.pools.facts import Card, RoundResult
from storage.db.tables import EventRow, FactRow


def since(session: Session, sport: str, day: date, now: datetime) -> list[Event]:
    """With only each one's last card and result, as its shares and earlier cards are many times as much to read."""
    ended = select(EventRow.id).where(EventRow.sport == sport, EventRow.last_day >= day, col(EventRow.ended))
    kinds = [kind.kind for kind in (Schedule, Card, RoundResult)]
    wanted = col(FactRow.event_id).in_(ended), col(FactRow.kind).in_(kinds), FactRow.known_at <= now
    last = select(func.max(FactRow.id)).where(*wanted).group_by(col(FactRow.event_id), col(FactRow.kind))
    found: dict[int, EventHistory] = {}
    for row in session.connection().execute(select(FactRow).where(col(FactRow.id).in_(last))):
        history = found.setdefault(row.event_id, EventHistory(row.event_id, "", "", "", []))
        history.facts.append(FactVersion(KINDS[row.kind], row.body, row.known_at))
    return [event for history in found.values() if (event := history.as_of(now))]
