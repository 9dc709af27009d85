"""Storing reported facts, other than prices. No fact is overwritten: a changed value is a new row."""

import json
from collections.abc import Set
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlmodel import Session

from betting.events.facts import Fact, Score
from betting.events.reports import EventReport
from betting.prices.quotes import Prices
from storage.db.driver import JSON_LIST, execute, execute_many, instant_of, stored_instant
from storage.ingest.ingest_mode import Change, IngestMode, Placed, Series

STORED = f"""SELECT event_id, kind, origin, dated, known_at, body FROM fact WHERE event_id IN {JSON_LIST}
    ORDER BY known_at, id"""
APPEND = (
    "INSERT INTO fact (event_id, sport, kind, role, origin, rank, dated, known_at, body) VALUES (?,?,?,?,?,?,?,?,?)"
)


class _Version(NamedTuple):
    body: str
    known_at: datetime


class _Versions:
    """The stored versions of some events' facts."""

    def __init__(self, session: Session, events: Set[int]) -> None:
        self.by_date: dict[tuple[Series, datetime], _Version] = {}
        self.latest: dict[Series, _Version] = {}
        for event, kind, origin, dated, known_at, body in execute(session, STORED, json.dumps(list(events))):
            self.add((event, kind, origin), instant_of(dated), _Version(body, instant_of(known_at)))

    def add(self, series: Series, dated: datetime, version: _Version) -> None:
        self.by_date[series, dated] = self.latest[series] = version

    def scores(self) -> set[tuple[int, str]]:
        """Return each origin's latest score, as its event and body."""
        return {(event, version.body) for (event, kind, _), version in self.latest.items() if kind == Score.kind}


class FactRecorder:
    def __init__(self, sport: str, mode: IngestMode) -> None:
        self._sport, self._mode = sport, mode

    def store(self, session: Session, placed: Placed, held: Set[int], now: datetime) -> list[Change]:
        """Add the facts that are news. `held` are the events that were stored before."""
        stated = [
            (report, event, fact, dated)
            for report, event in placed
            for fact, dated in report.facts
            if not isinstance(fact, Prices)
        ]
        versions = _Versions(session, held & {event for _, event, _, _ in stated})
        scores = versions.scores()
        rows, changed = [], []
        for report, event, as_stated, dated in stated:
            fact = _unless_played(as_stated, event, scores)
            series, body = (event, fact.kind, report.origin), _body(fact)
            if self._mode.is_repeat(series, dated):
                continue
            same_date, latest = versions.by_date.get((series, dated)), versions.latest.get(series)
            if report.listing and latest:  # a feed dates nothing, so only a change is news
                known_at: datetime | None = None if body == latest.body else max(now, latest.known_at)
            elif same_date is None:
                known_at = self._first_known_at(report, dated, latest, now)
            else:
                known_at = self._known_again_at(body, same_date, latest, now)
            if known_at is None:
                continue
            versions.add(series, dated, _Version(body, known_at))
            what = fact.kind, str(fact.role), report.origin, report.precedence
            rows.append((event, self._sport, *what, stored_instant(dated), stored_instant(known_at), body))
            changed.append((event, known_at))
        execute_many(session, APPEND, rows)
        return changed

    def _first_known_at(self, report: EventReport, dated: datetime, latest: _Version | None, now: datetime) -> datetime:
        """Return when a fact whose date is new counts as known."""
        known_at = self._mode.known_at(dated, now)
        brought_forward = latest is not None and known_at < latest.known_at <= now
        return now if brought_forward and self._mode.is_current(report) else known_at

    def _known_again_at(
        self, body: str, same_date: _Version, latest: _Version | None, now: datetime
    ) -> datetime | None:
        """Return when a fact whose date is stored already counts as known, or None if it says nothing new."""
        if body != same_date.body:  # a correction
            return max(now, same_date.known_at)
        moved_back = latest is not None and body != latest.body and latest.known_at <= now
        return now if moved_back and self._mode.live else None


def _unless_played(fact: Fact, event: int, scores: Set[tuple[int, str]]) -> Fact:
    """Return the fact, but an awarded score as played if the same score is held as played.

    That a match was awarded is only a guess from its empty cells.
    """
    if not isinstance(fact, Score) or not fact.awarded or fact.withdrawn or fact.abandoned:
        return fact
    played = Score(fact.home, fact.away)
    provisional = Score(fact.home, fact.away, provisional=True)
    is_held = (event, _body(played)) in scores or (event, _body(provisional)) in scores
    return played if is_held else fact


def _body(fact: Fact) -> str:
    return msgspec.json.encode(fact).decode()
