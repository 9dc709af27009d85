"""What the strategies for matches share: ranking the picks, and saying where a tip can still be had."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from heapq import heappop, heappush
from math import inf

from betting.bets.wagers import FixedOddsWager, Leg, Wager
from betting.edge.fits import VALUE_FROM
from betting.edge.valuing import LONGEST, BestPrice, near_value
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
        """This model's forecast is an input of the learnt edge."""
        return FORM

    def times(self, board: Board) -> Iterable[datetime]:
        return [day.picked_at for day in self.pick_time.match_days(board)]

    def regular_times(self, board: Board) -> Iterable[datetime]:
        """Until some event has a price, it is not known whether the picks will wait for their usual time."""
        is_known = self.pick_time.always or any(event.quotes for event in board.events.values())
        return [day.picked_at for day in self.pick_time.match_days(board) if is_known]

    def picks(self, events: Iterable[Event], without: Container[str] = ()) -> Iterator[BestPrice]:
        """Yield every pick with its highest price. `without` names markets."""
        markets = [market for market in self.markets if market not in without]
        return ((event, *best) for event in events for market in markets for best in best_odds(event, market).items())

    def singles(self, board: Board, picks: Iterable[BestPrice], least: float = -inf) -> Iterator[FixedOddsWager]:
        """Yield the picks at their best prices, the largest edge first. With a `least` edge, each has to be value.

        A pick's highest price bounds its edge. So it is priced in full only when it could be the next best.
        """
        queue: list[tuple[float, datetime, str, int, Callable[[], FixedOddsWager | None] | FixedOddsWager]] = []
        for number, (event, pick, odds) in enumerate(picks):
            if (worth := worth_of(board, event, pick, self.form)) and (edge := worth.prospect.edge(odds)) > least:
                price = partial(self._best_single, board, event, pick, least > -inf)
                heappush(queue, (-round(edge, 9), event.start, event.home, number, price))
        while queue:
            _, start, home, number, single = heappop(queue)
            if isinstance(single, FixedOddsWager):
                yield single
            elif (wager := single()) and wager.odds <= LONGEST:
                heappush(queue, (-round(wager.edge, 9), start, home, number, wager))

    def value_singles(self, board: Board, events: Iterable[Event]) -> list[FixedOddsWager]:
        return list(self.singles(board, near_value(board, events, self.markets), self.value_from))

    def _best_single(self, board: Board, event: Event, pick: Pick, only_value: bool) -> FixedOddsWager | None:
        for leg in priced(board, event, pick, self.form):
            if only_value and leg.offer.odds > LONGEST:
                return None  # the pick is a long shot, also where a bookmaker pays less for it
            if (wager := self.wager([leg])) and (wager.value or not only_value):
                return wager
        return None

    def wager(self, parts: Sequence[PricedLeg], earlier: FixedOddsWager | None = None) -> FixedOddsWager | None:
        return wager_of(parts, earlier, self.value_from)

    def priced_legs(self, legs: Sequence[Leg], board: Board) -> list[list[PricedLeg]]:
        """Return these picks at each bookmaker that offers them all."""
        by_bookmaker: dict[str, list[PricedLeg]] = {}
        for leg in legs:
            for part in priced(board, board.events[leg.event], leg.pick, self.form):
                by_bookmaker.setdefault(part.offer.bookmaker, []).append(part)
        return [parts for parts in by_bookmaker.values() if len(parts) == len(legs)]

    def availability(self, wager: Wager, board: Board, was: Availability) -> Availability:
        assert isinstance(wager, FixedOddsWager)
        start = min(board.events[event].start for event in wager.events)
        earlier = {offer.bookmaker: offer for offer in was.offers if isinstance(offer, FixedOddsWager)}
        resting = {lapse.bookmaker for lapse in was.lapses if board.now < lapse.until}
        quoted = self.priced_legs(wager.legs, board)
        offers, expiries = [], []
        for parts in quoted:
            bookmaker = parts[0].offer.bookmaker
            if bookmaker in resting or (wager.value and len(parts) == 1 and parts[0].edge <= 0):
                continue
            now = self.wager(parts, earlier.get(bookmaker))
            if now and (now.value if wager.value else now.edge >= wager.edge - SLIPPAGE * len(parts)):
                offers.append(now)
                expiries += [part.offer.expires_at for part in parts if part.offer.expires_at]
        offers.sort(key=lambda offer: (-offer.odds, offer.bookmaker != wager.bookmaker))
        gone = None if offers else Why.NO_VALUE if quoted else Why.WITHDRAWN
        lapsed = earlier.keys() - {offer.bookmaker for offer in offers} if wager.value else set()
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
