"""What each source remembers between its plans, and how it stood after its last reading."""

from collections.abc import Mapping
from datetime import date, datetime

import msgspec
from sqlmodel import Session

from storage.db.state import State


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


def memo(session: Session, source: str) -> dict[str, str]:
    return _MEMOS.all(session, f"{source}/")


def remember(session: Session, source: str, entries: Mapping[str, str], now: datetime | None = None) -> None:
    """Store entries in a source's memo. With `now`, they are forgotten if the clock is set back to before it."""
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
    """Return when each competition's results were last read from their source."""
    return _RESULTS_READ.all(session, f"{sport}/")


def rewind(session: Session, now: datetime) -> None:
    """Forget what the sources said later than now, after the clock has been set back."""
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
