"""The quotes that can be bet on."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from betting.bookmakers import bookmaker
from betting.events import Event
from betting.markets import Pick, market_of
from betting.odds import without_margin
from betting.prices import SAME_MOMENT, current_books, is_real, typical_odds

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
    outdated: bool  # other prices have moved since it was seen, so it may well have moved too


Offers = Mapping[Pick, Sequence[Offer]]  # the best price first


def offers(event: Event, market: str) -> Offers:
    """Every believable price that a bookmaker shows in this market."""
    quotes = [quote for quote in event.quotes if quote.book.market == market]
    if not quotes:
        return {}
    reference, moved_at = current_books(event), max(feed.moved_at for feed in event.feeds)
    found: dict[Pick, list[Offer]] = {}
    for line in dict.fromkeys(quote.book.line for quote in quotes):
        typical = typical_odds(reference, market, line)
        if not typical:
            continue
        picks = [Pick(market, selection, line) for selection in market_of(market).selections]
        chances = without_margin(typical)
        for quote in quotes:
            book, outdated = quote.book, moved_at - quote.seen_at > SAME_MOMENT
            if book.line != line or not bookmaker(book.bookmaker).can_be_tipped or not is_real(book.odds):
                continue
            for pick, odds, usual, fair in zip(picks, book.odds, typical, chances, strict=True):
                if odds <= OUTLIER * usual:
                    offer = Offer(pick, book.bookmaker, odds, quote.seen_at, quote.expires_at, fair, outdated)
                    found.setdefault(pick, []).append(offer)
    return {pick: sorted(its, key=lambda offer: -offer.odds) for pick, its in found.items()}
