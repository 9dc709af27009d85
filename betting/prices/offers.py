"""The quotes that can be bet on, and whether the sharp price beside each has been confirmed."""

from collections.abc import Container, Iterator
from datetime import datetime, timedelta

from msgspec import Struct

from betting.events.events import Event
from betting.prices.bookmakers import can_be_tipped, is_sharp
from betting.prices.market_view import SharpPrice, chances_of, is_fault, market_view
from betting.prices.markets import Pick, market_of
from betting.prices.quotes import FRESH, Quote

OUTLIER = 1.25  # a price this far above the consensus is a data fault
STALE = timedelta(days=1)  # an older price is flagged

Read = tuple[str, datetime]  # an origin, and the instant at or after which it has to be read again


class Offer(Struct, frozen=True, gc=False):
    """A price that a real bookmaker shows."""

    pick: Pick
    bookmaker: str
    odds: float
    seen_at: datetime
    expires_at: datetime | None
    fair: float  # the pick's margin-free probability, by the consensus
    outdated: bool  # it may well have moved since it was seen, so it cannot gain value
    confirmed: SharpPrice | None  # by the sharp books that were seen after it moved, and that it was seen after
    to_confirm: tuple[Read, ...]  # what it would take to confirm it by the others


class MarketOffers:
    """The believable prices for one market and line of an event."""

    def __init__(self, event: Event, market: str, line: float | None) -> None:
        self._feeds, self._place = event.feeds, (market, line)
        quotes = [quote for quote in event.quotes if quote.book.market == market and quote.book.line == line]
        view = market_view(event.books, market, line)
        keen = view.reference
        self.reference = None if view.is_disputed else keen
        firms = self.reference.firms if self.reference else ()
        self._sharp = [quote for quote in quotes if quote.book.bookmaker in firms]
        # Where only a sharp feed is current, the older offers are judged by each other.
        self._view = view if view.typical else market_view([quote.book for quote in quotes], market, line)
        self._others = [chances for chances in (self._view.consensus, keen and keen.chances) if chances]
        self._quotes = [quote for quote in quotes if can_be_tipped(quote.book.bookmaker)]
        self._best: dict[Pick, Quote | None] = {}

    def offers(self, pick: Pick) -> Iterator[Offer]:
        """Yield the believable offers for a pick, the best first."""
        return (self._offer(pick, quote) for quote in self._believable(pick))

    def best_soft_offer(self, pick: Pick) -> Offer | None:
        quote = self._best_soft(pick)
        return self._offer(pick, quote) if quote else None

    def best_soft_odds(self, pick: Pick) -> float:
        """Return a pick's best believable odds at a soft bookmaker, or 0 if none offers it."""
        quote = self._best_soft(pick)
        return quote.book.odds[pick.place] if quote else 0

    def broad_consensus(self, pick: Pick) -> float | None:
        """Return the pick's chance by the consensus, unless that is only a bookmaker or two."""
        view = self._view
        return view.consensus[pick.place] if view.consensus and view.is_broad else None

    def sharp_price(self, firms: Container[str]) -> SharpPrice | None:
        """Return what these of the sharp firms say on their own."""
        return market_view(
            [quote.book for quote in self._sharp if quote.book.bookmaker in firms], *self._place
        ).reference

    def _best_soft(self, pick: Pick) -> Quote | None:
        if pick not in self._best:
            soft = (quote for quote in self._believable(pick) if not is_sharp(quote.book.bookmaker))
            self._best[pick] = next(soft, None)
        return self._best[pick]

    def _believable(self, pick: Pick) -> Iterator[Quote]:
        place, typical = pick.place, self._view.typical
        for quote in sorted(self._quotes, key=lambda quote: -quote.book.odds[place]):
            own = chances_of(quote.book)
            is_in_range = typical and quote.book.odds[place] <= OUTLIER * typical[place]
            if is_in_range and own and not any(is_fault(own, chances) for chances in self._others):
                yield quote

    def _offer(self, pick: Pick, quote: Quote) -> Offer:
        reads = [_to_confirm(quote, sharp) for sharp in self._sharp]
        confirmed = self.reference
        if any(reads):
            pairs = zip(self._sharp, reads, strict=True)
            confirmed = self.sharp_price([sharp.book.bookmaker for sharp, lacking in pairs if not lacking])
        if self.reference:
            outdated = confirmed is None
        else:
            outdated = any(feed.seen_at - quote.seen_at > FRESH for feed in self._feeds)
        price = quote.book.bookmaker, quote.book.odds[pick.place], quote.seen_at, quote.expires_at
        lacking = tuple([read for each in reads for read in each])
        return Offer(pick, *price, self._others[0][pick.place], outdated, confirmed, lacking)


def _to_confirm(offer: Quote, sharp: Quote) -> list[Read]:
    """Return the reads that are still needed to confirm an offer against a sharp quote.

    Each side has to be seen after the other has moved, and not long before the other was last seen.
    """
    if offer.origin == sharp.origin:
        return []
    needed = ((one, max(other.moved_at, other.seen_at - FRESH)) for one, other in ((offer, sharp), (sharp, offer)))
    return [(quote.origin, after) for quote, after in needed if quote.seen_at < after]


def market_offers(event: Event, market: str, line: float | None) -> MarketOffers:
    known: dict[tuple[str, float | None], MarketOffers] = event.books.offered
    if (market, line) not in known:
        known[market, line] = MarketOffers(event, market, line)
    return known[market, line]


def offers(event: Event, pick: Pick) -> list[Offer]:
    """Return every believable price for a pick that a bookmaker shows, the best first."""
    return list(market_offers(event, pick.market, pick.line).offers(pick))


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
