"""One market of a match: every bookmaker's prices, and how the sharp price has moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from math import ceil

from betting.events.events import Event
from betting.prices.bookmakers import bookmaker, is_sharp
from betting.prices.market_view import Chances, chances_of, sharp
from betting.prices.markets import Pick, market_of
from betting.prices.offers import offers
from betting.prices.quotes import Quote
from services.access import Caller
from storage.db.database import Database
from storage.events import facts

MOST_POINTS = 80  # of a price's path

PricePath = Sequence[tuple[datetime, Chances]]


@dataclass(frozen=True, slots=True)
class PriceRow:
    bookmaker: str
    odds: tuple[float | None, ...]  # in the market's order; None in place of a price that must be a fault
    seen_at: datetime
    margin: float
    is_exchange: bool


def picks_of(market: str, line: float | None) -> list[Pick]:
    return [Pick(market, selection, line) for selection in market_of(market).selections]


def rows(event: Event, market: str, line: float | None) -> list[PriceRow]:
    """Return the believable prices, with the bookmakers before the exchanges, and the lowest margin first."""
    believed = [{offer.bookmaker for offer in offers(event, pick)} for pick in picks_of(market, line)]

    def row(quote: Quote) -> PriceRow:
        book, name = quote.book, quote.book.bookmaker
        is_exchange = bookmaker(name).is_exchange
        is_real = is_exchange and chances_of(book) is not None
        odds = tuple(its if is_real or name in names else None for its, names in zip(book.odds, believed, strict=True))
        return PriceRow(name, odds, quote.seen_at, sum(1 / each for each in book.odds) - 1, is_exchange)

    every = (row(quote) for quote in event.quotes if (quote.book.market, quote.book.line) == (market, line))
    return sorted((each for each in every if any(each.odds)), key=lambda each: (each.is_exchange, each.margin))


def sharp_path(caller: Caller, event: Event, market: str, line: float | None) -> PricePath:
    """Return the sharp price's margin-free chances over time, until it was last seen before the start."""
    feeds = [feed for feed in event.feeds if any(is_sharp(book.bookmaker) for book in feed.books)]
    if not feeds:
        return []
    changed_at = min(max(feed.known_at for feed in feeds), event.start)
    path = _path_until(caller.bot.database, event.id, market, line, changed_at)
    seen_at = min(max(feed.seen_at for feed in feeds), event.start)
    latest = sharp(event.books, market, line)
    return [*path, (seen_at, latest)] if path and latest and seen_at > path[-1][0] else path


@lru_cache(maxsize=512)  # a screen asks every few seconds, and the past does not change
def _path_until(database: Database, event: int, market: str, line: float | None, until: datetime) -> PricePath:
    with database.read() as session:
        history = facts.read_histories(session, [event], None)[event]
    changes = sorted((at for at in history.price_changes if at <= until), reverse=True)
    instants = sorted({*changes[:: ceil(len(changes) / MOST_POINTS) or 1], *changes[-1:]})
    then = ((at, history.as_of(at)) for at in instants)
    return [(at, chances) for at, known in then if known and (chances := sharp(known.books, market, line))]
