"""`value`, `daily`, and backing one model: the strategies that football, the NBA and the AFL share."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import Any

from betting.bets.money import START
from betting.bets.staking import Staking
from betting.bets.wagers import Bet, FixedOddsWager, Tip
from betting.events.events import Event
from betting.forecasts.board import BLEND, FORM, Board
from betting.tips.availability import Availability
from betting.tips.notes import ModelChance, Note
from betting.tips.strategies import recent
from betting.tips.strategies.fixed_odds import FixedOdds

A_DAY = 3


@dataclass(frozen=True, kw_only=True)
class Value(FixedOdds):
    name: str = "value"

    @property
    def form(self) -> str:
        """Return the model that feeds the learnt edge. It is `form`, unless a backtest tries another in its place."""
        return FORM if self.model == BLEND else self.model

    def tips(self, board: Board, changed: Set[int], record: Sequence[Bet]) -> list[Tip]:
        return [staked(wager) for wager in self.new_value(board, changed, still_held(record, board))]

    def new_value(self, board: Board, changed: Set[int], held: Sequence[FixedOddsWager]) -> list[FixedOddsWager]:
        """Return the new value tips on the changed events.

        A match has at most one open value tip on its margin and one on its total. A side is never tipped twice. Picks
        that only fill a day do not count.
        """
        days = self.pick_time.match_days(board) if self.pick_time.always else ()
        too_early = {event.id for day in days if day.picked_at > board.now for event in day.events}
        ready = (board.events[number] for number in sorted(changed - too_early))
        value = self.value_singles(board, ready)
        if board.is_form_serving:
            value = [wager for wager in value if not self.awaits_forecast(board, wager.legs[0].event)]
        candidates = {wager.legs[0].event for wager in value}
        earlier = [wager for wager in held if wager.value and wager.legs[0].event in candidates]
        sides = {_side(wager) for wager in earlier}
        new = [wager for wager in value if _side(wager) not in sides]
        rivals = [wager for wager in earlier if any(wager.events == other.events for other in new)]
        standing = [
            wager for wager in rivals if self.availability(wager, board, Availability(wager.start, (wager,))).offers
        ]
        return choose(new, standing)


@dataclass(frozen=True, kw_only=True)
class Daily(Value):
    name: str = "daily"
    value_only: tuple[str, ...] = ()  # markets that do not make up a day's number
    shortest: float = 1.0  # nor do shorter odds: in a sport of lopsided games they would take every place

    def tips(self, board: Board, changed: Set[int], record: Sequence[Bet]) -> list[Tip]:
        held = still_held(record, board)
        chosen = self.new_value(board, changed, held)
        held += chosen
        for events, places in days_to_fill(self, board, held, A_DAY):
            singles = self.singles(board, self.picks(events, without=self.value_only))
            chosen += choose((wager for wager in singles if wager.odds >= self.shortest), held, places)
        return [staked(wager) for wager in chosen]


@dataclass(frozen=True, kw_only=True)
class Backing(FixedOdds):
    """The strategy that backs one model's largest edges.

    The model chooses, but the learnt edge says what each bet is worth.
    """

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((BLEND, self.model)))

    def tips(self, board: Board, changed: Set[int], record: Sequence[Bet]) -> list[Tip]:
        held, tips = still_held(record, board), []
        for events, places in days_to_fill(self, board, held, A_DAY):
            singles = self.singles(board, self.picks(events))
            believed = {
                wager: chance
                for wager in singles
                if (chance := board.chance(self.model, wager.legs[0].event, wager.legs[0].pick))
            }
            ranked = sorted(believed, key=lambda wager: -round(believed[wager].edge(wager.odds), 9))
            for wager in choose(ranked, held, places):
                tips.append(staked(wager, ModelChance(self.model, believed[wager].chance)))
        return tips


def _side(wager: FixedOddsWager) -> tuple[object, ...]:
    leg = wager.legs[0]
    return leg.event, leg.pick.measure, leg.pick.selection


def backing(model: str, **settings: Any) -> Backing:
    return Backing(name=model, model=model, **settings)


def still_held(record: Sequence[Bet], board: Board) -> list[FixedOddsWager]:
    """Return the earlier tips that take a place today or on a day to come."""
    standing = (bet for bet in recent(record, board.now) if not (bet.outcome and bet.outcome.void))
    return [bet.wager for bet in standing if isinstance(bet.wager, FixedOddsWager)]


def days_to_fill(
    strategy: FixedOdds, board: Board, held: Sequence[FixedOddsWager], a_day: int
) -> list[tuple[list[Event], int]]:
    """Return the events and the places left of each day whose time has come, and whose forecasts are all in."""
    taken = Counter(wager.legs[0].day for wager in held if len(wager.legs) == 1)
    return [
        (day.events, a_day - taken[day.day])
        for day in strategy.pick_time.match_days(board)
        if taken[day.day] < a_day and day.picked_at <= board.now
        if not any(strategy.awaits_forecast(board, event.id) for event in day.events)
    ]


def choose(
    ranked: Iterable[FixedOddsWager], held: Sequence[FixedOddsWager], places: int | None = None
) -> list[FixedOddsWager]:
    """Return singles from the top, one on each measure of a match, until any places are filled."""
    taken = {(wager.legs[0].event, wager.legs[0].pick.measure) for wager in held if len(wager.legs) == 1}
    chosen = []
    for wager in ranked:
        (leg,) = wager.legs
        if (leg.event, leg.pick.measure) not in taken:
            taken.add((leg.event, leg.pick.measure))
            chosen.append(wager)
        if len(chosen) == places:
            break
    return chosen


def staked(wager: FixedOddsWager, *notes: Note) -> Tip:
    return Tip(wager, Staking().stake(wager, START), notes)
