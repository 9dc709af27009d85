"""How each job stands: when it last ran, when it is due, and whether it has been asked for."""

from collections.abc import Collection
from datetime import datetime, timedelta

from msgspec import Struct, structs
from sqlmodel import Session

from storage.db.driver import execute, execute_many, instant_of, stored_instant

LONGEST_BACKOFF = timedelta(hours=1)
SPORTS_JOBS, SHARED_JOBS = ("collect", "train", "publish", "settle"), ("digest", "backup")  # that can be asked for
FEED = "feed "  # begins the name of the job that reads one


class Job(Struct, frozen=True):
    """The state of one job. The fields are explained at `JobRow`."""

    name: str
    sport: str
    succeeded_at: datetime | None = None
    next_at: datetime | None = None
    inputs: str = ""
    requests: int = 0
    failures: int = 0
    summary: str = ""
    error: str = ""


_COLUMNS = ", ".join(Job.__struct_fields__)


def backoff(failures: int) -> timedelta:
    """Return the wait before a retry: half a minute after the first failure, and twice as long after each one more."""
    return min(timedelta(seconds=15 << min(failures, 10)), LONGEST_BACKOFF)


def job(session: Session, name: str, sport: str) -> Job:
    return next(iter(_read(session, "WHERE name = ? AND sport = ?", name, sport)), Job(name, sport))


def jobs(session: Session) -> list[Job]:
    return _read(session, "ORDER BY sport, name")


def save(session: Session, job: Job, **changes: object) -> None:
    row = structs.astuple(structs.replace(job, **changes))
    instants = [at and stored_instant(at) for at in row[2:4]]
    execute(
        session, f"INSERT OR REPLACE INTO job ({_COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?)", *row[:2], *instants, *row[4:]
    )


def job_failed(session: Session, began: Job, error: str, now: datetime) -> None:
    """Record a failed run, and put off the next.

    `began` is the job as it stood when the run began. A request that came since then is still to be answered.
    """
    row = job(session, began.name, began.sport)
    failures, requests = row.failures + 1, max(row.requests - began.requests, 0)
    save(session, row, failures=failures, requests=requests, next_at=now + backoff(failures), error=error)


def job_succeeded(session: Session, began: Job, now: datetime, **outcome: object) -> None:
    row = job(session, began.name, began.sport)
    requests = max(row.requests - began.requests, 0)
    save(
        session,
        structs.replace(row, succeeded_at=now, next_at=None, requests=requests, failures=0, error=""),
        **outcome,
    )


def ask_for(session: Session, name: str, sport: str) -> None:
    """Make a job due. If it is running, it will run again."""
    row = job(session, name, sport)
    save(session, row, requests=row.requests + 1)


def ask_for_reading(session: Session, sport: str) -> None:
    """Make `collect` due, and each of the sport's feeds."""
    feeds = [row.name for row in jobs(session) if row.sport == sport and row.name.startswith(FEED)]
    for name in ("collect", *feeds):
        ask_for(session, name, sport)


def forget(session: Session, name: str) -> None:
    execute(session, "DELETE FROM job WHERE name = ?", name)


def forget_feeds(session: Session, but: Collection[tuple[str, str]]) -> None:
    """Drop the jobs of the feeds that are no longer read. `but` has the others, by name and sport."""
    gone = [(row.name, row.sport) for row in jobs(session) if row.name.startswith(FEED)]
    execute_many(session, "DELETE FROM job WHERE name = ? AND sport = ?", set(gone).difference(but))


def rewind(session: Session, now: datetime) -> None:
    """Make every job due, after the clock has been set back."""
    for row in jobs(session):
        is_task = row.next_at or row.inputs  # the price watcher's own row has neither, and would stay overdue
        save(
            session, row, succeeded_at=row.succeeded_at and min(row.succeeded_at, now), next_at=now if is_task else None
        )


def _read(session: Session, clause: str, *parameters: str) -> list[Job]:
    rows = execute(session, f"SELECT {_COLUMNS} FROM job {clause}", *parameters)
    return [
        Job(name, sport, ran_at and instant_of(ran_at), next_at and instant_of(next_at), *rest)
        for name, sport, ran_at, next_at, *rest in rows
    ]
