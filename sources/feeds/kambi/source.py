"""What to ask Kambi for, and when.

A league's list and a match's own page are two origins, so a list that has only the main market leaves the page's
handicap and total standing. Where both quote a market, the one that was read last decides.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

import msgspec

from betting.events.events import VALUE_HORIZON, Event
from betting.events.reports import Coverage, EventReport, ParsedBatch
from betting.prices.quotes import Feed, MarketOdds
from betting.sources import TROUBLE, Again, ParseResult, PlanContext, Request, Response
from sources.feeds.coming_matches import ComingMatches, Listed, next_read
from sources.feeds.kambi import refusals
from sources.feeds.kambi.leagues import FORMATS, SportFormat
from sources.feeds.kambi.operators import Operator
from sources.feeds.kambi.parser import OtherLeague, Parser

NAME = "kambi"
MATCH_PAGE = f"{NAME}/match"
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
LIST_PACE = {6 * HOUR: 5 * MINUTE, 3 * DAY: 15 * MINUTE, VALUE_HORIZON: HOUR}
PAGE_PACE = {DAY: HOUR, VALUE_HORIZON: 2 * HOUR}  # while nothing moves
# After a move. Near the start, the wait is shorter than the five minutes for which an offer counts as fresh.
LEAST_GAP = {3 * HOUR: 3 * MINUTE, DAY: 10 * MINUTE, VALUE_HORIZON: HOUR}
AFTER_FAILURE = 5 * MINUTE
FEED = Feed(shelf_life=3 * HOUR, polled=True)


class _Seen(msgspec.Struct):
    """A match that had prices in its league's last list."""

    match: Listed
    moved_at: datetime  # when they last changed there


@dataclass(frozen=True)
class Kambi:
    sport: str
    competitions: Collection[str]
    operator: str  # the bookmaker's code; with none, nothing is asked
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        sport = FORMATS[self.sport]
        known = [competition for competition in self.competitions if self.operator and competition in sport.paths]
        leagues = [_League(sport, competition, Operator(self.operator), context) for competition in known]
        yield from (league.list_request() for league in leagues if league.coming.events)
        pages = [page for league in leagues for page in league.page_requests()]
        yield from (request for _, request in sorted(pages, key=lambda page: page[0]))


class _League:
    def __init__(self, sport: SportFormat, competition: str, operator: Operator, context: PlanContext) -> None:
        self._sport, self._operator, self._context = sport, operator, context
        self.coming = ComingMatches(context, competition, sport.zone)
        self._parser, self._entry = Parser(sport, competition, operator.bookmaker), f"listed/{competition}"
        self._is_confirmed = competition in sport.confirmed
        try:
            self._seen = msgspec.json.decode(context.memo.get(self._entry, "{}"), type=dict[int, _Seen])
        except msgspec.DecodeError:  # another release wrote it, and the next list replaces it
            self._seen = {}

    def list_request(self) -> Request:
        url = self._operator.url(f"listView/{self._sport.paths[self.coming.competition]}") + self._sport.list_query
        again = partial(next_read, LIST_PACE, [event.start for event in self.coming.events])
        return self._request(Request(url, self._parse_list, again, may_be_missing=not self._is_confirmed))

    def page_requests(self) -> Iterator[tuple[datetime, Request]]:
        """Each with its match's start."""
        for number, seen in self._seen.items():
            if (event := self.coming.stored(seen.match)) and (timing := self._timing(event, seen)):
                url, parse = self._operator.url(f"betoffer/event/{number}"), partial(self._parse_page, number)
                again, not_before = timing
                yield event.start, self._request(Request(url, parse, again, may_be_missing=True, not_before=not_before))

    def _timing(self, event: Event, seen: _Seen) -> tuple[Again, datetime | None] | None:
        """When a match's page is read again, and not before when. None while its list will do."""
        sharp_moved_at, starts = event.sharp_moved_at, [event.start]
        lacks_lines = len(seen.match.books) < len(self._sport.criteria)
        if lacks_lines and (event.start - self._context.now <= DAY or _has_page_quotes(event)):
            moved_at = max(seen.moved_at, sharp_moved_at or seen.moved_at)  # the lines move with the result
            return lambda read_at: next_read(LEAST_GAP if moved_at > read_at else PAGE_PACE, starts, read_at), None
        looks = [quotes.seen_at for quotes in event.feeds if quotes.origin in (NAME, MATCH_PAGE)]
        seen_at = max([seen.moved_at, *looks])
        if sharp_moved_at is None or sharp_moved_at <= seen_at:
            return None
        return partial(next_read, LEAST_GAP, starts), next_read(LEAST_GAP, starts, seen_at)

    def _request(self, request: Request) -> Request:
        """With what holds for all that Kambi is asked."""
        code = self._operator.code
        waits = request.not_before, refusals.resting_until(code, self._context.memo)
        return replace(
            request,
            not_before=max(filter(None, waits), default=None),
            memo_on_failure=partial(refusals.remember, code),
            rest=AFTER_FAILURE,
            conditional=False,
        )

    def _parse_list(self, answer: Response) -> ParseResult:
        now, reading = answer.at or self._context.now, ParsedBatch(covers=Coverage(NAME, [self.coming.competition]))
        try:
            listed = self._parser.league(answer.body, reading)
        except OtherLeague:
            if self._is_confirmed:
                raise
            listed = {}  # the path is wrong, which is no more a fault than if it were missing
        priced = {number: match for number, match in listed.items() if match.books}
        wanted = {number: match for number, match in priced.items() if self.coming.is_wanted(match, now)}
        reading.reports += [self.coming.report(match, NAME, FEED, now) for match in wanted.values()]
        reading.reports += self._withdrawals(wanted.values(), now)
        seen = {number: _Seen(match, self._moved_at(number, match, now)) for number, match in wanted.items()}
        return ParseResult(reading, memo={self._entry: msgspec.json.encode(seen).decode(), TROUBLE: ""})

    def _withdrawals(self, priced: Collection[Listed], now: datetime) -> Iterator[EventReport]:
        """A match that has no price in the list loses those from its page too."""
        standing = {event.id for event in map(self.coming.stored, priced) if event}
        for event in self.coming.events:
            if event.id not in standing and now < event.start and _has_page_quotes(event):
                yield self.coming.report(Listed(event.home, event.away, event.start, ()), MATCH_PAGE, FEED, now)

    def _moved_at(self, number: int, match: Listed, now: datetime) -> datetime:
        before = self._seen.get(number)
        return before.moved_at if before and before.match.books == match.books else now

    def _parse_page(self, number: int, answer: Response) -> ParseResult:
        now, reading = answer.at or self._context.now, ParsedBatch()
        match = self._parser.match(answer.body, number, reading)
        if self.coming.is_wanted(match, now):
            # A market that is shut has to be said so, or the list's older price would stand.
            shut = [market for market in self._sport.listed if market not in {book.market for book in match.books}]
            books = (*match.books, *(MarketOdds(self._operator.bookmaker, market.value, None, ()) for market in shut))
            reading.reports.append(self.coming.report(replace(match, books=books), MATCH_PAGE, FEED, now))
        return ParseResult(reading, memo={TROUBLE: ""})


def _has_page_quotes(event: Event) -> bool:
    return any(book.odds for quotes in event.feeds if quotes.origin == MATCH_PAGE for book in quotes.books)
