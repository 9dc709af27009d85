"""A system for each round, on race day."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta

from betting.bets.money import Money
from betting.bets.wagers import Bet, PoolSystem, Tip, Wager
from betting.forecasts.board import Board
from betting.pools.games import check_budget
from betting.pools.pickers import REDUCING, picker_named
from betting.pools.systems import jackpot_of, pool_of, saturdays, system
from betting.preferences import DEFAULT_BUDGET, Preferences
from betting.tips.availability import Availability
from betting.tips.strategies import Strategy, recent


@dataclass(frozen=True, kw_only=True)
class Systems(Strategy):
    """The strategy that tips one system for each pool round.

    Its record has every round of every game. A chat gets Saturday's alone, unless it has asked for the others.
    """

    name: str = "v75"
    lead: timedelta = timedelta(hours=3)  # the shares have settled by then, and there is time to hand a system in
    budget: Money = DEFAULT_BUDGET
    picker: str = "value"  # `likeliest` hits more often and returns less, as `tipster study v75` shows

    def __post_init__(self) -> None:
        check_budget(self.budget)
        picker_named(self.picker)

    def tips(self, board: Board, changed: Set[int], record: Sequence[Bet]) -> list[Tip]:
        standing = (bet for bet in recent(record, board.now) if not (bet.outcome and bet.outcome.void))
        played = {event for bet in standing for event in bet.wager.events}
        systems = [
            system(event, pool, self.budget, self.picker, board.now)
            for event in board.events.values()
            if event.id not in played and event.start - board.now <= self.lead
            if not self.awaits_forecast(board, event.id)
            if (pool := pool_of(event, board.forecast(self.model, event.id)))
        ]
        return [Tip(each, each.cost) for each in systems]

    def times(self, board: Board) -> Iterable[datetime]:
        return [event.start - self.lead for event in board.events.values()]

    def availability(self, wager: Wager, board: Board, was: Availability) -> Availability:
        """Return the system as still on offer, since a pool takes any system until it closes."""
        assert isinstance(wager, PoolSystem)
        return Availability(min(wager.start, board.events[wager.event].start), (wager,))

    def for_chat(self, offers: Sequence[Wager], preferences: Preferences, board: Callable[[], Board]) -> Wager | None:
        """Return the system for a chat, or None if the chat does not want this round.

        It is built anew for another budget or picker, or if a pick has been scratched.
        """
        (wager,), rounds = offers, board()
        assert isinstance(wager, PoolSystem)
        event = rounds.events.get(wager.event)
        if event is None or wager.game in preferences.muted:
            return None
        if not preferences.extra_rounds and event not in saturdays(rounds.events.values()):
            return None
        if preferences.jackpots_only and not jackpot_of(event):
            return None
        pool, picker = pool_of(event, rounds.forecast(self.model, event.id)), self.picker_for(preferences)
        is_usual = (preferences.budget, picker) == (self.budget, self.picker)
        if pool is None:
            return wager if is_usual else None
        all_run = all(leg.keys() >= set(ours.picks) for ours, leg in zip(wager.legs, pool.chances, strict=True))
        if all_run and is_usual:
            return wager
        return system(event, pool, preferences.budget, picker, rounds.now)

    def picker_for(self, preferences: Preferences) -> str:
        return REDUCING if preferences.reduced else self.picker
