"""Strategies for matches at bookmakers' prices, shared by football, the NBA and the AFL."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from betting.events import Event
from betting.forecasts import MatchForecast, Prospect
from betting.markets import MarketCode
from betting.money import START
from betting.preferences import Preferences
from betting.prices import Offer, best_offers, current_books, offers, sharp
from betting.staking import Staking
from betting.strategies import BLEND, Board, Strategy, recent_wagers
from betting.wagers import Bet, Leg, Tip, Wager

A_DAY = 3


@dataclass(frozen=True, kw_only=True)
class FixedOdds(Strategy):
    markets: tuple[str, ...] = (MarketCode.RESULT,)
    value_from: float = 0.01  # a smaller edge is within the forecast's error
    longest: float = 6.0  # above these odds, edges are mostly the margin's uneven spread

    def singles(self, board: Board, model: str) -> list[Wager]:
        """Every pick at its best price, valued by this model, the best first."""
        wagers: list[Wager] = []
        for event in board.events.values():
            forecast = board.forecasts[model].get(event.id)
            if isinstance(forecast, MatchForecast):
                wagers.extend(self._singles(event, forecast))
        return sorted(wagers, key=lambda wager: (-round(wager.edge, 9), wager.start, wager.legs[0].home))

    def _singles(self, event: Event, forecast: MatchForecast) -> Iterator[Wager]:
        for market in self.markets:
            for offer in best_offers(event, market):
                if offer.odds <= self.longest and (prospect := forecast.prospect(offer.pick)):
                    yield self.wager([(event, offer, prospect)])

    def wager(self, parts: Sequence[tuple[Event, Offer, Prospect]]) -> Wager:
        """Offers of one bookmaker. It is value only within this strategy's bounds, and if no sharp line denies it."""
        legs = [Leg.at(offer, event, prospect) for event, offer, prospect in parts]
        wager = Wager.fixed(legs, parts[0][1].bookmaker, min(offer.at for _, offer, _ in parts), self.value_from)
        doubtful = wager.value and not all(self._is_credible(event, offer) for event, offer, _ in parts)
        return replace(wager, value=False) if doubtful else wager

    def _is_credible(self, event: Event, offer: Offer) -> bool:
        """A line's chance follows from the result's, and so can contradict the line's own prices."""
        pick = offer.pick
        keen = None if pick.line is None else sharp(current_books(event), pick.market, pick.line)
        denied = keen is not None and keen[pick.place] * offer.odds < 1
        return pick.market in self.markets and offer.odds <= self.longest and not denied

    def tailor(self, wager: Wager, board: Board, preferences: Preferences) -> Wager | None:
        """At the chat's best bookmaker. A value tip has to be value there too."""
        if any(leg.competition in preferences.muted for leg in wager.legs):
            return None
        if not preferences.bookmakers or wager.bookmaker in preferences.bookmakers:
            return wager
        elsewhere = (self.at_bookmaker(wager.legs, bookmaker, board) for bookmaker in preferences.bookmakers)
        best = max(filter(None, elsewhere), key=lambda wager: wager.edge, default=None)
        return best if best and (best.value or not wager.value) else None

    def at_bookmaker(self, legs: Sequence[Leg], bookmaker: str, board: Board) -> Wager | None:
        """The same picks at one bookmaker's current prices, valued as of now. None unless it offers them all."""
        parts = []
        for leg in legs:
            event, forecast = board.events.get(leg.event), board.forecasts[BLEND].get(leg.event)
            if event is None or not isinstance(forecast, MatchForecast):
                return None
            wanted = (o for o in offers(event, leg.pick.market) if (o.pick, o.bookmaker) == (leg.pick, bookmaker))
            offer, prospect = next(wanted, None), forecast.prospect(leg.pick)
            if offer is None or prospect is None:
                return None
            parts.append((event, offer, prospect))
        return self.wager(parts)


@dataclass(frozen=True, kw_only=True)
class Value(FixedOdds):
    name: str = "value"
    summary: str = "only prices that beat our fair odds; rare"

    def tips(self, board: Board, earlier: Sequence[Bet]) -> list[Tip]:
        value = [wager for wager in self.singles(board, self.model) if wager.value]
        return [staked(wager) for wager in choose(value, recent_wagers(earlier, board.now), a_day=0)]


@dataclass(frozen=True, kw_only=True)
class Daily(FixedOdds):
    name: str = "daily"
    summary: str = "every value tip, then the best prices, to three a day"
    value_only: tuple[str, ...] = ()  # markets that do not make up a day's number

    def tips(self, board: Board, earlier: Sequence[Bet]) -> list[Tip]:
        singles = self.singles(board, self.model)
        ranked = [wager for wager in singles if wager.value or wager.legs[0].pick.market not in self.value_only]
        return [staked(wager) for wager in choose(ranked, recent_wagers(earlier, board.now), A_DAY)]


@dataclass(frozen=True, kw_only=True)
class Backing(FixedOdds):
    """One model's largest edges. The model chooses, but `blend` says what each bet is worth and so sets the stake."""

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((BLEND, self.model)))

    def tips(self, board: Board, earlier: Sequence[Bet]) -> list[Tip]:
        honest = {_pick(wager): wager for wager in self.singles(board, BLEND)}
        believed = {_pick(wager): wager for wager in self.singles(board, self.model)}
        ranked = [honest[pick] for pick in believed if pick in honest]
        chosen = choose(ranked, recent_wagers(earlier, board.now), A_DAY, every_value=False)
        return [staked(wager, f"{self.model} says {believed[_pick(wager)].chance:.1%}") for wager in chosen]


def backing(model: str, markets: tuple[str, ...]) -> Backing:
    return Backing(name=model, summary=f"the {model} model's three largest edges a day", model=model, markets=markets)


def choose(ranked: Iterable[Wager], held: Sequence[Wager], a_day: int, *, every_value: bool = True) -> list[Wager]:
    """Singles from the top, one on each question of a match, until each day has its number."""
    singles = [wager.legs[0] for wager in held if len(wager.legs) == 1]
    asked = {(leg.event, leg.pick.measure) for leg in singles}
    days = Counter(leg.day for leg in singles)
    chosen = []
    for wager in ranked:
        leg = wager.legs[0]
        if (leg.event, leg.pick.measure) not in asked and (days[leg.day] < a_day or (every_value and wager.value)):
            asked.add((leg.event, leg.pick.measure))
            days[leg.day] += 1
            chosen.append(wager)
    return chosen


def staked(wager: Wager, note: str = "", preface: str = "") -> Tip:
    return Tip(wager, Staking().stake(wager, START), note, preface)


def _pick(single: Wager) -> tuple[int, object]:
    return single.legs[0].event, single.legs[0].pick
