"""What a parser makes of a file or an answer."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import IntEnum

from msgspec import structs

from betting.errors import Unreadable
from betting.events.events import OF_RECORD
from betting.events.facts import Fact, Role, Schedule, Score
from betting.prices.markets import market_of
from betting.prices.quotes import ARCHIVE, Closing, Feed, MarketOdds, Prices

Aliases = Mapping[str, Mapping[str, str]]  # teams by source, and then by its name for them
EVERY_SOURCE = ""
HISTORY = "/history"  # ends the origin of imported polls, which are never pruned


def source_of(origin: str) -> str:
    """A part of a source is named as in "football-data/fixtures"."""
    return origin.partition("/")[0]


class SourceRank(IntEnum):
    SECONDARY = 0  # its names must be known teams or aliases; any other is set aside
    LISTING = 1  # the primary source, ahead of the event: a new name is a new team
    RECORD = 2  # the primary source, afterwards: its word also beats any other's


@dataclass(frozen=True, slots=True)
class EventReport:
    """What one source says of one event. With no `Schedule` among its facts, it can only add to a known event."""

    origin: str  # the source, or the part of it, that speaks: a changed fact replaces that origin's earlier one
    rank: SourceRank
    competition: str
    home: str
    away: str
    day: date
    facts: list[tuple[Fact, datetime]]  # each with the instant from which it was known, or is assumed to have been
    key: str = ""  # the primary source's id; events with different keys are never the same event
    slack: int = 0  # a stored event of the same pair within so many days is the same event
    postponed_from: date | None = None  # so is one since this day that has no result
    either_way: bool = False  # so is one with home and away swapped; for reports of schedules, scores and prices
    trust: int = 0  # decides between two sources of record, or between two others
    feed: Feed = ARCHIVE  # how its prices behave
    listed_start: datetime | None = None  # as this source has it, where the report has no `Schedule`

    @property
    def start(self) -> datetime | None:
        """Names are learnt by it."""
        return next((fact.start for fact, _ in self.facts if isinstance(fact, Schedule)), self.listed_start)

    @property
    def precedence(self) -> int:
        """The rank that its facts and quotes are stored with."""
        return self.trust + (OF_RECORD if self.rank is SourceRank.RECORD else 0)

    def turned(self) -> "EventReport":
        """The same, with the other team at home."""
        return replace(self, home=self.away, away=self.home, facts=[(_turned(fact), at) for fact, at in self.facts])


@dataclass(frozen=True, slots=True)
class Coverage:
    """The events of which a feed's answer is the whole truth. Where it lists no prices, they are withdrawn."""

    origin: str
    competitions: Collection[str]
    day: date | None = None  # or else every day


@dataclass(slots=True)
class ParsedBatch:
    reports: list[EventReport] = field(default_factory=list)
    covers: Coverage | None = None
    set_aside: Counter[str] = field(default_factory=Counter)  # what was left out: "rows with no date"
    examples: dict[str, str] = field(default_factory=dict)  # where each such thing was first seen
    whole_seasons: bool = False  # it has every result of its seasons so far, so one that it lacks is withdrawn

    def skip(self, what: str, where: str) -> None:
        self.set_aside[what] += 1
        self.examples.setdefault(what, where)

    def drop_early_results(self, now: datetime) -> None:
        """A result of an event that has yet to start has a wrong date, and so has all else in its report."""

        def is_early(report: EventReport) -> bool:
            ahead = report.day > now.date() + timedelta(1) or (report.day >= now.date() and (report.start or now) > now)
            return ahead and any(fact.role is Role.RESULT for fact, _ in report.facts)

        for report in filter(is_early, self.reports):
            self.skip("results dated in the future", f"{report.home} v {report.away}, {report.day}")
            self.whole_seasons = False
        self.reports = [report for report in self.reports if not is_early(report)]

    def remarks(self) -> list[str]:
        return list(map(self._remark, self.set_aside))

    def _remark(self, what: str) -> str:
        return f"set aside {what}: {self.set_aside[what]:,} (first: {self.examples[what]})"

    def unless_empty(self, noun: str) -> "ParsedBatch":
        """A file of nothing but bad rows is refused. `noun` is what it should have held, such as "game"."""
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
