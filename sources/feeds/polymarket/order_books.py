"""From order books to odds. Odds are 1/ask with no fee, so a market's overround is its spread."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from betting.prices.odds import is_price
from betting.prices.quotes import MarketOdds
from sources.feeds.polymarket.markets import Market
from sources.formats.lenient_json import LARGEST, typed_rows

BOOKMAKER = "Polymarket"
WIDEST = 0.05  # between bid and ask; a traded market has 0.01 to 0.03
# Each side needs so many shares, which pay a dollar each, this near its best price. Anyone can move a thinner book.
LEAST_SHARES, NEAR = 1_000, 0.03
ROUNDING = 1e-6


class Level(Struct, gc=False):
    price: Annotated[float, Meta(ge=0, le=1)]
    size: Annotated[float, Meta(ge=0, le=LARGEST)]


class OrderBook(Struct, gc=False):
    asset_id: str  # its token
    bids: list[Level]
    asks: list[Level]


class Asks(NamedTuple):
    """The prices of a share on a token's outcome and of a share against it."""

    on: float
    against: float


def read_books(body: bytes, reading: ParsedBatch) -> dict[str, Asks]:
    """Return the prices by token, without those of the books that are empty, wide or thin. Raises Unreadable."""
    faults = reading.set_aside.total()
    books = [book for _, book in typed_rows(body, OrderBook, reading, "unreadable order books", "book", strict=False)]
    if not books and reading.set_aside.total() > faults:
        raise Unreadable("no order book in the answer can be read")
    return {book.asset_id: asks for book in books if (asks := _asks(book))}


def odds_of(markets: Iterable[Market], prices: Mapping[str, Asks]) -> tuple[MarketOdds, ...]:
    """Return the odds of the markets that have a price for every selection."""
    books = []
    for market in markets:
        if all(token in prices for token in market.tokens):
            asks = prices[market.tokens[0]] if len(market.tokens) == 1 else [prices[each].on for each in market.tokens]
            books.append(MarketOdds(BOOKMAKER, market.code, market.line, tuple(map(_odds, asks))))
    return tuple(books)


def _asks(book: OrderBook) -> Asks | None:
    bid = max((level.price for level in book.bids if level.size), default=0)
    ask = min((level.price for level in book.asks if level.size), default=1)
    if not (0 < bid <= ask < 1 and ask - bid <= WIDEST + ROUNDING):
        return None
    if min(_shares_near(bid, book.bids), _shares_near(ask, book.asks)) < LEAST_SHARES:
        return None
    return Asks(ask, 1 - bid) if is_price(_odds(ask)) and is_price(_odds(1 - bid)) else None


def _shares_near(best: float, levels: Sequence[Level]) -> float:
    lowest, highest = best - NEAR - ROUNDING, best + NEAR + ROUNDING
    return sum(level.size for level in levels if lowest <= level.price <= highest)


def _odds(ask: float) -> float:
    return round(1 / ask, 4)
