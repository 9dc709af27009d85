"""What the strategies for matches share: pricing a pick at each bookmaker, and saying whether it is value."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from heapq import heappop, heappush
from math import inf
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
UNDER_SHARP = 0.03  # a price that is further under the sharp fair odds is never value, whatever else speaks for it
SLIPPAGE = 0.08  # a leg; a price that is so much worse than the published one is no longer the same tip

BestPrice = tuple[Event, Pick, float]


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

    def singles(
        self, board: Board, events: Iterable[Event], model: str, without: Container[str] = ()
    ) -> Iterator[FixedOddsWager]:
        """Yield every pick at its best price, valued by this model, the best first. `without` names markets."""
        markets = [market for market in self.markets if market not in without]
        picks = ((event, *best) for event in events for market in markets for best in best_odds(event, market).items())
        return self._ranked(board, picks, model)

    def value_singles(self, board: Board, events: Iterable[Event]) -> list[FixedOddsWager]:
        """Return those of `singles` that are value. Few picks pass the screen, and only they are priced in full."""
        least, picks = min(self.value_from, LEAST_EDGE), []
        for event in events:
            picks += board.remember((event.id, self.markets), partial(self._near_value, event))
        return [wager for wager in self._ranked(board, picks, self.model, least) if wager.value]

    def _near_value(self, event: Event) -> list[BestPrice]:
        """Return the picks that no sharp book rules out at their highest price. This spares most forecasts."""
        found = []
        for market in self.markets:
            for pick, odds in best_odds(event, market).items():
                if not _is_denied(pick, odds, event.books.sharp_ceilings.get((market, pick.line))):
                    found.append((event, pick, odds))
        return found

    def _ranked(
        self, board: Board, picks: Iterable[BestPrice], model: str, least: float = -inf
    ) -> Iterator[FixedOddsWager]:
        """A pick's highest price bounds its edge. So it is priced in full only when it could be the next best."""
        queue: list[tuple[float, datetime, str, int, Callable[[], FixedOddsWager | None] | FixedOddsWager]] = []
        for number, (event, pick, odds) in enumerate(picks):
            if (chance := board.chance(model, event.id, pick)) and (edge := chance.edge(odds)) > least:
                price = partial(self._best_single, board, event, pick, chance)
                heappush(queue, (-round(edge, 9), event.start, event.home, number, price))
        while queue:
            _, start, home, number, single = heappop(queue)
            if isinstance(single, FixedOddsWager):
                yield single
            elif (wager := single()) and wager.odds <= self.longest:
                heappush(queue, (-round(wager.edge, 9), start, home, number, wager))

    def _best_single(self, board: Board, event: Event, pick: Pick, chance: WinPushChance) -> FixedOddsWager | None:
        priced = (self.wager([PricedLeg(event, offer, chance)]) for offer in _offers(board, event, pick))
        return next(filter(None, priced), None)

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
        pick = offer.pick
        if offer.reference is None or _is_denied(pick, offer.odds, sharp(event.books, pick.market, pick.line)):
            return False
        return pick.market in self.markets and offer.odds <= self.longest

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


def _is_denied(pick: Pick, odds: float, sharp_chances: Sequence[float] | None) -> bool:
    """Say whether the sharp price rules out value. A line's chance follows from the result's, and can be off."""
    if sharp_chances is None:
        return pick.line is None
    return sharp_chances[pick.place] * odds < (1 - UNDER_SHARP if pick.line is None else 1)
