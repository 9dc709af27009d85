"""What the edge is learnt from: every best offer that came near value, tipped or not, and how it closed."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from math import floor, log2

from msgspec import Struct

from betting.bets.settlement import MOVED
from betting.edge.fits import VALUE_FROM
from betting.edge.inputs import SHARP, Inputs
from betting.edge.segments import Segment, SharpSource
from betting.edge.valuing import LONGEST, NEAR_VALUE, near_value, valuation
from betting.events.events import Event
from betting.forecasts.board import FORM, Board
from betting.prices.bookmakers import POLYMARKET, bookmaker
from betting.prices.closing import books_to_beat, closing_books
from betting.prices.market_view import SharpPrice, fair_probabilities
from betting.prices.markets import Pick
from betting.prices.offers import MarketOffers, market_offers
from betting.prices.quotes import SAME_MOMENT, Closing

LAST_HOUR = timedelta(minutes=65)  # an earlier sharp price is no close, and would only repeat what was claimed
SETTLES = timedelta(days=21)  # after its start, a source may still give an event's close or correct it


class Sample(Struct, frozen=True, array_like=True, gc=False):
    """A pick's best confirmed offer at one instant. The order of the fields is the stored format."""

    event: int
    pick: Pick
    segment: Segment
    bookmaker: str
    odds: float
    at: datetime
    start: datetime
    inputs: Inputs
    claimed: float  # its learnt edge at the time
    is_value: bool  # so the public record would have taken it

    @property
    def slot(self) -> str:
        """Return the key of the sample's slot.

        Only the first sample in a slot is kept, so a year of polls every minute stays small. A pick gets a new slot
        each time that the hours to its start halve, and for each point of its edge.
        """
        hours, pick = max((self.start - self.at) / timedelta(hours=1), 1), self.pick
        levels = floor(log2(hours)), floor(100 * self.inputs[SHARP]), int(self.is_value)
        return " ".join(map(str, (pick.market, pick.selection, pick.line, self.segment.source, *levels)))


def samples_of(board: Board, changed: Iterable[int], markets: Sequence[str], model: str = FORM) -> Iterator[Sample]:
    """Yield the samples that these events give now. A price at the very start is its own close, and gives none."""
    coming = board.starting_after(board.now + SAME_MOMENT).events
    for event, pick, _ in near_value(board, (coming[number] for number in changed if number in coming), markets):
        market = market_offers(event, pick.market, pick.line)
        offer = market.best_soft_offer(pick)
        if offer is None or offer.odds > LONGEST or (board.is_form_serving and board.awaits(model, event.id)):
            continue
        for sharp in _by_source(market, offer.confirmed):
            if offer.odds * sharp.chances[pick.place] - 1 > NEAR_VALUE:
                worth = valuation(board, event, pick, sharp, model)
                claimed = worth.chance * offer.odds - 1
                is_value = claimed > VALUE_FROM and worth.allows_value(offer.odds)
                terms = offer.bookmaker, offer.odds, board.now, event.start
                yield Sample(event.id, pick, worth.fit.segment, *terms, worth.inputs, claimed, is_value)


def _by_source(market: MarketOffers, sharp: SharpPrice | None) -> Iterable[SharpPrice]:
    """Return the sharp price, and what its exchanges and Polymarket say alone, so that all three are learnt."""
    if sharp is None or len(sharp.firms) == 1:
        return [sharp] if sharp else []
    exchanges = {firm for firm in sharp.firms if bookmaker(firm).is_exchange}
    prices = filter(None, (market.sharp_price(exchanges), market.sharp_price(exchanges & {POLYMARKET})))
    return {SharpSource.of(price.firms): price for price in (*prices, sharp)}.values()


def closing_values(samples: Iterable[Sample], event: Event) -> Iterator[float | None]:
    """Yield the CLV of each of an event's samples by an independent close, and by a sharp one if there is a choice."""
    given = closing_books(event) if event.get(Closing) else None  # it is the same for all, and keeps its views
    for sample in samples:
        pick, chances = sample.pick, None
        if not event.called_off and sample.at < event.start and abs(event.start - sample.start) <= MOVED:
            close = given or books_to_beat(event, sample.bookmaker, max(sample.at, event.start - LAST_HOUR))
            chances = fair_probabilities(close, pick.market, pick.line)
        yield sample.odds * chances[pick.place] - 1 if chances else None
