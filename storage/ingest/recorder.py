"""Storing a reading: its teams get our names, its reports find their events, and their facts and quotes are stored."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from datetime import date, datetime, timedelta

import msgspec
from sqlmodel import Session

from betting.events.events import OF_RECORD
from betting.events.facts import Schedule
from betting.events.reports import Aliases, Coverage, EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import Prices
from storage.db.database import Database, batches
from storage.events import changed_events, facts
from storage.identity import name_learning, names, respellings
from storage.identity.event_matching import EventMatcher
from storage.ingest import lost_results
from storage.ingest.fact_recorder import FactRecorder
from storage.ingest.ingest_mode import Change, IngestMode, Placed
from storage.ingest.quote_recorder import QuoteRecorder
from storage.status import job_state

REPORTS_A_WRITE = 600


class Recorder:
    """For one run of `import`, or one round of reading sources."""

    def __init__(self, database: Database, sport: str, aliases: Aliases, *, live: bool) -> None:
        self._database, self._sport, self._aliases, self._live = database, sport, aliases, live
        with database.read() as session:
            self.names = names.Names(session, sport, aliases)
            read_live = {} if live else job_state.last_reads(session, sport)
        run = IngestMode(live=live)
        self._facts = FactRecorder(sport, run)
        self._quotes = QuoteRecorder(sport, run, read_live)

    def record(self, reading: ParsedBatch, now: datetime) -> int:
        """Returns the number of new facts and changed quotes. What cannot be placed is counted in the reading."""
        if self._live:
            reading.drop_early_results(now)
        self._learn_names(reading, now)
        reports = sorted(self._with_our_names(reading), key=_order)
        placed, changed = self._place_and_store(reports, reading, now)
        withdrawn = self._withdraw_quotes(reading.covers, placed, now) if reading.covers else 0
        lost = self._reconcile(placed, {event for event, _ in changed}, reading.whole_seasons, now)
        return len(changed) + withdrawn + lost

    def _learn_names(self, reading: ParsedBatch, now: datetime) -> None:
        with self._database.read() as session:
            learnt = name_learning.learn(session, self._sport, self.names, reading.reports, now)
        if learnt:
            with self._database.write() as session:
                for alias in learnt:
                    session.merge(alias)
                names.forget_known(session, self._sport, self.names)

    def _with_our_names(self, reading: ParsedBatch) -> list[EventReport]:
        """The reports whose teams are known. The other names are noted for the operator."""
        named, unknown, skipped = [], set(), set()
        for report in reading.reports:
            find = self.names.team if report.rank is SourceRank.SECONDARY else self.names.admit
            written = report.home, report.away
            home, away = find(report.home, report.origin), find(report.away, report.origin)
            if home and home == away:
                reading.skip("events in which a team meets itself", home)
            elif home is not None and away is not None:
                named.append(report if (home, away) == written else replace(report, home=home, away=away))
            elif (written, report.day) not in skipped:  # a source can make several reports of one event
                skipped.add((written, report.day))
                new = [name for name, team in zip(written, (home, away), strict=True) if team is None]
                reading.skip("events with an unknown team", new[0])
                unknown |= {(name, report.origin) for name in new}
        if unknown:
            with self._database.write() as session:
                for name, origin in sorted(unknown):
                    names.note_unknown(session, self._sport, name, origin)
        return named

    def _place_and_store(
        self, reports: Sequence[EventReport], reading: ParsedBatch, now: datetime
    ) -> tuple[Placed, list[Change]]:
        """The reports that found an event, and what they changed."""
        lists_every_day = reading.covers is not None and reading.covers.day is None
        lists_all_from = now.date() if lists_every_day else None
        claimed: dict[int, date] = {}
        placed: list[tuple[EventReport, int]] = []
        changed: list[Change] = []
        for batch in batches(reports, REPORTS_A_WRITE):
            with self._database.write() as session:
                matcher = EventMatcher(session, self._sport, batch, claimed, lists_all_from)
                entered = [matcher.enter(report) for report in batch]
                matcher.save()
                found = [(report, event) for report, event in entered if event]
                changed += self._store(session, [*found, *_cancellations(session, matcher, now)], matcher, now)
            placed += found
            for report, event in entered:
                if event is None:
                    reading.skip("events that are not stored yet", f"{report.home} v {report.away}, {report.day}")
        return placed, changed

    def _store(self, session: Session, placed: Placed, matcher: EventMatcher, now: datetime) -> list[Change]:
        """Quotes, facts, and the marks that have the coming events decided again."""
        coming = matcher.entered_from(now.date() - timedelta(1))
        changed, seen_again = self._quotes.store(session, placed, matcher.held, coming, now)
        changed += self._facts.store(session, placed, matcher.held, now)
        marks = {(event, max(at, now)) for event, at in (*changed, *seen_again) if event in coming}
        changed_events.mark(session, self._sport, marks)
        return changed

    def _withdraw_quotes(self, coverage: Coverage, placed: Placed, now: datetime) -> int:
        priced = {event for report, event in placed if any(isinstance(fact, Prices) for fact, _ in report.facts)}
        with self._database.write() as session:
            withdrawn = self._quotes.withdraw(session, coverage, priced, now)
            changed_events.mark(session, self._sport, withdrawn)
        return len(withdrawn)

    def _reconcile(self, placed: Placed, changed: Set[int], whole_seasons: bool, now: datetime) -> int:
        """What the primary source now says can show that a match or a club is stored twice, or a result wrongly."""
        primary = [
            (report, event) for report, event in placed if report.rank is not SourceRank.SECONDARY and report.away
        ]
        days = [report.day for report, event in primary if event in changed]
        if not (days or whole_seasons):
            return 0
        with self._database.write() as session:
            lost = list(lost_results.reconcile(session, self._sport, primary, changed, now, whole=whole_seasons))
            self._facts.store(session, lost, {event for _, event in lost}, now)
            listed = {team for report, _ in primary for team in (report.home, report.away)}
            distinct = [listed, *names.distinct_teams(self._aliases)]
            if days and respellings.mend(session, self._sport, now, distinct, (min(days), max(days))):
                self.names = names.Names(session, self._sport, self._aliases)
        return len(lost)


def _cancellations(session: Session, matcher: EventMatcher, now: datetime) -> Iterator[tuple[EventReport, int]]:
    """A pairing that has been replaced is called off for good, in the name of the source that scheduled it."""
    for event in facts.by_id(session, [entry.id for entry in matcher.replaced], now).values():
        schedule = event.versions(Schedule)[-1]
        cancelled = msgspec.structs.replace(schedule.fact, called_off=True, cancelled=True)
        report = EventReport(
            origin=schedule.origin,
            rank=SourceRank.RECORD if schedule.official else SourceRank.LISTING,
            competition=event.competition,
            home=event.home,
            away=event.away,
            day=event.day,
            facts=[(cancelled, now)],
            trust=schedule.rank % OF_RECORD,
        )
        yield report, event.id


def _order(report: EventReport) -> tuple[date, str, str]:
    """Ids then follow from the data alone, whatever the order of a file's rows."""
    return report.day, report.home, report.key
