"""A system for each round, on race day."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from betting.money import Money
from betting.pools.games import check_budget
from betting.pools.pickers import picker_named
from betting.pools.systems import picks_of, pool_of, saturdays, system
from betting.preferences import DEFAULT_BUDGET, Preferences
from betting.strategies import Board, Strategy, recent_wagers
from betting.wagers import Bet, Tip, Wager


@dataclass(frozen=True, kw_only=True)
class Systems(Strategy):
    """Its record has every round of every game. A chat gets Saturday's alone, unless it has asked for the others."""

    name: str = "v75"
    summary: str = "a system for Saturday's V75 or V85, for your budget"
    lead: timedelta = timedelta(hours=3)  # the shares have settled by then, and there is time to hand a system in
    budget: Money = DEFAULT_BUDGET
    picker: str = "value"  # `likeliest` hits more often and returns less, as `tipster study v75` shows

    def __post_init__(self) -> None:
        check_budget(self.budget)
        picker_named(self.picker)

    def tips(self, board: Board, earlier: Sequence[Bet]) -> list[Tip]:
        played = {wager.legs[0].event for wager in recent_wagers(earlier, board.now)}
        wagers = [
            system(event, pool, self.budget, self.picker, board.now)
            for event in board.events.values()
            if event.id not in played and event.start - board.now <= self.lead
            if (pool := pool_of(event, board.forecasts[self.model].get(event.id)))
        ]
        return [Tip(wager, wager.cost or 0) for wager in wagers]

    def tailor(self, wager: Wager, board: Board, preferences: Preferences) -> Wager | None:
        event = board.events[wager.legs[0].event]
        wanted = preferences.extra_rounds or event in saturdays(board.events.values())
        if not wanted or event.competition in preferences.muted:
            return None
        pool = pool_of(event, board.forecasts[self.model].get(event.id))
        if pool is None:
            return wager if preferences.budget == self.budget else None
        all_run = all(leg.keys() >= set(picks_of(ours)) for ours, leg in zip(wager.legs, pool.chances, strict=True))
        if all_run and preferences.budget == self.budget:
            return wager
        return system(event, pool, preferences.budget, self.picker, board.now)
