"""What to ask Polymarket for, and when.

`/sports` gives each league's series, and a series' events give their markets' tokens. Both are read seldom, and kept
in the memo. The prices come from the order books, with one request for all of a day's matches.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache, partial
from urllib.parse import urlencode
from zlib import crc32

import msgspec

from betting.competitions.competition import Competition, competition_of, with_id
from betting.competitions.rules import instant_at
from betting.errors import Unreadable
from betting.events.events import VALUE_HORIZON, Event
from betting.events.reports import Listings, ParsedBatch
from betting.prices.quotes import Feed
from betting.sources import Again, ParseResult, PlanContext, Request, Response, every, next_read
from sources.feeds.polymarket.order_books import Asks, odds_of, read_books
from sources.feeds.polymarket.parser import NAME, Match, read_page, read_series

SPORTS = "https://gamma-api.polymarket.com/sports"
EVENTS = "https://gamma-api.polymarket.com/events/keyset"
BOOKS = "https://clob.polymarket.com/books"
PAGE, MOST_PAGES = 100, 20  # events on a page, and pages of one league
MOST_TOKENS = 500  # in one request
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
SERIES_PACE = every(6 * HOUR)
EVENTS_PACE = {3 * HOUR: 30 * MINUTE, VALUE_HORIZON: HOUR}
BOOKS_PACE = {3 * HOUR: MINUTE, 72 * HOUR: 15 * MINUTE, VALUE_HORIZON: 30 * MINUTE}
AT_ONCE = every(timedelta(0))
FEED = Feed(shelf_life=90 * MINUTE, is_live=True)


@dataclass(frozen=True)
class Polymarket:
    competitions: Collection[str]
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        """Yield the requests for order books and lists, only in the leagues that have stored fixtures."""
        known = [each for each in map(competition_of, self.competitions) if NAME in each.ids]
        leagues = [_League(each, coming, context) for each in known if (coming := context.coming(each.code))]
        days: dict[date, list[Match]] = defaultdict(list)
        for match in (match for league in leagues for match in league.listed):
            days[match.start.date()].append(match)
        by_slug = {context.keys.get(event.id): event for league in leagues for event in league.coming}
        for _, matches in sorted(days.items()):
            events = (by_slug[match.slug] for match in matches if match.slug in by_slug)
            again = partial(next_read, BOOKS_PACE, [match.start for match in matches])
            yield _MatchDay(matches).request(again, context.confirm_after(NAME, events))
        yield from (league.request() for league in leagues if league.series)
        if leagues:
            yield Request(SPORTS, _parse_series, SERIES_PACE, conditional=False)


def _parse_series(answer: Response) -> ParseResult:
    ours, series = with_id(NAME), read_series(answer.body)
    return ParseResult(memo={f"series/{ours[league].code}": series[league] for league in ours.keys() & series.keys()})


class _League:
    def __init__(self, competition: Competition, coming: Sequence[Event], context: PlanContext) -> None:
        self._competition, self.coming, self._memo_name = competition, coming, f"matches/{competition.code}"
        self.series = context.memo.get(f"series/{competition.code}", "")
        self.listed = [each for each in _decode(context.memo.get(self._memo_name, "[]")) if context.now < each.start]

    def request(self) -> Request:
        again = partial(next_read, EVENTS_PACE, [event.start for event in self.coming])
        return Request(self._url, partial(self._parse, 1, [], ParsedBatch()), again, conditional=False)

    @cached_property
    def _url(self) -> str:
        days = [event.day for event in self.coming]
        first, last = (instant_at(day, time(), self._competition.zone) for day in (min(days), max(days) + timedelta(1)))
        period = f"start_time_min={first:%Y-%m-%dT%H:%M:%SZ}&start_time_max={last:%Y-%m-%dT%H:%M:%SZ}"
        return f"{EVENTS}?series_id={self.series}&closed=false&{period}&limit={PAGE}"

    def _parse(self, pages: int, earlier: Sequence[Match], faults: ParsedBatch, answer: Response) -> ParseResult:
        """Read one page of the league's events, and ask for the next if there is one.

        Only all the pages together are the whole truth, so nothing is kept before the last.

        A match that has gone, moved or shut loses its prices here, as its order books are asked for no more.
        """
        now, batch = answer.at, _continuing(faults)
        found, cursor = read_page(answer.body, self._competition, self.series, batch)
        matches = [*earlier, *(each for each in found if each.markets and now < each.start <= now + VALUE_HORIZON)]
        if cursor:
            if pages == MOST_PAGES:
                raise Unreadable(f"its list does not end within {MOST_PAGES} pages")
            url, parse = f"{self._url}&{urlencode({'after_cursor': cursor})}", partial(self._parse, pages + 1, matches)
            return ParseResult(follow=[Request(url, partial(parse, batch), AT_ONCE, conditional=False)])
        still = {(match.slug, match.start) for match in matches}
        if gone := [match.listing(()) for match in self.listed if (match.slug, match.start) not in still]:
            batch.listings = Listings(NAME, FEED, now, gone)
        memo = {self._memo_name: msgspec.json.encode(sorted(matches, key=lambda match: match.slug)).decode()}
        return ParseResult(batch, memo=memo, lists_matches=bool(matches))


class _MatchDay:
    """A reader of the order books of all the matches of one day."""

    def __init__(self, matches: Sequence[Match]) -> None:
        self._matches = matches
        self._tokens = [token for match in matches for market in match.markets for token in market.tokens]
        # The fragment is never sent. It makes this a page of its own, and a new one when its matches change.
        self._url = f"{BOOKS}#{matches[0].start.date()}-{crc32(msgspec.json.encode(matches)):08x}"

    def request(self, again: Again, confirm_after: datetime | None) -> Request:
        return self._part(0, again, confirm_after, {}, ParsedBatch(), None)

    def _part(
        self,
        first: int,
        again: Again,
        confirm_after: datetime | None,
        prices: Mapping[str, Asks],
        faults: ParsedBatch,
        oldest: datetime | None,
    ) -> Request:
        """Ask for the tokens from the `first` on. The last three arguments are what the parts before have given."""

        def parse(answer: Response) -> ParseResult:
            batch, seen_at = _continuing(faults), min(oldest or answer.seen_at, answer.seen_at)
            found = {**prices, **read_books(answer.body, batch)}
            if (rest := first + MOST_TOKENS) < len(self._tokens):
                return ParseResult(follow=[self._part(rest, AT_ONCE, confirm_after, found, batch, seen_at)])
            listings = [match.listing(odds_of(match.markets, found)) for match in self._matches]
            batch.listings = Listings(NAME, FEED, seen_at, listings)
            return ParseResult(batch)

        asked = [{"token_id": token} for token in self._tokens[first : first + MOST_TOKENS]]
        url, body = f"{self._url}-{first}", msgspec.json.encode(asked)
        return Request(url, parse, again, method="POST", json=body, confirm_after=confirm_after, conditional=False)


def _continuing(earlier: ParsedBatch) -> ParsedBatch:
    """Return a batch that goes on counting what an earlier part of the same answer has set aside."""
    return ParsedBatch(set_aside=earlier.set_aside.copy(), examples=dict(earlier.examples))


@lru_cache(maxsize=2**7)  # every plan asks, and a league's matches seldom change
def _decode(memo: str) -> list[Match]:
    return msgspec.json.decode(memo, type=list[Match])
