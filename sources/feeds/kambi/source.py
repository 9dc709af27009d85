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
from betting.sources import TROUBLE, Again, ParseResult, PlanContext, Request, Response, never, next_read
from sources.feeds.kambi.operators import Operator
from sources.feeds.kambi.parser import OtherLeague, Parser
from sources.feeds.kambi.sports import FORMATS, NAME

MATCH_PAGE = f"{NAME}/match"
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
LIST_PACE = {6 * HOUR: 5 * MINUTE, 3 * DAY: 15 * MINUTE, VALUE_HORIZON: HOUR}
PAGE_PACE = {DAY: HOUR, VALUE_HORIZON: 2 * HOUR}  # while nothing moves
AFTER_A_MOVE = {3 * HOUR: 3 * MINUTE, DAY: 10 * MINUTE, VALUE_HORIZON: HOUR}  # in the list, as the lines move with it
PAGE_WITHIN, WINNER_WITHIN = DAY, 3 * DAY  # of the start: for its lines, and for a main market that the list lacks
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
        request = Request(url, self._parse_list, again, may_be_missing=not self._is_confirmed)
        return self._request(request, self._context.confirm_after(NAME, self.coming))

    def page_requests(self) -> Iterator[tuple[datetime, Request]]:
        """Yield the request for each match's own page, with the match's start.

        Only a match that has prices in the list has a page worth reading.
        """
        for event in self.coming:
            number = self._context.keys.get(event.id)
            if number and event.has_prices_from(NAME) and (again := self._page_pace(event)):
                url, parse = self._operator.url(f"betoffer/event/{number}"), partial(self._parse_page, number)
                request = Request(url, parse, again, may_be_missing=True)
                yield event.start, self._request(request, self._context.confirm_after(MATCH_PAGE, [event]))

    def _page_pace(self, event: Event) -> Again | None:
        """Return when a match's page is read again, or None while its list will do."""
        listed = next(quotes for quotes in event.feeds if quotes.origin == NAME)
        lacking = self._sport.criteria.keys() - {book.market for book in listed.books if book.odds}
        within = WINNER_WITHIN if self._competition.rules.main_market in lacking else PAGE_WITHIN
        if lacking and (event.start - self._context.now <= within or event.has_prices_from(MATCH_PAGE)):
            return lambda at: next_read(AFTER_A_MOVE if listed.moved_at > at else PAGE_PACE, [event.start], at)
        return never if (event.id, MATCH_PAGE) in self._context.to_confirm else None

    def _request(self, request: Request, confirm_after: datetime | None) -> Request:
        """Return a request with the settings that all requests to Kambi share."""
        return replace(
            request,
            confirm_after=confirm_after,
            not_before=self._operator.resting_until(self._context.memo),
            memo_on_failure=self._operator.refusal,
            rest=AFTER_FAILURE,
            conditional=False,
        )

    def _parse_list(self, answer: Response) -> ParseResult:
        """Read the league's list of matches. A match that has no price in the list loses those from its page too."""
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
