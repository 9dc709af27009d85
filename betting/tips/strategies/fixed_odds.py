"""What the strategies for matches share: pricing a pick at each bookmaker, and saying whether it is value."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from betting.bets.wagers import FixedOddsWager, Leg, Wager
from betting.events.events import Event
from betting.forecasts.board import BLEND, Board
from betting.forecasts.forecasts import WinPushChance
from betting.preferences import Preferences
from betting.prices.market_view import sharp
from betting.prices.markets import MarketCode, Pick
from betting.prices.offers import Offer, best_odds, offers
from betting.tips.availability import Availability
from betting.tips.journal import Why
from betting.tips.strategies import Strategy
from betting.tips.strategies.match_days import PickTime

LEAST_EDGE = 0.01  # of a value tip, against a sharp price that is trusted in full
SLIPPAGE = 0.08  # a leg; a price that is so much worse than the published one is no longer the same tip


class PricedLeg(NamedTuple):
    """What a leg is made from."""

    event: Event
    offer: Offer
    prospect: WinPushChance


@dataclass(frozen=True, kw_only=True)
class FixedOdds(Strategy):
    markets: tuple[str, ...] = (MarketCode.RESULT,)
    value_from: float = LEAST_EDGE  # against a thin sharp price; a smaller edge is within the forecast's error
    longest: float = 6.0  # above these odds, edges are mostly the margin's uneven spread
    pick_time: PickTime = field(default_factory=PickTime)

    def times(self, board: Board) -> Iterable[datetime]:
        return [day.picked_at for day in self.pick_time.match_days(board)]

    def regular_times(self, board: Board) -> Iterable[datetime]:
        """Until some event has a price, it is not known whether the picks will wait for their usual time."""
        is_known = self.pick_time.always or any(event.quotes for event in board.events.values())
        return [day.picked_at for day in self.pick_time.match_days(board) if is_known]

    def singles(self, board: Board, events: Iterable[Event], model: str) -> list[FixedOddsWager]:
        """Return every pick at its best price, valued by this model, the best first."""
        picks = ((event, pick) for event in events for market in self.markets for pick in best_odds(event, market))
        return self._ranked(board, picks, model)

    def value_singles(self, board: Board, events: Iterable[Event]) -> list[FixedOddsWager]:
        """Return those of `singles` that are value. Few picks pass the screen, and only they are priced in full."""
        least, picks = min(self.value_from, LEAST_EDGE), []
        for event in events:
            screen = partial(_near_value, board, event, self.model, self.markets, least)
            picks += [(event, pick) for pick in board.remember((event.id, self.model, self.markets, least), screen)]
        return [wager for wager in self._ranked(board, picks, self.model) if wager.value]

    def _ranked(self, board: Board, picks: Iterable[tuple[Event, Pick]], model: str) -> list[FixedOddsWager]:
        wagers = []
        for event, pick in picks:
            if chance := board.chance(model, event.id, pick):
                priced = (self.wager([PricedLeg(event, offer, chance)]) for offer in _offers(board, event, pick))
                if (best := next(filter(None, priced), None)) and best.odds <= self.longest:
                    wagers.append(best)
        return sorted(wagers, key=lambda wager: (-round(wager.edge, 9), wager.start, wager.legs[0].home))

    def wager(self, parts: Sequence[PricedLeg], earlier: FixedOddsWager | None = None) -> FixedOddsWager | None:
        """From offers of one bookmaker. It is value only against a fresh sharp price, within this strategy's bounds.

        An outdated offer can keep or lose the value that it had as `earlier`, but never gain any. Where it had none,
        such an edge means that the price has most likely gone, so there is no wager.
        """
        legs = [Leg.at(offer, event, prospect) for event, offer, prospect in parts]
        offers = [part.offer for part in parts]
        seen_at, threshold = min([offer.seen_at for offer in offers]), max(map(self._threshold, offers))
        wager = FixedOddsWager.of(legs, offers[0].bookmaker, seen_at, threshold)
        if len(offers) == 1 and offers[0].reference:
            wager = replace(wager, reference=offers[0].reference.name)
        if not wager.value:
            return wager
        if any(offer.outdated for offer in offers):
            if earlier is None or not earlier.value or earlier.odds != wager.odds:
                return None
            if earlier.edge < wager.edge:
                as_before = (replace(leg, prospect=old.prospect) for leg, old in zip(legs, earlier.legs, strict=True))
                wager = replace(wager, legs=tuple(as_before), edge=earlier.edge, min_odds=earlier.min_odds)
        credible = all(self._is_credible(event, offer) for event, offer, _ in parts)
        return wager if credible else replace(wager, value=False, min_odds=None)

    def _threshold(self, offer: Offer) -> float:
        """The edge that makes it value. The less a sharp price is trusted, the larger our error."""
        trust = offer.reference.trust if offer.reference else 0.0
        return self.value_from - trust * max(self.value_from - LEAST_EDGE, 0)

    def _is_credible(self, event: Event, offer: Offer) -> bool:
        """A line's chance follows from the result's, and so can contradict the line's own prices."""
        pick = offer.pick
        if offer.reference is None:
            return False
        keen = None if pick.line is None else sharp(event.books, pick.market, pick.line)
        denied = keen is not None and keen[pick.place] * offer.odds < 1
        return pick.market in self.markets and offer.odds <= self.longest and not denied

    def priced_legs(self, legs: Sequence[Leg], board: Board) -> list[list[PricedLeg]]:
        """Return these picks at each bookmaker that offers them all, with what `blend` now makes of them."""
        by_bookmaker: dict[str, list[PricedLeg]] = {}
        for leg in legs:
            event, chance = board.events[leg.event], board.chance(BLEND, leg.event, leg.pick)
            if chance is None:
                return []
            for offer in _offers(board, event, leg.pick):
                by_bookmaker.setdefault(offer.bookmaker, []).append(PricedLeg(event, offer, chance))
        return [parts for parts in by_bookmaker.values() if len(parts) == len(legs)]

    def availability(self, wager: Wager, board: Board, was: Availability) -> Availability:
        assert isinstance(wager, FixedOddsWager)
        start = min(board.events[event].start for event in wager.events)
        earlier = {offer.bookmaker: offer for offer in was.offers if isinstance(offer, FixedOddsWager)}
        quoted = self.priced_legs(wager.legs, board)
        offers, expiries = [], []
        for parts in quoted:
            if wager.value and len(parts) == 1 and parts[0].prospect.edge(parts[0].offer.odds) <= 0:
                break  # the best price came first
            priced = self.wager(parts, earlier.get(parts[0].offer.bookmaker))
            if priced and (priced.value if wager.value else priced.edge >= wager.edge - SLIPPAGE * len(parts)):
                offers.append(priced)
                expiries += [offer.expires_at for _, offer, _ in parts if offer.expires_at]
        if not offers:
            return Availability(start, gone=Why.NO_VALUE if quoted else Why.WITHDRAWN)
        offers.sort(key=lambda priced: (-priced.odds, priced.bookmaker != wager.bookmaker))
        return Availability(start, tuple(offers), min(expiries, default=None))

    def for_chat(self, offers: Sequence[Wager], preferences: Preferences, board: Callable[[], Board]) -> Wager | None:
        for wager in offers:
            assert isinstance(wager, FixedOddsWager)
            if not preferences.bookmakers or wager.bookmaker in preferences.bookmakers:
                return None if any(leg.competition in preferences.muted for leg in wager.legs) else wager
        return None


def _offers(board: Board, event: Event, pick: Pick) -> list[Offer]:
    return board.remember((event.id, pick), lambda: offers(event, pick))


def _near_value(board: Board, event: Event, model: str, markets: Iterable[str], least: float) -> list[Pick]:
    """Return the picks that could be value at their highest price. A line's sharp price spares the costly forecast."""
    found = []
    for market in markets:
        for pick, odds in best_odds(event, market).items():
            keen = None if pick.line is None else sharp(event.books, market, pick.line)
            if keen is None or keen[pick.place] * odds >= 1:
                chance = board.chance(model, event.id, pick)
                found += [pick] if chance and chance.edge(odds) > least else []
    return found
