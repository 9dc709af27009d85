"""The leagues' tables, as the forecast job last worked them out."""

from datetime import date, datetime

from sqlmodel import Session, func, select

from betting.competitions.league_tables import LeagueTable
from betting.events.facts import Role
from storage.db.state import State
from storage.db.tables import EventRow, FactRow

TABLES = State("league-table", LeagueTable)  # by the league's code


def newest_results(session: Session, sport: str, since: date, now: datetime) -> dict[str, str]:
    """Return for each competition a mark that changes with each new or corrected result from that day on."""
    known = EventRow.sport == sport, EventRow.last_day >= since, FactRow.role == Role.RESULT, FactRow.known_at <= now
    query = select(EventRow.competition, func.max(FactRow.id), func.count()).join(FactRow).where(*known)
    return {code: f"{last} {count}" for code, last, count in session.exec(query.group_by(EventRow.competition))}
