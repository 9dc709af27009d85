"""`daily` for a sport of lopsided games, where the least bad price is nearly always a heavy favourite's."""

from dataclasses import dataclass

from betting.strategies import Board
from betting.strategies.fixed_odds import Daily
from betting.wagers import Wager


@dataclass(frozen=True, kw_only=True)
class DailyWithMinOdds(Daily):
    shortest: float = 1.5  # a shorter price is tipped for its value, and never to make up a day's number

    def singles(self, board: Board, model: str) -> list[Wager]:
        return [wager for wager in super().singles(board, model) if wager.value or wager.odds >= self.shortest]
