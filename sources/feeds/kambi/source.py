"""What to ask Kambi for, and when.

A league's list and a match's own page are two origins, so a list that has only the main market leaves the page's
handicap and total standing. Where both quote a market, the one that was read last decides.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from msgspec import structs

from betting.competitions.competition import Competition, competition_of
from betting.events.events import VALUE_HORIZON, Event
from betting.events.reports import Coverage, Listings, ParsedBatch
from betting.prices.quotes import Feed, MarketOdds
from betting.sources import TROUBLE, Again, ParseResult, PlanContext, Request, Response, next_read
from sources.feeds.kambi.operators import Operator
from sources.feeds.kambi.parser import OtherLeague, Parser
from sources.feeds.kambi.sports import FORMATS, NAME

MATCH_PAGE = f"{NAME}/match"
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
LIST_PACE = {6 * HOUR: 5 * MINUTE, 3 * DAY: 15 * MINUTE, VALUE_HORIZON: HOUR}
PAGE_PACE = {DAY: HOUR, VALUE_HORIZON: 2 * HOUR}  # while nothing moves
# After a move. Near the start, the wait is shorter than the five minutes for which an offer counts as fresh.
LEAST_GAP = {3 * HOUR: 3 * MINUTE, DAY: 10 * MINUTE, VALUE_HORIZON: HOUR}
AFTER_FAILURE = 5 * MINUTE
FEED = Feed(shelf_life=3 * HOUR, is_live=True)


@dataclass(frozen=True)
class Kambi:
    competitions: Collection[str]
    operator: str  # the bookmaker's code; with none, nothing is asked
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        known = [each for each in map(competition_of, self.competitions) if self.operator and NAME in each.ids]
        leagues = [_League(competition, Operator(self.operator), context) for competition in known]
        yield from (league.list_request() for league in leagues if league.coming)
        pages = [page for league in leagues for page in league.page_requests()]
        yield from (request for _, request in sorted(pages, key=lambda page: page[0]))


class _League:
    def __init__(self, competition: Competition, operator: Operator, context: PlanContext) -> None:
        self._competition, self._operator, self._context = competition, operator, context
        self._sport, self.coming = FORMATS[competition.sport], context.coming(competition.code)
        self._parser = Parser(self._sport, competition, operator.bookmaker)
        self._is_confirmed = NAME not in competition.unconfirmed

    def list_request(self) -> Request:
        url = self._operator.url(f"listView/{self._competition.ids[NAME]}") + self._sport.list_query
        again = partial(next_read, LIST_PACE, [event.start for event in self.coming])
        return self._request(Request(url, self._parse_list, again, may_be_missing=not self._is_confirmed))

    def page_requests(self) -> Iterator[tuple[datetime, Request]]:
        """Yield each with its match's start. Only a match that has prices in the list has a page worth reading."""
        for event in self.coming:
            number = self._context.keys.get(event.id)
            if number and event.has_prices_from(NAME) and (timing := self._timing(event)):
                url, parse = self._operator.url(f"betoffer/event/{number}"), partial(self._parse_page, number)
                again, not_before = timing
                yield event.start, self._request(Request(url, parse, again, may_be_missing=True, not_before=not_before))

    def _timing(self, event: Event) -> tuple[Again, datetime | None] | None:
        """Return when a match's page is read again, and not before when, or None while its list will do."""
        sharp_moved_at, starts = event.sharp_moved_at, [event.start]
        listed = next(quotes for quotes in event.feeds if quotes.origin == NAME)
        is_near = event.start - self._context.now <= DAY or event.has_prices_from(MATCH_PAGE)
        if is_near and sum(bool(book.odds) for book in listed.books) < len(self._sport.criteria):
            moved_at = max(listed.moved_at, sharp_moved_at or listed.moved_at)  # the lines move with the result
            return lambda read_at: next_read(LEAST_GAP if moved_at > read_at else PAGE_PACE, starts, read_at), None
        seen_at = max(quotes.seen_at for quotes in event.feeds if quotes.origin in (NAME, MATCH_PAGE))
        if sharp_moved_at is None or sharp_moved_at <= seen_at:
            return None
        return partial(next_read, LEAST_GAP, starts), next_read(LEAST_GAP, starts, seen_at)

    def _request(self, request: Request) -> Request:
        """Add what holds for all that Kambi is asked."""
        waits = request.not_before, self._operator.resting_until(self._context.memo)
        not_before, refusal = max(filter(None, waits), default=None), self._operator.refusal
        return replace(request, not_before=not_before, memo_on_failure=refusal, rest=AFTER_FAILURE, conditional=False)

    def _parse_list(self, answer: Response) -> ParseResult:
        """A match that has no price in the list loses those from its page too."""
        now, batch = answer.at, ParsedBatch()
        try:
            listed = self._parser.league(answer.body, batch)
        except OtherLeague:
            if self._is_confirmed:
                raise
            listed = []  # the path is wrong, which is no more a fault than if it were missing
        batch.listings = Listings(
            NAME, FEED, now, [each for each in listed if each.books and now < each.start <= now + VALUE_HORIZON]
        )
        batch.covers = Coverage(NAME, [self._competition.code], details=(MATCH_PAGE,))
        return ParseResult(batch, memo={TROUBLE: ""})

    def _parse_page(self, number: str, answer: Response) -> ParseResult:
        batch = ParsedBatch()
        match = self._parser.match(answer.body, number, batch)
        # A market that is shut has to be said so, or the list's older price would stand.
        open_books = match.books or ()
        shut = [market for market in self._sport.listed if market not in {book.market for book in open_books}]
        books = (*open_books, *(MarketOdds(self._operator.bookmaker, market.value, None, ()) for market in shut))
        batch.listings = Listings(MATCH_PAGE, FEED, answer.at, [structs.replace(match, books=books)])
        return ParseResult(batch, memo={TROUBLE: ""})
