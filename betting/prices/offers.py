"""The quotes that can be bet on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from msgspec import Struct

from betting.events.events import Event
from betting.prices.bookmakers import bookmaker
from betting.prices.market_view import SharpPrice, is_fault, is_real, market_view
from betting.prices.markets import MarketCode, Pick, market_of
from betting.prices.odds import without_margin
from betting.prices.prices import FRESH, current_quotes, is_outdated
from betting.prices.quotes import Quote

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


Offers = Mapping[Pick, Sequence[Offer]]  # the best price first


def offers(event: Event, market: str) -> Offers:
    """Every believable price that a bookmaker shows in this market."""
    quotes = [quote for quote in event.quotes if quote.book.market == market]
    if not quotes:
        return {}
    current = current_quotes(event)
    outdated = {feed.seen_at: is_outdated(feed.seen_at, event.feeds) for feed in event.feeds}
    books = [quote.book for quote in current]
    found: dict[Pick, list[Offer]] = {}
    for line in dict.fromkeys(quote.book.line for quote in quotes):
        said = market_view(books, market, line)
        keen = [said.reference.chances] if said.reference else []
        if not said.typical:  # only a sharp feed is current, so the older offers are judged by each other
            said = market_view([quote.book for quote in quotes], market, line)
        if not (said.typical and (chances := said.consensus)):
            continue
        picks = [Pick(market, selection, line) for selection in market_of(market).selections]
        reference, sharp_at = _reference(current, market, line)
        for quote in quotes:
            book, is_old = quote.book, outdated[quote.seen_at]
            if book.line != line or not bookmaker(book.bookmaker).can_be_tipped:
                continue
            if not is_real(book.odds) or any(is_fault(without_margin(book.odds), view) for view in (chances, *keen)):
                continue
            is_fresh = sharp_at is not None and quote.seen_at - sharp_at <= FRESH
            fresh = reference if reference and is_fresh and reference.firms != (book.bookmaker,) else None
            for pick, odds, usual, fair in zip(picks, book.odds, said.typical, chances, strict=True):
                if odds <= OUTLIER * usual:
                    offer = Offer(pick, book.bookmaker, odds, quote.seen_at, quote.expires_at, fair, is_old, fresh)
                    found.setdefault(pick, []).append(offer)
    return {pick: sorted(its, key=lambda offer: -offer.odds) for pick, its in found.items()}


def _reference(quotes: Sequence[Quote], market: str, line: float | None) -> tuple[SharpPrice | None, datetime | None]:
    """With when it was seen. One for another line, or for the result, says less of this line and so counts as thin."""
    books = [quote.book for quote in quotes]
    places = [(market, line), *((market, book.line) for book in books if book.market == market)]
    if market == MarketCode.HANDICAP:
        places.append((MarketCode.RESULT, None))
    for place in dict.fromkeys(places):
        said = market_view(books, *place)
        if said.is_disputed:
            break
        if reference := said.reference:
            own = (
                quote for quote in quotes if quote.book.market == place[0] and quote.book.bookmaker in reference.firms
            )
            seen_at = max(quote.seen_at for quote in own)
            return reference if place == (market, line) else replace(reference, trust=0.0), seen_at
    return None, None
