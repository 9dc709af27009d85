"""Pricing a pick at each bookmaker, and saying whether it is value."""

from collections.abc import Iterator, Sequence
from math import ceil, inf
from typing import NamedTuple

from msgspec.structs import replace

from betting.bets.wagers import FixedOddsWager, Leg
from betting.edge.fits import VALUE_FROM, Standing
from betting.edge.valuing import Valuation, valuation
from betting.events.events import Event
from betting.forecasts.board import BLEND, FORM, Board
from betting.forecasts.forecasts import WinPushChance
from betting.prices.bookmakers import is_sharp
from betting.prices.markets import Pick
from betting.prices.offers import Offer, market_offers


class Worth(NamedTuple):
    """Our chance of a pick: by the learnt edge where it has a sharp price, and otherwise by `blend`."""

    prospect: WinPushChance
    valuation: Valuation | None


class PricedLeg(NamedTuple):
    """One bookmaker's offer for a pick, with our chance of it. A wager's leg is made from this."""

    event: Event
    offer: Offer
    prospect: WinPushChance
    valuation: Valuation | None

    @property
    def edge(self) -> float:
        return self.prospect.edge(self.offer.odds)

    @property
    def can_be_value(self) -> bool:
        """Say whether the offer may count as value.

        A sharp bookmaker's never does, as value is measured by its price.
        """
        offer = self.offer
        return self.valuation is not None and self.valuation.allows_value(offer.odds) and not is_sharp(offer.bookmaker)


def worth_of(board: Board, event: Event, pick: Pick, model: str = FORM) -> Worth | None:
    sharp = market_offers(event, pick.market, pick.line).reference
    learnt = sharp and valuation(board, event, pick, sharp, model)
    if learnt and pick.line is None:
        return Worth(WinPushChance(learnt.chance), learnt)
    blended = board.chance(BLEND, event.id, pick)  # for a line, it knows how often the stake comes back
    if blended is None:
        return None
    return _with_pushes(learnt, blended.push) if learnt else Worth(blended, None)


def _with_pushes(learnt: Valuation, push: float) -> Worth:
    return Worth(WinPushChance(learnt.chance * (1 - push), push), learnt)


def priced(board: Board, event: Event, pick: Pick, model: str = FORM, least: float = -inf) -> Iterator[PricedLeg]:
    """Yield the pick at each bookmaker, the highest price first, for as long as its edge can be over `least`.

    Where only some of the sharp books confirm an offer, it is worth the less of what they say and what all say.
    """
    if (by_all := worth_of(board, event, pick, model)) is None:
        return
    for offer in market_offers(event, pick.market, pick.line).offers(pick):
        if by_all.prospect.edge(offer.odds) <= least:
            return
        worth = by_all
        if offer.confirmed and offer.to_confirm:
            by_some = _with_pushes(valuation(board, event, pick, offer.confirmed, model), by_all.prospect.push)
            worth = min(by_all, by_some, key=lambda each: each.prospect.win)
        yield PricedLeg(event, offer, *worth)


def wager_of(
    parts: Sequence[PricedLeg], earlier: FixedOddsWager | None = None, value_from: float = VALUE_FROM
) -> FixedOddsWager | None:
    """Make a wager of one bookmaker's offers. Only a single can be value, as the edge is learnt from singles.

    An outdated offer can keep or lose the value that it had as `earlier`, but never gain any. Where it had none,
    such an edge means that the price has most likely gone, so there is no wager.
    """
    legs = [Leg.at(part.offer, part.event, part.prospect) for part in parts]
    wager = FixedOddsWager.of(legs, parts[0].offer.bookmaker, min([part.offer.seen_at for part in parts]))
    learnt = parts[0].valuation if len(parts) == 1 else None
    if learnt:
        wager = replace(wager, reference=learnt.sharp.name)
    if wager.edge <= value_from:
        return wager
    is_outdated = any(part.offer.outdated for part in parts)
    if is_outdated and not (earlier and earlier.value and earlier.odds == wager.odds):
        return None
    if len(parts) > 1 or not parts[0].can_be_value:
        return wager
    if is_outdated and earlier and earlier.edge < wager.edge:
        return replace(earlier, priced_at=wager.priced_at)
    lowest = learnt and max(legs[0].prospect.lowest_odds(value_from), ceil(round(100 * learnt.least_odds, 6)) / 100)
    unproven = any(part.valuation and part.valuation.fit.standing is Standing.UNPROVEN for part in parts)
    return replace(wager, value=True, min_odds=lowest and min(lowest, wager.odds), unproven=unproven)
