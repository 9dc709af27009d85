"""What an answer says by leaving a match out.

A price is withdrawn at once, as that is cheap to undo. All else needs a second, later answer that agrees.
"""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

from msgspec.structs import replace
from sqlmodel import Session

from betting.events.events import OF_RECORD, Event
from betting.events.facts import Fact, Schedule
from betting.events.reports import Coverage, EventReport, SourceRank
from betting.prices.quotes import NO_BOOKS, FeedQuotes, Prices
from storage.db.state import State
from storage.events import facts
from storage.ingest.ingest_mode import Placed

_MISSED = State("missed", dict[int, datetime])  # when an origin first left each event out
KEPT = timedelta(weeks=2)


def missed_twice(
    session: Session, list_name: str, absent: Collection[int], present: Collection[int], now: datetime
) -> set[int]:
    """Note which events a list lacks and which it has. Return those that an earlier answer lacked too."""
    before = _MISSED.get(session, list_name) or {}
    kept = {event: at for event, at in before.items() if event not in present and now - KEPT < at <= now}
    if (after := dict.fromkeys(absent, now) | kept) != before:
        _MISSED.put(session, after, list_name)
    return {event for event in absent if after[event] < now}


class Absences:
    """A comparison of the coming events that an answer covers with those that it lists."""

    def __init__(self, session: Session, sport: str, coverage: Coverage, placed: Placed, now: datetime) -> None:
        self._session, self._coverage, self._placed, self._now = session, coverage, placed, now
        priced = {event for report, event in placed if any(isinstance(f, Prices) and f.books for f, _ in report.facts)}
        covered = facts.ids_from(session, sport, coverage.competitions, now.date() - timedelta(1))
        events = facts.by_id(session, covered - priced, now).values()
        # A feed drops a match as it starts, and its last quotes then stay as they were.
        self._unpriced = [event for event in events if now < event.start and self._is_covered(event)]
        self.are_in_doubt = False

    def withdrawals(self) -> Iterator[tuple[int, FeedQuotes]]:
        """Yield the quotes, with no books left in them, that are to replace those that still stand."""
        origins, now = (self._coverage.origin, *self._coverage.details), self._now
        for event in self._unpriced:
            for was in event.feeds:
                if was.origin in origins and event.has_prices_from(was.origin):
                    seen_at = now if was.feed.is_live else was.seen_at
                    yield event.id, replace(was, body=NO_BOOKS, known_at=max(now, was.known_at), seen_at=seen_at)

    def call_offs(self, unplaced: Collection[EventReport], is_whole: bool) -> Iterator[tuple[EventReport, int]]:
        """Yield a report for each match that has left its list twice. It is off until some answer has it again.

        A list that need not have every match has dropped one only if it gives one of its teams another match.
        An answer with rows that could not be read or placed may well have it still.
        """
        origin, listed = self._coverage.origin, {event for _, event in self._placed}
        busy = {(team, report.day) for report, _ in self._placed for team in (report.home, report.away)}
        unsure = {team for report in unplaced for team in (report.home, report.away)}
        absent = {}
        for event in self._unpriced:
            said, teams = event.schedule_of(origin), (event.home, event.away)
            if said is None or said.called_off or event.id in listed or not unsure.isdisjoint(teams):
                continue
            if (is_whole and self._coverage.has_every_fixture) or any((team, said.day) in busy for team in teams):
                absent[event.id] = event
        confirmed = missed_twice(self._session, origin, absent, listed, self._now)
        self.are_in_doubt = confirmed != absent.keys()
        for number in confirmed:
            yield restated(absent[number], Schedule, origin, self._now, called_off=True), number

    def _is_covered(self, event: Event) -> bool:
        period, start = self._coverage.period, (event.schedule_of(self._coverage.origin) or event).start
        return period is None or period[0] <= start < period[1]


def restated(event: Event, kind: type[Fact], origin: str, now: datetime, **changes: object) -> EventReport:
    """Return a report in an origin's own name, in which its last fact of this kind has these changes."""
    said = next(version for version in event.versions(kind) if version.origin == origin)
    rank = SourceRank.RECORD if said.official else SourceRank.SECONDARY
    about = event.competition, event.home, event.away, event.day
    return EventReport(origin, rank, *about, [(replace(said.fact, **changes), now)], priority=said.rank % OF_RECORD)
