"""How jobs and the reading of sources stand."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, select

from storage import marks
from storage.tables import JobRow, PageRow

LONGEST_BACKOFF = timedelta(hours=1)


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


def mark_results_read(session: Session, sport: str, competition: str, now: datetime) -> None:
    marks.put(session, f"read/{sport}/{competition}", now.isoformat())


def results_read(session: Session, sport: str) -> dict[str, datetime]:
    """When each competition's results were last read from their source."""
    return {name: datetime.fromisoformat(at) for name, at in marks.under(session, f"read/{sport}/").items()}
