import pytest

from betting.board import Board
from betting.markets import MarketCode
from betting.quotes import Prices
from betting.sports.afl import SCATTER
from models.lines import forecast_of
from tests.kit.builders import FRIDAY, books, event


@pytest.mark.parametrize(
    ("prices", "line", "margin", "market"),
    [
        ((1.05, 10.0), -54.5, 54.5, MarketCode.HANDICAP),
        ((1.6, 2.35), -10.5, 10.5, MarketCode.WINNER),
        ((1.3, 3.6), -30.5, 30.5, MarketCode.WINNER),
    ],
    ids=["a heavy favourite gives way to the line", "a longer price is kept", "so is a short one that is value"],
)
def test_the_afls_day_is_not_filled_with_short_prices(every_sport, prices, line, margin, market):
    game = event(Prices(books("winner", Bet365=prices) + books("handicap", line, Bet365=(1.9, 1.9))))
    board = Board(FRIDAY, {1: game}, {"blend": {1: forecast_of(margin, None, SCATTER)}})

    (tip,) = every_sport["afl"].strategy("daily").tips(board, [])

    assert tip.wager.legs[0].pick.market == market
