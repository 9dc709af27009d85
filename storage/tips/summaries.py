"""Each strategy's summary. They are a cache of the journal, which `settle` keeps current so that reading is cheap.

A reader adds whatever the journal has gained since, and so never gets an old figure.
"""

import threading
from collections import defaultdict
from contextlib import suppress
from importlib.metadata import version

import msgspec
from sqlmodel import Session

from betting.records.summary import Summary, summarise, with_open
from betting.tips.journal import OUTCOMES, PUBLISHED
from storage.db.database import Database
from storage.db.driver import FAILURES
from storage.db.state import State
from storage.tips import journal

RELEASE = version("tipster")  # another one may sum up differently
MANY = 500  # new tips of one strategy, beyond which it is summed up afresh


class _Stored(msgspec.Struct):
    release: str
    entry: int  # the journal's last that they take in
    by_strategy: dict[str, Summary]


_STORED = State("summaries", _Stored)
_summing = threading.Lock()  # summing holds a strategy's every tip in memory, so one thread does it for all


def read(database: Database) -> dict[str, Summary]:
    """Return the summary of each strategy that has published a tip."""
    with database.read() as session:
        stored = _load(session)
        if stored and not _catch_up(session, stored):
            return stored.by_strategy
    return refresh(database)


def refresh(database: Database) -> dict[str, Summary]:
    """Sum up the strategies that have changed, and store that."""
    with _summing:
        with database.read() as session:
            stored = _load(session)
            if stored and stored.entry == journal.last_entry(session):
                return stored.by_strategy
            if stored:
                outdated = _catch_up(session, stored)
            else:
                stored, outdated = _Stored(RELEASE, journal.last_entry(session), {}), set(journal.strategies(session))
            for strategy in sorted(outdated):
                stored.by_strategy[strategy] = summarise(journal.record(session, strategy))
        with suppress(*FAILURES), database.write() as session:  # with a full disk they can still be shown
            other = _load(session)
            if other is None or other.entry < stored.entry:
                _STORED.put(session, stored)
        return stored.by_strategy


def _load(session: Session) -> _Stored | None:
    try:
        stored = _STORED.get(session)
    except msgspec.DecodeError:
        return None
    return stored if stored and stored.release == RELEASE else None


def _catch_up(session: Session, stored: _Stored) -> set[str]:
    """Count the new tips in, and return the strategies for which that is not enough."""
    outdated, published = set(), defaultdict(list)
    for entry, kind, strategy in journal.entries_after(session, stored.entry):
        stored.entry = entry
        if kind == PUBLISHED:
            published[strategy].append(entry)
        elif kind in OUTCOMES:
            outdated.add(strategy)
    for strategy, entries in published.items():
        if strategy in outdated or strategy not in stored.by_strategy or len(entries) > MANY:
            outdated.add(strategy)
        else:
            new = journal.published_in(session, entries)
            stored.by_strategy[strategy] = with_open(stored.by_strategy[strategy], new)
    return outdated
