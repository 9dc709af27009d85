"""What a parser makes of a file or an answer."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import IntEnum

from msgspec import structs

from betting.competitions.competition import competition_of
from betting.errors import Unreadable
from betting.events.events import OF_RECORD, VALUE_HORIZON
from betting.events.facts import Fact, Role, Schedule, Score
from betting.events.listings import Listing, Status
from betting.prices.markets import market_of
from betting.prices.quotes import ARCHIVE, Closing, Feed, MarketOdds, Prices

Aliases = Mapping[str, Mapping[str, str]]  # teams by source, and then by its name for them
EVERY_SOURCE = ""
HISTORY = "/history"  # ends the origin of imported polls, which are never pruned


def source_of(origin: str) -> str:
    """Return the source of an origin, such as "football-data" for "football-data/fixtures"."""
    return origin.partition("/")[0]


class SourceRank(IntEnum):
    SECONDARY = 0  # its names must be known teams or aliases; any other is set aside
    LISTING = 1  # the primary source, ahead of the event: a new name is a new team
    RECORD = 2  # the primary source, afterwards: its word also beats any other's


@dataclass(slots=True)
class EventReport:
    """One source's report on one event. With no `Schedule` among its facts, it can only add to a known event."""

    origin: str  # the source, or the part of it, that speaks: a changed fact replaces that origin's earlier one
    rank: SourceRank
    competition: str  # empty if the source does not say which league
    home: str
    away: str
    day: date
    facts: list[tuple[Fact, datetime]]  # each with the instant from which it was known, or is assumed to have been
    key: str = ""  # the source's own id for the event
    slack: int | None = None  # the days by which its date can be off, if that is not as the rules say
    priority: int = 0  # decides between two sources of record, or between two others
    feed: Feed = ARCHIVE  # how its prices behave
    listing: Listing | None = None  # if it was made from one
    is_turned: bool = False  # its source has the other team at home

    @property
    def schedule(self) -> Schedule | None:
        return next((fact for fact, _ in self.facts if isinstance(fact, Schedule)), None)

    @property
    def start(self) -> datetime | None:
        """Return the start that the report gives. A file of polls can give several, and then the last stands."""
        if self.listing:
            return self.listing.start
        return next((fact.start for fact, _ in reversed(self.facts) if isinstance(fact, Schedule)), None)

    @property
    def precedence(self) -> int:
        """Return the rank with which the report's facts and quotes are stored."""
        return self.priority + (OF_RECORD if self.rank is SourceRank.RECORD else 0)

    def has(self, role: Role) -> bool:
        return any(fact.role is role for fact, _ in self.facts)

    def turned(self) -> "EventReport":
        """Return the same report with the other team at home."""
        facts = [(_turned(fact), at) for fact, at in self.facts]
        return replace(self, home=self.away, away=self.home, facts=facts, is_turned=True)


def report_of(listing: Listing, origin: str, feed: Feed, seen_at: datetime) -> EventReport:
    """Turn a listing into facts. Its competition's row says what this source may tell, and how much that weighs."""
    competition, source = competition_of(listing.competition), source_of(origin)
    start, is_final = listing.start, source == competition.results
    day, is_called_off = competition.day_of(start), listing.status is Status.CALLED_OFF
    facts: list[tuple[Fact, datetime]] = []
    if source in competition.fixtures and (listing.is_timed or is_called_off):
        schedule = Schedule(day, start, listing.venue, listing.stage, listing.is_neutral, is_called_off)
        facts.append((schedule, seen_at if seen_at < start else start - VALUE_HORIZON))
    if listing.score:
        is_abandoned = listing.status is Status.ABANDONED
        score = Score(*listing.score, awarded=is_abandoned, provisional=not is_final, abandoned=is_abandoned)
        facts.append((score, competition.morning_after(day)))
    if listing.books is not None:
        facts.append((Prices(listing.books), seen_at))
    rank, priority = SourceRank.RECORD if is_final else SourceRank.SECONDARY, competition.priority_of(source)
    names = listing.competition, listing.home, listing.away
    return EventReport(origin, rank, *names, day, facts, listing.key, None, priority, feed, listing)


@dataclass(frozen=True, slots=True)
class Coverage:
    """The events about which an answer is the whole truth. Where it lists no prices for them, those are withdrawn."""

    origin: str
    competitions: Collection[str]
    period: tuple[datetime, datetime] | None = None  # the first start, and the first that is beyond it; or else any
    has_every_fixture: bool = False  # so a match that it stops listing is off
    details: tuple[str, ...] = ()  # other origins of the same source, whose prices go when this one's do


@dataclass(frozen=True, slots=True)
class Listings:
    """The matches in one answer of a feed."""

    origin: str
    feed: Feed
    seen_at: datetime
    matches: Sequence[Listing]


@dataclass(slots=True)
class ParsedBatch:
    reports: list[EventReport] = field(default_factory=list)
    listings: Listings | None = None  # a feed has these in place of reports
    covers: Coverage | None = None
    set_aside: Counter[str] = field(default_factory=Counter)  # what was left out: "rows with no date"
    examples: dict[str, str] = field(default_factory=dict)  # where each such thing was first seen
    whole_seasons: bool = False  # it has every result of its seasons so far, so one that it lacks is withdrawn

    def all_reports(self) -> list[EventReport]:
        if (said := self.listings) is None:
            return self.reports
        return self.reports + [report_of(each, said.origin, said.feed, said.seen_at) for each in said.matches]

    def skip(self, what: str, where: str) -> None:
        self.set_aside[what] += 1
        self.examples.setdefault(what, where)

    def drop_early_results(self, now: datetime) -> None:
        """Set aside the reports that give a result before the event's start, as their dates must be wrong."""

        def is_early(report: EventReport) -> bool:
            ahead = report.day > now.date() + timedelta(1) or (report.day >= now.date() and (report.start or now) > now)
            return ahead and report.has(Role.RESULT)

        for report in filter(is_early, self.reports):
            self.skip("results dated in the future", f"{report.home} v {report.away}, {report.day}")
            self.whole_seasons = False
        self.reports = [report for report in self.reports if not is_early(report)]

    def remarks(self) -> list[str]:
        return list(map(self._remark, self.set_aside))

    def _remark(self, what: str) -> str:
        return f"set aside {what}: {self.set_aside[what]:,} (first: {self.examples[what]})"

    def unless_empty(self, noun: str) -> "ParsedBatch":
        """Return the batch, or raise Unreadable if it had only bad rows.

        `noun` is what it should have held, such as "game".
        """
        if not self.reports and self.set_aside:
            raise Unreadable(f"no {noun} could be read: {self._remark(self.set_aside.most_common(1)[0][0])}")
        return self


def _turned(fact: Fact) -> Fact:
    if isinstance(fact, Score):
        return structs.replace(fact, home=fact.away, away=fact.home)
    if isinstance(fact, Prices | Closing):
        return type(fact)(tuple(map(_turned_book, fact.books)))
    return fact


def _turned_book(book: MarketOdds) -> MarketOdds:
    return MarketOdds(book.bookmaker, book.market, *market_of(book.market).turned(book.line, book.odds))
