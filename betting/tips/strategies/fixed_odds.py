"""What the strategies for matches share: ranking the picks, and saying where a tip can still be had."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from heapq import heappop, heappush
from math import inf

from betting.bets.wagers import FixedOddsWager, Leg, Wager
from betting.edge.fits import VALUE_FROM
from betting.edge.valuing import LONGEST, BestPrice, above, near_value
from betting.events.events import Event
from betting.forecasts.board import FORM, Board
from betting.preferences import Preferences
from betting.prices.markets import MarketCode, Pick
from betting.prices.offers import best_odds
from betting.tips.availability import Availability, Lapse
from betting.tips.journal import Why
from betting.tips.pricing import PricedLeg, priced, wager_of, worth_of
from betting.tips.strategies import Strategy
from betting.tips.strategies.match_days import PickTime

SLIPPAGE = 0.08  # a leg; a price that is so much worse than the published one is no longer the same tip


@dataclass(frozen=True, kw_only=True)
class FixedOdds(Strategy):
    markets: tuple[str, ...] = (MarketCode.RESULT,)
    value_from: float = VALUE_FROM
    pick_time: PickTime = field(default_factory=PickTime)

    @property
    def form(self) -> str:
        """Return the name of the model whose forecast is an input of the learnt edge."""
        return FORM

    def times(self, board: Board) -> Iterable[datetime]:
        return [day.picked_at for day in self.pick_time.match_days(board)]

    def regular_times(self, board: Board) -> Iterable[datetime]:
        """Return the times of the match days' picks, if they are known.

        Until some event has a price, it is not known whether the picks will wait for their usual time.
        """
        is_known = self.pick_time.always or any(event.quotes for event in board.events.values())
        return [day.picked_at for day in self.pick_time.match_days(board) if is_known]

    def picks(self, events: Iterable[Event], without: Container[str] = ()) -> Iterator[BestPrice]:
        """Yield every pick with its highest price, except in the markets that `without` names."""
        markets = [market for market in self.markets if market not in without]
        return ((event, *best) for event in events for market in markets for best in best_odds(event, market).items())

    def singles(self, board: Board, picks: Iterable[BestPrice]) -> Iterator[FixedOddsWager]:
        """Yield the picks at their best prices, the largest edge first.

        A pick's highest price bounds its edge. So it is priced in full only when it could be the next best.
        """
        queue: list[tuple[float, datetime, str, int, tuple[Event, Pick] | FixedOddsWager]] = []
        for number, (event, pick, odds) in enumerate(picks):
            if worth := worth_of(board, event, pick, self.form):
                heappush(queue, (-round(worth.prospect.edge(odds), 9), event.start, event.home, number, (event, pick)))
        while queue:
            _, start, home, number, single = heappop(queue)
            if isinstance(single, FixedOddsWager):
                yield single
            elif (wager := next(self._wagers(board, *single), None)) and wager.odds <= LONGEST:
                heappush(queue, (-round(wager.edge, 9), start, home, number, wager))

    def value_singles(self, board: Board, events: Iterable[Event]) -> list[FixedOddsWager]:
        """Return the picks that are value, each at its best such price, the largest edge first."""
        found = []
        for event, pick, _ in above(board, near_value(board, events, self.markets), self.value_from, self.form):
            wagers = self._wagers(board, event, pick, self.value_from)
            # A long shot stays one where a bookmaker pays less for it.
            if (best := next((each for each in wagers if each.value or each.odds > LONGEST), None)) and best.value:
                found.append(best)
        return sorted(found, key=lambda wager: (-round(wager.edge, 9), wager.start, wager.legs[0].home))

    def _wagers(self, board: Board, event: Event, pick: Pick, least: float = -inf) -> Iterator[FixedOddsWager]:
        return filter(None, (self.wager([leg]) for leg in priced(board, event, pick, self.form, least)))

    def wager(self, parts: Sequence[PricedLeg], earlier: FixedOddsWager | None = None) -> FixedOddsWager | None:
        return wager_of(parts, earlier, self.value_from)

    def priced_legs(self, legs: Sequence[Leg], board: Board, least: float = -inf) -> list[list[PricedLeg]]:
        """Return these picks at each bookmaker that offers them all."""
        by_bookmaker: dict[str, list[PricedLeg]] = {}
        for leg in legs:
            for part in priced(board, board.events[leg.event], leg.pick, self.form, least):
                by_bookmaker.setdefault(part.offer.bookmaker, []).append(part)
        return [parts for parts in by_bookmaker.values() if len(parts) == len(legs)]

    def availability(self, wager: Wager, board: Board, was: Availability) -> Availability:
        assert isinstance(wager, FixedOddsWager)
        start = min(board.events[event].start for event in wager.events)
        earlier = {offer.bookmaker: offer for offer in was.offers if isinstance(offer, FixedOddsWager)}
        resting = {lapse.bookmaker for lapse in was.lapses if board.now < lapse.until}
        is_value_single = wager.value and len(wager.legs) == 1
        offers, expiries = [], []
        for parts in self.priced_legs(wager.legs, board, self.value_from if is_value_single else -inf):
            bookmaker = parts[0].offer.bookmaker
            if bookmaker in resting:
                continue
            now = self.wager(parts, earlier.get(bookmaker))
            if now and (now.value if is_value_single else now.edge >= wager.edge - SLIPPAGE * len(parts)):
                offers.append(now)
                expiries += [part.offer.expires_at for part in parts if part.offer.expires_at]
        offers.sort(key=lambda offer: (-offer.odds, offer.bookmaker != wager.bookmaker))
        gone = None if offers else Why.NO_VALUE if self.priced_legs(wager.legs, board) else Why.WITHDRAWN
        lapsed = earlier.keys() - {offer.bookmaker for offer in offers} if is_value_single else set()
        return Availability(start, tuple(offers), min(expiries, default=None), gone, _lapses(was, lapsed, board.now))

    def for_chat(self, offers: Sequence[Wager], preferences: Preferences, board: Callable[[], Board]) -> Wager | None:
        for wager in offers:
            assert isinstance(wager, FixedOddsWager)
            if not preferences.bookmakers or wager.bookmaker in preferences.bookmakers:
                return None if any(leg.competition in preferences.muted for leg in wager.legs) else wager
        return None


def _lapses(was: Availability, lapsed: Iterable[str], now: datetime) -> tuple[Lapse, ...]:
    lapses = {lapse.bookmaker: lapse for lapse in was.lapses}
    for bookmaker in sorted(lapsed):
        lapses[bookmaker] = lapses.get(bookmaker, Lapse(bookmaker, 0, now)).again(now)
    return tuple(lapses.values())
