"""A strategy in a backtest: the deciding function and the settlement of live tips, with its record in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime

from betting.bets.settlement import settle
from betting.bets.wagers import Bet
from betting.events.events import EventHistory
from betting.forecasts.board import Board
from betting.sport import Sport
from betting.tips.deciding import OpenTip, decide
from betting.tips.strategies import Strategy
from betting.tips.strategies.fixed_odds import FixedOdds
from betting.tips.timers import Timers
from research.walk_edge import WalkEdge


class Replay:
    def __init__(self, sport: Sport, strategy: Strategy, histories: Mapping[int, EventHistory], edge: WalkEdge) -> None:
        self._sport, self._strategy, self._histories, self._edge = sport, strategy, histories, edge
        self._bets: list[Bet] = []
        self._open: dict[int, OpenTip] = {}  # by their places among the bets
        self._unsettled: list[int] = []
        self.timers = Timers()

    def decide(self, board: Board, changed: Iterable[int]) -> None:
        """Settle what can be settled, and let the strategy decide on the changed events.

        As in the `publish` job, an event also counts as changed when its time has come.
        """
        self._unsettled = self._settle(self._unsettled, board.now)
        decided = self.timers.due(board).union(changed)
        decision = decide(self._strategy, board, decided, self._bets, self._open)
        if isinstance(self._strategy, FixedOdds):
            self._edge.note(board, sorted(decided), self._strategy)
        for place in decision.closed:
            del self._open[place]
        for place, availability in decision.repriced.items():
            self._open[place] = replace(self._open[place], availability=availability)
        for tip, availability in decision.published:
            place = len(self._bets)
            self._bets.append(Bet(place + 1, self._sport.full_name(self._strategy), board.now, tip.wager, tip.stake))
            self._open[place] = OpenTip(tip.wager, availability)
            self._unsettled.append(place)
        self.timers.restart(board, decided, [self._strategy])

    def finish(self, end: datetime) -> list[Bet]:
        """Return all the bets, each settled once more to take in later corrections."""
        self._settle(range(len(self._bets)), end)
        return self._bets

    def _settle(self, places: Iterable[int], now: datetime) -> list[int]:
        """Give the bets at these places the outcomes known by now, and return the places of those still open."""
        still_open = []
        for place in places:
            bet = self._bets[place]
            if now < bet.wager.start:
                still_open.append(place)
                continue
            events = {number: event for number in bet.wager.events if (event := self._histories[number].as_of(now))}
            if outcome := settle(bet.wager, events):
                self._bets[place] = replace(bet, outcome=outcome.for_bet_made(bet.placed_at))
            else:
                still_open.append(place)
        return still_open
