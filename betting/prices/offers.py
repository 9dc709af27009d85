"""The quotes that can be bet on."""

from datetime import datetime, timedelta

from msgspec import Struct

from betting.events.events import Event
from betting.prices.bookmakers import can_be_tipped
from betting.prices.market_view import SharpPrice, chances_of, is_fault, market_view
from betting.prices.markets import MarketCode, Pick, market_of
from betting.prices.quotes import FRESH, is_outdated

OUTLIER = 1.25  # a price this far above the consensus is a data fault
STALE = timedelta(days=1)  # an older price is flagged


class Offer(Struct, frozen=True, gc=False):
    """A price that a real bookmaker shows."""

    pick: Pick
    bookmaker: str
    odds: float
    seen_at: datetime
    expires_at: datetime | None
    fair: float  # the pick's margin-free probability, by the consensus
    outdated: bool  # it may well have moved since it was seen, so it cannot gain value
    reference: SharpPrice | None  # the sharp price, if that is fresh beside it and not only its own


def best_odds(event: Event, market: str) -> dict[Pick, float]:
    """Return each pick's highest price at a bookmaker, believable or not. No offer is higher, so this can screen."""
    lines: dict[float | None, list[tuple[float, ...]]] = {}
    for quote in event.quotes:
        if (book := quote.book).market == market and can_be_tipped(book.bookmaker):
            lines.setdefault(book.line, []).append(book.odds)
    selections = market_of(market).selections
    return {
        Pick(market, selection, line): max(prices)
        for line, books in lines.items()
        for selection, prices in zip(selections, zip(*books, strict=True), strict=True)
    }


def offers(event: Event, pick: Pick) -> list[Offer]:
    """Return every believable price for a pick that a bookmaker shows, the best first."""
    market, line, place = pick.market, pick.line, pick.place
    quotes = [quote for quote in event.quotes if quote.book.market == market and quote.book.line == line]
    view = market_view(event.books, market, line)
    keen = view.reference
    if not view.typical:  # only a sharp feed is current, so the older offers are judged by each other
        view = market_view([quote.book for quote in quotes], market, line)
    if not (view.typical and (usual := view.consensus)):
        return []
    highest, (reference, sharp_at) = OUTLIER * view.typical[place], _reference(event, market, line)
    found = []
    for quote in quotes:
        book, seen_at = quote.book, quote.seen_at
        if book.odds[place] > highest or not can_be_tipped(book.bookmaker):
            continue
        own = chances_of(book)
        if own is None or is_fault(own, usual) or (keen and is_fault(own, keen.chances)):
            continue
        is_fresh = sharp_at is not None and seen_at - sharp_at <= FRESH
        fresh = reference if reference and is_fresh and reference.firms != (book.bookmaker,) else None
        is_old = len(event.feeds) > 1 and is_outdated(seen_at, event.feeds)
        found.append(
            Offer(pick, book.bookmaker, book.odds[place], seen_at, quote.expires_at, usual[place], is_old, fresh)
        )
    return sorted(found, key=lambda offer: -offer.odds)


def _reference(event: Event, market: str, line: float | None) -> tuple[SharpPrice | None, datetime | None]:
    """Return the sharp price and when it was seen. A price borrowed from another line is not trusted."""
    places = [(market, line)]
    if line is not None:
        places += [(market, book.line) for book in event.books if book.market == market]
    if market == MarketCode.HANDICAP:
        places.append((MarketCode.RESULT, None))
    for place in dict.fromkeys(places):
        view = market_view(event.books, *place)
        if view.is_disputed:
            break
        if reference := view.reference:
            firms = reference.firms
            seen_at = max([q.seen_at for q in event.quotes if q.book.bookmaker in firms and q.book.market == place[0]])
            return reference if place == (market, line) else SharpPrice(reference.chances, firms, 0.0), seen_at
    return None, None
