"""Storing a parsed batch: its teams get our names, its reports find their events, and their facts and quotes go in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from itertools import groupby
from operator import attrgetter

from sqlmodel import Session

from betting.competitions.competition import competition_of
from betting.events.facts import Role
from betting.events.reports import Aliases, EventReport, ParsedBatch, SourceRank
from betting.events.team_names import is_placeholder
from betting.prices.quotes import FeedQuotes
from storage.db.database import Database, batches
from storage.events import changed_events, horse_starts, links
from storage.events.quotes import QuoteWriter
from storage.identity import name_learning, names
from storage.identity.event_matching import EventMatcher
from storage.identity.names import Names
from storage.ingest.absences import Absences
from storage.ingest.fact_recorder import FactRecorder
from storage.ingest.ingest_mode import Change, IngestMode, Placed
from storage.ingest.listing_rules import believed
from storage.ingest.lost_results import LostResults
from storage.ingest.quote_recorder import QuoteRecorder
from storage.status import pages

REPORTS_A_WRITE = 600


@dataclass
class Recorded:
    """The outcome of storing one batch."""

    added: int = 0  # facts and changed quotes
    writes: int = 0
    quotes: list[tuple[int, FeedQuotes]] = field(default_factory=list)  # as they were written, each with its event
    placed: list[tuple[EventReport, int]] = field(default_factory=list)
    unnamed: list[EventReport] = field(default_factory=list)  # set aside for an unknown team
    only_quotes: bool = True  # nothing else has changed
    is_in_doubt: bool = False  # it lacks something, so the next answer has to be read in full
    is_repeatable: bool = True  # the same matches in another answer would be placed alike


class Recorder:
    """The object that stores a sport's parsed batches.

    It serves one run of `import`, or the live reading of a sport until someone else changes its names.
    """

    def __init__(self, database: Database, sport: str, aliases: Callable[[str], Aliases], *, live: bool) -> None:
        self._database, self._sport, self._aliases, self._live = database, sport, aliases, live
        self._names: dict[str, Names] = {}
        with database.read() as session:
            read_live = {} if live else pages.last_reads(session, sport)
        mode = IngestMode(live=live)
        self._facts, self._quotes = FactRecorder(sport, mode), QuoteRecorder(mode, read_live)

    def record(self, batch: ParsedBatch, now: datetime) -> Recorded:
        """Store a batch, and return what came of it. What cannot be placed is counted in the batch."""
        batch.reports, batch.listings, done = batch.all_reports(), None, Recorded()
        if self._live:
            batch.drop_early_results(now)
        is_whole = not batch.set_aside
        self._learn_names(batch.reports, done, now)
        reports, unplaced = self._with_our_names(batch, done)
        if (lost := self._lost_results(reports, batch.whole_seasons, now)) is None:
            batch.skip("answers that lack results which an earlier one had", reports[0].competition)
            return Recorded(is_in_doubt=True)
        claimed: dict[int, date] = {}
        changed: set[int] = set()
        for some in batches(reports, REPORTS_A_WRITE):
            with self._database.write() as session:
                changed |= self._place_and_store(session, some, claimed, batch, done, now)
        if not done.only_quotes:
            self._forget_known_names()
        if batch.covers or lost:
            with self._database.write() as session:
                said = [each for league in lost for each in league.settle(session, done.placed, changed)]
                emptied = []
                if batch.covers:
                    absences = Absences(session, self._sport, batch.covers, done.placed, now)
                    said += absences.call_offs(unplaced, is_whole)
                    emptied, done.is_in_doubt = list(absences.withdrawals()), absences.are_in_doubt
                self._store_absences(session, said, emptied, done, now)
        return done

    def record_prices(self, session: Session, placed: Placed, seen: Sequence[Change], now: datetime) -> Recorded:
        """Store reports that hold nothing but prices, on events that are known. `seen` are also to be decided again."""
        writer = QuoteWriter(session, [event for _, event in placed])
        changed, seen_again = self._quotes.store(writer, placed, now)
        writer.save()
        links.save(session, placed)
        changed_events.mark(session, self._sport, [(event, now) for event, _ in (*changed, *seen_again, *seen)])
        return Recorded(len(changed), 1, writer.written)

    def knows(self, report: EventReport) -> bool:
        """Say whether both of a report's teams are known."""
        known, competition = self._names_in(self._namespace(report)), competition_of(report.competition)
        return all(known.team_in(competition, name, report.origin) for name in (report.home, report.away))

    def _names_in(self, namespace: str) -> Names:
        if namespace not in self._names:
            with self._database.read() as session:
                self._names[namespace] = Names(session, namespace, self._aliases(namespace))
        return self._names[namespace]

    def _namespace(self, report: EventReport) -> str:
        competition = competition_of(report.competition)
        return competition.namespace if competition.sport == self._sport else self._sport

    def _learn_names(self, reports: Sequence[EventReport], done: Recorded, now: datetime) -> None:
        """Learn aliases from the reports. One name can lead to the next, so this goes on until nothing is learnt."""
        for namespace in {self._namespace(report) for report in reports}:
            own, has_learnt = [report for report in reports if self._namespace(report) == namespace], True
            while has_learnt:
                known = self._names_in(namespace)
                with self._database.read() as session:
                    if not (taught := name_learning.lessons(session, known, own, now)):
                        break
                with self._database.write() as session:
                    if has_learnt := name_learning.learn(session, known, taught, now):
                        self._names[namespace] = Names(session, namespace, self._aliases(namespace))
                        changed_events.mark(session, self._sport)
                        done.only_quotes = False

    def _forget_known_names(self) -> None:
        with self._database.write() as session:
            for known in self._names.values():
                names.forget_known(session, known)

    def _with_our_names(self, batch: ParsedBatch, done: Recorded) -> tuple[list[EventReport], list[EventReport]]:
        """Return the reports whose teams are known, in an order that follows from the data alone, and the others.

        The others have our name for any side that is known. Their unknown names are noted for the operator.
        """
        named, others, unknown, counted = [], [], set(), set()
        for report in batch.reports:
            competition, known = competition_of(report.competition), self._names_in(self._namespace(report))
            find = known.team_in if report.rank is SourceRank.SECONDARY else known.admit
            written = report.home, report.away
            if report.listing and any(map(is_placeholder, written)):
                continue
            home, away = find(competition, report.home, report.origin), find(competition, report.away, report.origin)
            if home and home == away:
                batch.skip("events in which a team meets itself", home)
            elif home is not None and away is not None:
                named.append(report if (home, away) == written else replace(report, home=home, away=away))
            else:
                new = [name for name, team in zip(written, (home, away), strict=True) if team is None]
                if (written, report.day) not in counted:  # a source can make several reports of one event
                    batch.skip("events with an unknown team", new[0])
                counted.add((written, report.day))
                unknown |= {(known.namespace, name, report.origin) for name in new}
                others.append(replace(report, home=home or "", away=away or ""))
                done.unnamed.append(report)
        if unknown:
            with self._database.write() as session:
                for each in sorted(unknown):
                    names.note_unknown(session, *each)
        return sorted(named, key=lambda report: (report.day, report.home, report.key)), others

    def _lost_results(self, reports: Sequence[EventReport], whole: bool, now: datetime) -> list[LostResults] | None:
        """Return what a file of results lacks in each of its leagues, or None if it is not to be believed yet."""
        results = [
            report for report in reports if report.rank is SourceRank.RECORD and not (report.listing or report.key)
        ]
        results = [each for each in results if competition_of(each.competition).rules.replays and each.has(Role.RESULT)]
        if not results:
            return []
        by_league = groupby(sorted(results, key=attrgetter("competition")), attrgetter("competition"))
        with self._database.write() as session:
            lost = [LostResults(session, self._sport, list(its), now, whole=whole) for _, its in by_league]
            return None if [league for league in lost if league.are_in_doubt(session)] else lost

    def _place_and_store(
        self,
        session: Session,
        reports: Sequence[EventReport],
        claimed: dict[int, date],
        batch: ParsedBatch,
        done: Recorded,
        now: datetime,
    ) -> set[int]:
        """Store the reports, and return the events that have changed.

        The coming ones among them are marked, to be decided again.
        """
        matcher = EventMatcher(session, self._sport, reports, claimed, now, live=self._live)
        placed, coming = [], set()
        for report, match in matcher.place(reports):
            if match is None and not report.listing:
                batch.skip("events that are not stored yet", f"{report.home} v {report.away}, {report.day}")
            elif match:
                placed.append((believed(report, matcher.events[match.id], now) if report.listing else report, match.id))
                coming |= {match.id} if match.last_day >= now.date() - timedelta(1) else set()
        has_new_rows = matcher.save()
        writer = QuoteWriter(session, matcher.held & {event for _, event in placed})
        repriced, seen_again = self._quotes.store(writer, placed, now)
        writer.save()
        links.save(session, placed)
        stated = self._facts.store(session, placed, matcher.held, now)
        with_news = {event for event, _ in stated}
        horse_starts.save(session, (report for report, event in placed if event in with_news))
        marks = {(event, max(at, now)) for event, at in (*repriced, *seen_again, *stated) if event in coming}
        changed_events.mark(session, self._sport, marks)
        done.added, done.writes = done.added + len(repriced) + len(stated), done.writes + 1
        done.quotes += writer.written
        done.placed += placed
        done.only_quotes &= not (stated or has_new_rows)
        done.is_repeatable &= not matcher.has_twins
        return {event for event, _ in (*repriced, *stated)}

    def _store_absences(
        self, session: Session, said: Placed, emptied: Sequence[tuple[int, FeedQuotes]], done: Recorded, now: datetime
    ) -> None:
        writer = QuoteWriter(session, {event for event, _ in emptied})
        changed = [(event, now) for event, quotes in emptied if writer.put(event, quotes)]
        writer.save()
        changed += self._facts.store(session, said, {event for _, event in said}, now)
        if changed:
            changed_events.mark(session, self._sport, changed)
            done.added, done.only_quotes = done.added + len(changed), False
