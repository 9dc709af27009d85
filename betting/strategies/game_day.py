"""Strategies that wait for the day of the games. An earlier line is thin, and knows nothing of who will play."""

from dataclasses import replace
from datetime import time, timedelta

from betting.markets import MarketCode
from betting.sports.nba import in_new_york
from betting.strategies import Board
from betting.strategies.fixed_odds import Backing, Daily, FixedOdds, Value, backing
from betting.wagers import Wager

MARKETS = MarketCode.HANDICAP, MarketCode.TOTAL  # the best-priced moneyline would nearly always be a heavy favourite's
NOON = time(12)  # in New York, which is early evening in Europe
NOTICE = timedelta(hours=2)  # before a day's first game, if that is earlier


class GameDay(FixedOdds):
    def singles(self, board: Board, model: str) -> list[Wager]:
        days = {e.day for e in board.events.values() if board.now >= min(in_new_york(e.day, NOON), e.start - NOTICE)}
        due = {number: event for number, event in board.events.items() if event.day in days}
        return super().singles(replace(board, events=due), model)


class GameDayDaily(Daily, GameDay):
    pass


class GameDayValue(Value, GameDay):
    pass


class GameDayBacking(Backing, GameDay):
    pass


def on_game_day(model: str) -> GameDayBacking:
    return replace(GameDayBacking(**vars(backing(model, MARKETS))), lead=NOTICE)
