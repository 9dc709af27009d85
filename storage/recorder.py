"""Storing what sources report. No fact is overwritten: a changed value is a new row."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from datetime import date, datetime, timedelta

import msgspec
from sqlmodel import Session, col, select

from betting.events import OF_RECORD
from betting.facts import Fact, Schedule, Score
from betting.quotes import FeedQuotes, Prices, changes, encode
from betting.reports import Aliases, Coverage, Reading, Report, SourceRank
from storage import changed_events, facts, job_state, lost_results, name_learning, names, open_tips, quotes, respellings
from storage.database import Database, batches, stored_instant
from storage.event_matching import EventMatcher
from storage.quotes import QuoteWriter
from storage.tables import FactRow

Placed = Sequence[tuple[Report, int]]  # reports, each with its event
Change = tuple[int, datetime]  # an event, and when something new of it is known
Series = tuple[int, str, str]  # an event, a kind of fact, and its origin
# Straight to the driver, as SQLAlchemy's conversion of each row takes longer than SQLite does.
APPEND = (
    "INSERT INTO fact (event_id, sport, kind, role, origin, rank, dated, known_at, body) VALUES (?,?,?,?,?,?,?,?,?)"
)


class Recorder:
    """One run of `import`, or one round of reading sources.

    An import stamps a fact with the instant that it is dated; a live read, with the earlier of that and now.
    """

    def __init__(self, database: Database, sport: str, aliases: Aliases, *, live: bool) -> None:
        self._database, self._sport, self._aliases, self._live = database, sport, aliases, live
        self._imported: set[tuple[Series, datetime | None]] = set()
        with database.read() as session:
            self.names = names.Names(session, sport, aliases)
            self._read_live = {} if live else job_state.last_reads(session, sport)

    def record(self, reading: Reading, now: datetime) -> int:
        """Returns the number of new facts and changed quotes. What cannot be placed is counted in the reading."""
        if self._live:
            reading.drop_early_results(now)
        self._learn_names(reading, now)
        reports = sorted(self._named(reading), key=_order)
        lists_all = reading.covers is not None and reading.covers.day is None
        claimed: dict[int, date] = {}
        placed: list[tuple[Report, int]] = []
        changed: list[Change] = []
        for batch in batches(reports, 600):
            with self._database.write() as session:
                matcher = EventMatcher(session, self._sport, batch, claimed, now.date() if lists_all else None)
                entered = [matcher.enter(report) for report in batch]
                matcher.save()
                own = [(report, event) for report, event in entered if event]
                changed += self._store(session, [*own, *_cancellations(session, matcher, now)], matcher, now)
            placed += own
            for report, event in entered:
                if event is None:
                    reading.skip("events that are not stored yet", f"{report.home} v {report.away}, {report.day}")
        added = len(changed)
        if reading.covers:
            priced = {event for report, event in placed if any(isinstance(fact, Prices) for fact, _ in report.facts)}
            added += self._withdraw(reading.covers, priced, now)
        return added + self._reconcile(placed, {event for event, _ in changed}, reading.whole_seasons, now)

    def _store(self, session: Session, placed: Placed, matcher: EventMatcher, now: datetime) -> list[Change]:
        """Quotes, facts, and the marks that have the coming events decided again."""
        coming = matcher.entered_from(now.date() - timedelta(1))
        changed, seen_again = self._quote(session, placed, matcher.held, coming, now)
        changed += self._append(session, placed, matcher.held, now)
        marks = {(event, max(at, now)) for event, at in (*changed, *seen_again) if event in coming}
        changed_events.mark(session, self._sport, marks)
        return changed

    def _reconcile(self, placed: Placed, changed: Set[int], whole: bool, now: datetime) -> int:
        """What the primary source now says can show that a match or a club is stored twice, or a result wrongly."""
        primary = [(report, event) for report, event in placed if report.rank is not SourceRank.SECOND and report.away]
        days = [report.day for report, event in primary if event in changed]
        if not (days or whole):
            return 0
        with self._database.write() as session:
            lost = list(lost_results.reconcile(session, self._sport, primary, changed, now, whole=whole))
            self._append(session, lost, {event for _, event in lost}, now)
            listed = {team for report, _ in primary for team in (report.home, report.away)}
            distinct = [listed, *names.distinct_teams(self._aliases)]
            if days and respellings.mend(session, self._sport, now, distinct, (min(days), max(days))):
                self.names = names.Names(session, self._sport, self._aliases)
        return len(lost)

    def _learn_names(self, reading: Reading, now: datetime) -> None:
        with self._database.read() as session:
            learnt = name_learning.learn(session, self._sport, self.names, reading.reports, now)
        if learnt:
            with self._database.write() as session:
                for alias in learnt:
                    session.merge(alias)
                names.forget_known(session, self._sport, self.names)

    def _named(self, reading: Reading) -> list[Report]:
        """The reports whose teams are known, by our names for them."""
        named, unknown, skipped = [], set(), set()
        for report in reading.reports:
            find = self.names.team if report.rank is SourceRank.SECOND else self.names.admit
            teams, home, away = (
                (report.home, report.away),
                find(report.home, report.origin),
                find(report.away, report.origin),
            )
            if home is not None and away is not None:
                named.append(report if (home, away) == teams else replace(report, home=home, away=away))
            elif (teams, report.day) not in skipped:  # a source can make several reports of one event
                skipped.add((teams, report.day))
                new = [name for name, team in zip(teams, (home, away), strict=True) if team is None]
                reading.skip("events with an unknown team", new[0])
                unknown |= {(name, report.origin) for name in new}
        if unknown:
            with self._database.write() as session:
                for name, origin in sorted(unknown):
                    names.note_unknown(session, self._sport, name, origin)
        return named

    def _is_current(self, report: Report) -> bool:
        """It is newer than whatever is stored, unlike a saved snapshot, which may be an old one."""
        return self._live or (report.rank is SourceRank.RECORD and not report.key)

    def _is_repeat(self, series: Series, dated: datetime | None) -> bool:
        """The first file that is read stands. Two that disagree would otherwise correct each other on every import."""
        repeat = (series, dated) in self._imported
        if not self._live:
            self._imported.add((series, dated))
        return repeat

    def _append(self, session: Session, placed: Placed, held: Set[int], now: datetime) -> list[Change]:
        said = [(report, event, *dated) for report, event in placed for dated in report.facts]
        said = [each for each in said if not isinstance(each[2], Prices)]
        stored = select(FactRow).where(col(FactRow.event_id).in_(held & {event for _, event, _, _ in said}))
        by_date: dict[tuple[Series, datetime], tuple[str, datetime]] = {}  # each as its body and when it was known
        last_word: dict[Series, tuple[str, datetime]] = {}
        for row in session.connection().execute(stored.order_by(col(FactRow.known_at), col(FactRow.id))):
            series = row.event_id, row.kind, row.origin
            by_date[series, row.dated] = last_word[series] = row.body, row.known_at
        played = {(event, body) for (event, kind, _), (body, _) in last_word.items() if kind == Score.kind}
        rows, changed = [], []
        for report, event, stated, dated in said:
            fact = _unless_played(stated, event, played)
            series, body = (event, fact.kind, report.origin), msgspec.json.encode(fact).decode()
            if self._is_repeat(series, dated):
                continue
            earlier, last = by_date.get((series, dated)), last_word.get(series)
            if earlier is None:
                known_at = min(dated, now) if self._live else dated
                if self._is_current(report) and last and known_at < last[1] <= now:  # an event brought forward
                    known_at = now
            elif earlier[0] != body:  # a correction
                known_at = max(now, earlier[1])
            elif self._live and last and last[0] != body and last[1] <= now:  # it has moved, and moved back
                known_at = now
            else:
                continue
            by_date[series, dated] = last_word[series] = body, known_at
            what = fact.kind, str(fact.role), report.origin, report.precedence
            rows.append((event, self._sport, *what, stored_instant(dated), stored_instant(known_at), body))
            changed.append((event, known_at))
        if rows:
            session.connection().exec_driver_sql(APPEND, rows)
        return changed

    def _quote(
        self, session: Session, placed: Placed, held: Set[int], coming: Set[int], now: datetime
    ) -> tuple[list[Change], list[Change]]:
        """The events whose quotes have changed; and those for which it matters that they have been seen again."""
        listings = list(self._listings(placed, now))
        if not listings:
            return [], []
        writer = QuoteWriter(session, held & {event for _, event, _, _ in listings})
        tipped = open_tips.events(session) if coming else set()
        changed, seen_again = [], []
        for report, event, listed, dated in listings:
            feeds = writer.feeds(event)
            was = feeds.get(listed.origin)
            if was is None:
                is_news = writer.put(event, listed)
            elif self._is_outdone(report, was, listed) or _is_early_edition_again(was, listed, dated):
                continue
            elif listed.seen_at < was.seen_at and not self._is_current(report):
                is_news = writer.put_earlier(event, listed)
            else:
                if self._live or listed.seen_at <= max(was.seen_at, was.known_at):
                    listed = replace(listed, known_at=max(now, was.known_at))
                is_news = writer.put(event, listed)
                if listed.seen_at > was.seen_at and (event in tipped or _is_outdated(was, feeds.values())):
                    seen_again.append((event, now))
            if is_news:
                changed.append((event, listed.known_at))
        writer.save()
        return changed, seen_again

    def _is_outdone(self, report: Report, was: FeedQuotes, listed: FeedQuotes) -> bool:
        """A saved copy of an edition that has been read live may hold prices that were cut since."""
        read_at = self._read_live.get(listed.origin)
        return not self._is_current(report) and read_at is not None and was.seen_at == listed.seen_at <= read_at

    def _listings(self, placed: Placed, now: datetime) -> Iterator[tuple[Report, int, FeedQuotes, datetime]]:
        for report, event in placed:
            for fact, dated in report.facts:
                series, snapshot = (event, fact.kind, report.origin), None if self._is_current(report) else dated
                if isinstance(fact, Prices) and not self._is_repeat(series, snapshot):
                    at = min(dated, now) if self._live else dated
                    yield report, event, FeedQuotes.of(fact, at, report.origin, report.feed, report.precedence), dated

    def _withdraw(self, coverage: Coverage, priced: Set[int], now: datetime) -> int:
        """A feed drops a match as it starts, and its last quotes then stay as they were."""
        with self._database.write() as session:
            absent = set(quotes.of_feed(session, self._sport, coverage, now.date() - timedelta(1))) - priced
            events = [event for event in facts.by_id(session, absent, now).values() if event.start > now]
            writer, withdrawn = QuoteWriter(session, absent), []
            for event in (event for event in events if coverage.day in (None, event.day)):
                was = writer.feeds(event.id)[coverage.origin]
                seen_at = now if was.feed.polled else was.seen_at
                nothing = replace(was, body=encode(()), known_at=max(now, was.known_at), seen_at=seen_at)
                if any(book.odds for book in was.books) and writer.put(event.id, nothing):
                    withdrawn.append((event.id, now))
            writer.save()
            changed_events.mark(session, self._sport, withdrawn)
        return len(withdrawn)


def _cancellations(session: Session, matcher: EventMatcher, now: datetime) -> Iterator[tuple[Report, int]]:
    """A pairing that has been replaced is called off for good, in the name of the source that scheduled it."""
    for event in facts.by_id(session, [entry.id for entry in matcher.replaced], now).values():
        said = event.versions(Schedule)[-1]
        off = [(msgspec.structs.replace(said.fact, called_off=True, cancelled=True), now)]
        rank, sides = SourceRank.RECORD if said.official else SourceRank.LISTING, (event.home, event.away)
        yield (
            Report(said.origin, rank, event.competition, *sides, event.day, list(off), trust=said.rank % OF_RECORD),
            event.id,
        )


def _unless_played(fact: Fact, event: int, scores: Set[tuple[int, str]]) -> Fact:
    """That a match was awarded is a guess from its empty cells, and gives way if the same score is held as played."""
    if not isinstance(fact, Score) or not fact.awarded or fact.withdrawn:
        return fact
    plain = Score(fact.home, fact.away)
    held = plain, msgspec.structs.replace(plain, provisional=True)
    return plain if any((event, msgspec.json.encode(score).decode()) in scores for score in held) else fact


def _is_early_edition_again(was: FeedQuotes, listed: FeedQuotes, dated: datetime) -> bool:
    """An edition that has come before its usual time is no newer for being read again."""
    return dated > listed.seen_at and not listed.feed.polled and not changes(was.books, listed.books)


def _is_outdated(was: FeedQuotes, feeds: Iterable[FeedQuotes]) -> bool:
    return any(other.moved_at > was.seen_at for other in feeds)


def _order(report: Report) -> tuple[date, str, str]:
    """Ids then follow from the data alone, whatever the order of a file's rows."""
    return report.day, report.home, report.key
