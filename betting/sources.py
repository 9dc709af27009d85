"""What a source is: what to request and when, and parsers from bytes to reports. Fetching is someone else's job."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import Protocol

from betting.errors import Unreadable
from betting.events.events import VALUE_HORIZON, Event
from betting.events.reports import ParsedBatch

Again = Callable[[datetime], datetime | None]

# Two entries of a source's memo are for the operator.
NOTE = "note"  # shown beside the source, such as the credits left
TROUBLE = "trouble"  # why it cannot serve; empty once it can


def every(interval: timedelta, until: datetime | None = None) -> Again:
    """Return a rule that reads a page at this interval, until a read comes after `until`, when it stops changing."""
    return lambda read_at: None if until and read_at >= until else read_at + interval


def next_read(pace: Mapping[timedelta, timedelta], starts: Iterable[datetime], read_at: datetime) -> datetime:
    """Return when to read a page next.

    `pace` gives the time between reads, by how near the first start is. A slow pace ends where a quicker begins.
    """
    start = min(starts)
    return min(max(read_at + interval, start - within) for within, interval in pace.items())


def while_awaited(ends: Sequence[datetime], quick: timedelta, idle: timedelta, until: datetime | None) -> Again:
    """Return a rule that reads results at the `quick` pace from each of the `ends`, and otherwise as `every` does."""
    usual = every(idle, until)
    return lambda read_at: (at := usual(read_at)) and min([at, *(max(read_at + quick, end) for end in ends)])


def never(read_at: datetime) -> None:
    """Return no next read. This is the rule for a page that is read once."""


@dataclass(frozen=True, slots=True)
class Response:
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)  # with lower-case names
    status: int = 200
    at: datetime = field(default_factory=partial(datetime.now, UTC))  # when it came; a parser gets the bot's own time

    @property
    def seen_at(self) -> datetime:
        """Return when the source gave this content. A cache says in `Age` how many seconds ago its copy was made."""
        age = self.headers.get("age", "").strip()
        return self.at - timedelta(seconds=int(age)) if re.fullmatch("[0-9]{1,9}", age) else self.at


@dataclass(frozen=True, slots=True)
class ParseResult:
    """The result of parsing one answer."""

    reading: ParsedBatch = field(default_factory=ParsedBatch)
    follow: Sequence["Request"] = ()  # pages that it points to; it counts as read only when they are
    memo: Mapping[str, str] = field(default_factory=dict)  # for the source's later plans
    lists_matches: bool = False  # for the source's health, where a calendar shows matches but reports none


@dataclass(frozen=True, slots=True)
class Request:
    url: str  # a part after # is not sent, and lets one page be read for two purposes
    parse: Callable[[Response], ParseResult]  # raises Unreadable if the answer is wrong
    again: Again  # from the instant of the last good read to that of the next, or None for never
    backfill: bool = False  # history, which can wait
    may_be_missing: bool = False  # a 404 or a redirect means "not yet", and is no failure
    rest: timedelta = timedelta(0)  # the least wait after a failure, for a publisher that may refuse robots
    results_of: tuple[str, ...] = ()  # the competitions whose latest results it holds
    method: str = "GET"
    json: bytes | None = field(default=None, repr=False)  # the body to send
    headers: Mapping[str, str] = field(default_factory=dict)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)  # query parameters, kept out of logs
    not_before: datetime | None = None  # even if it has never been read
    confirm_after: datetime | None = None  # a tip waits for its prices from after this instant, so it is due sooner
    is_paid: bool = False  # it costs credits, so `doctor` never makes it
    missing_status: int = 404  # with which this source says that a page is not there
    conditional: bool = True  # if it is unchanged, there is nothing to learn from it
    # The memo that a refusal or a wrong answer still yields. With TROUBLE in it, the source's other pages wait too.
    memo_on_failure: Callable[[Response], Mapping[str, str]] = lambda answer: {}

    def read(self, answer: Response, now: datetime) -> ParseResult:
        """Parse an answer. It raises only Unreadable, since a fault of ours must not stop the other sources."""
        answer = replace(answer, at=now)
        try:
            parsed = self.parse(answer)
        except Unreadable:
            raise
        except Exception as error:
            logging.getLogger(__name__).exception("%s could not be parsed", self.url)
            raise Unreadable(f"its parser failed ({type(error).__name__})") from error
        if (listings := parsed.reading.listings) and answer.seen_at < listings.seen_at:
            parsed.reading.listings = replace(listings, seen_at=answer.seen_at)
        return parsed


@dataclass(frozen=True)
class PlanContext:
    """All that a source may know when it plans its requests."""

    now: datetime
    events: Sequence[Event]  # the sport's, from three weeks ago onwards
    memo: Mapping[str, str]  # shared by all sports that have a source of this name
    staked: Collection[int] = ()  # the events with bets that are not yet settled
    held: Collection[int] = ()  # those of `staked` in which a chat has a bet, and not only the public record
    keys: Mapping[int, str] = field(default_factory=dict)  # the source's own ids, by event
    # By event and origin: a tip waits until those prices have been seen at this instant or later.
    to_confirm: Mapping[tuple[int, str], datetime] = field(default_factory=dict)
    markets: Collection[str] = ()  # those that the sport's strategies tip
    bookmakers: Mapping[str, int] = field(default_factory=dict)  # how many of the sport's followers have named each

    @cached_property
    def by_competition(self) -> Mapping[str, Sequence[Event]]:
        found = defaultdict(list)
        for event in self.events:
            found[event.competition].append(event)
        return found

    def coming(self, competition: str) -> list[Event]:
        """Return the matches of the next seven days."""
        now, end = self.now, self.now + VALUE_HORIZON
        return [
            event for event in self.by_competition[competition] if now < event.start <= end and not event.called_off
        ]

    def awaited(self, origin: str, events: Iterable[Event]) -> list[datetime]:
        """Return the instants after which an origin's prices for these events have to be seen again."""
        return [at for event in events if (at := self.to_confirm.get((event.id, origin)))] if self.to_confirm else []

    def confirm_after(self, origin: str, events: Iterable[Event]) -> datetime | None:
        """Return the `confirm_after` of a page that holds an origin's prices for these events."""
        return max(self.awaited(origin, events), default=None)


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def plan(self, context: PlanContext) -> Iterable[Request]:
        """Return every page that is wanted, the most urgent first. Those that are not yet due again are passed over."""


def lack_of(source: Source) -> str:
    """Return why a source cannot be asked, or "". One that lacks a setting plans nothing, and says so in `lacks`."""
    return getattr(source, "lacks", "")


@dataclass(frozen=True, slots=True)
class Importer:
    """A reader of one kind of file, under the name that `tipster import` knows it by."""

    name: str
    suffixes: tuple[str, ...]  # of the files to take from a folder, once unpacked
    parse: Callable[[bytes, str], ParsedBatch]  # from a file's bytes and its path; raises Unreadable
    # For `--league`: from a league's code to a `parse` for files that name none. It raises UserError for a wrong code.
    parser_for_league: Callable[[str], Callable[[bytes, str], ParsedBatch]] | None = None
