"""How jobs and the reading of sources stand."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, timedelta

import msgspec
from sqlmodel import Session, col, func, select, update

from storage.db.state import State
from storage.db.tables import JobRow, PageRow

LONGEST_BACKOFF = timedelta(hours=1)
FEED = "feed "  # begins the name of the job that reads one


class SourceState(msgspec.Struct, frozen=True):
    """How one sport's reading of a source stood after its last round."""

    read_at: datetime | None = None  # of its latest good answer
    fault: str = ""
    all_missing: str = ""  # none of the pages that it wants is there; this is how the first was answered
    is_idle: bool = False  # it has nothing to ask for, or nothing to tell of, as no match is coming
    empty_since: datetime | None = None  # it answers, but has never had anything in an answer
    owes_from: date | None = None  # it answers, but has no results from this day on
    history_read: int = 0  # pages
    history_owed: int = 0
    history_whole: bool = True  # nothing is owed, and if it has a history, some of that was there


_MEMOS = State("memo", str)
_MEMOS_WRITTEN = State("memo-written", datetime)
_SOURCES = State("sources", dict[str, SourceState])
_RESULTS_READ = State("read", datetime)


def backoff(failures: int) -> timedelta:
    """Half a minute after the first failure, and twice as long after each one more."""
    return min(timedelta(seconds=15 << min(failures, 10)), LONGEST_BACKOFF)


def job(session: Session, name: str, sport: str) -> JobRow:
    return session.get(JobRow, (name, sport)) or JobRow(name=name, sport=sport)


def jobs(session: Session) -> Sequence[JobRow]:
    return session.exec(select(JobRow).order_by(JobRow.sport, JobRow.name)).all()


def job_failed(session: Session, name: str, sport: str, error: str, now: datetime) -> int:
    """Returns the number of failures in a row."""
    row = job(session, name, sport)
    row.failures += 1
    row.next_at, row.error = now + backoff(row.failures), error
    session.add(row)
    return row.failures


def job_succeeded(session: Session, name: str, sport: str, now: datetime) -> JobRow:
    row = job(session, name, sport)
    row.succeeded_at, row.next_at, row.failures, row.error = now, None, 0, ""
    session.add(row)
    return row


def ask_for(session: Session, name: str, sport: str, now: datetime) -> None:
    """Make a job due."""
    row = job(session, name, sport)
    row.next_at = now
    session.add(row)


def ask_for_reading(session: Session, sport: str, now: datetime) -> None:
    """Make `collect` due, and each of the sport's feeds."""
    feeds = [row.name for row in jobs(session) if row.sport == sport and row.name.startswith(FEED)]
    for name in ("collect", *feeds):
        ask_for(session, name, sport, now)


def start_watching(session: Session, watched: Collection[tuple[str, str]], now: datetime) -> None:
    """Settings may have changed: these tasks, by name and sport, are due, and any other feed is forgotten."""
    for row in jobs(session):
        if row.name.startswith(FEED) and (row.name, row.sport) not in watched:
            session.delete(row)
    for name, sport in watched:
        ask_for(session, name, sport, now)


def pages(session: Session, sport: str) -> dict[str, PageRow]:
    return {row.url: row for row in session.exec(select(PageRow).where(PageRow.sport == sport))}


def last_reads(session: Session, sport: str) -> dict[str, datetime]:
    """When each source last gave a good answer."""
    read = select(PageRow.source, func.max(PageRow.read_at)).where(PageRow.sport == sport).group_by(PageRow.source)
    return {source: at for source, at in session.exec(read) if at}


def retry_pages(session: Session, sport: str) -> None:
    """End the back-off of those that have failed, and the wait of those that were missing."""
    session.exec(update(PageRow).where(col(PageRow.sport) == sport, col(PageRow.error) != "").values(retry_at=None))


def memo(session: Session, source: str) -> dict[str, str]:
    return _MEMOS.all(session, f"{source}/")


def remember(session: Session, source: str, entries: Mapping[str, str], now: datetime | None = None) -> None:
    """With `now`, they are forgotten if the clock is set back to before it."""
    for name, value in entries.items():
        _MEMOS.put(session, value, f"{source}/{name}")
        if now:
            _MEMOS_WRITTEN.put(session, now, f"{source}/{name}")


def sources(session: Session, sport: str) -> dict[str, SourceState]:
    return _SOURCES.get(session, sport) or {}


def save_sources(session: Session, sport: str, states: Mapping[str, SourceState]) -> None:
    _SOURCES.put(session, dict(states), sport)


def mark_results_read(session: Session, sport: str, competition: str, now: datetime) -> None:
    _RESULTS_READ.put(session, now, f"{sport}/{competition}")


def results_read(session: Session, sport: str) -> dict[str, datetime]:
    """When each competition's results were last read from their source."""
    return _RESULTS_READ.all(session, f"{sport}/")


def rewind(session: Session, now: datetime) -> None:
    """The clock has been set back. Every job is due, no page waits, and what was read later counts as unread."""
    for row in jobs(session):
        row.succeeded_at = row.succeeded_at and min(row.succeeded_at, now)
        if row.next_at or row.inputs:  # the price watcher's own row has neither, and would stay overdue
            row.next_at = now
    session.exec(update(PageRow).values(retry_at=None))
    session.exec(update(PageRow).where(col(PageRow.read_at) > now).values(read_at=None, etag="", modified=""))
    for name, at in _MEMOS_WRITTEN.all(session).items():
        if at > now:
            _MEMOS.drop(session, name)
            _MEMOS_WRITTEN.drop(session, name)
    for name, at in _RESULTS_READ.all(session).items():
        if at > now:
            _RESULTS_READ.drop(session, name)
    for sport, states in _SOURCES.all(session).items():
        for name, state in states.items():
            states[name] = msgspec.structs.replace(
                state, read_at=state.read_at and min(state.read_at, now), owes_from=None
            )
        save_sources(session, sport, states)
