"""How jobs and the reading of sources stand."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta

import msgspec
from sqlmodel import Session, col, select, update

from storage import marks
from storage.tables import JobRow, PageRow

LONGEST_BACKOFF = timedelta(hours=1)


class SourceState(msgspec.Struct, frozen=True):
    """How one sport's reading of a source stood when its last `collect` ended."""

    read_at: datetime | None = None  # of its latest good answer
    fault: str = ""
    owes_from: date | None = None  # it answers, but has no results from this day on
    history_read: int = 0  # pages
    history_owed: int = 0


def backoff(failures: int) -> timedelta:
    """Half a minute after the first failure, and twice as long after each one more."""
    return min(timedelta(seconds=15 << min(failures, 10)), LONGEST_BACKOFF)


def job(session: Session, name: str, sport: str) -> JobRow:
    return session.get(JobRow, (name, sport)) or JobRow(name=name, sport=sport)


def jobs(session: Session) -> Sequence[JobRow]:
    return session.exec(select(JobRow).order_by(JobRow.sport, JobRow.name)).all()


def job_failed(session: Session, name: str, sport: str, error: str, now: datetime) -> None:
    row = job(session, name, sport)
    row.failures += 1
    row.next_at, row.error = now + backoff(row.failures), error
    session.add(row)


def ask_for(session: Session, name: str, sport: str, now: datetime) -> None:
    """Make a job due."""
    row = job(session, name, sport)
    row.next_at = now
    session.add(row)


def pages(session: Session, sport: str) -> dict[str, PageRow]:
    return {row.url: row for row in session.exec(select(PageRow).where(PageRow.sport == sport))}


def retry_pages(session: Session, sport: str) -> None:
    """End the back-off of those that have failed."""
    session.exec(update(PageRow).where(col(PageRow.sport) == sport, col(PageRow.failures) > 0).values(retry_at=None))


def memo(session: Session, source: str) -> dict[str, str]:
    return marks.under(session, f"memo/{source}/")


def remember(session: Session, source: str, entries: Mapping[str, str]) -> None:
    for name, value in entries.items():
        marks.put(session, f"memo/{source}/{name}", value)


def sources(session: Session, sport: str) -> dict[str, SourceState]:
    return msgspec.json.decode(marks.get(session, f"sources/{sport}") or "{}", type=dict[str, SourceState])


def save_sources(session: Session, sport: str, states: Mapping[str, SourceState]) -> None:
    marks.put(session, f"sources/{sport}", msgspec.json.encode(states).decode())


def mark_results_read(session: Session, sport: str, competition: str, now: datetime) -> None:
    marks.put(session, f"read/{sport}/{competition}", now.isoformat())


def results_read(session: Session, sport: str) -> dict[str, datetime]:
    """When each competition's results were last read from their source."""
    return {name: datetime.fromisoformat(at) for name, at in marks.under(session, f"read/{sport}/").items()}
