from math import isnan

import pytest

from betting.competitions.rules import MatchRules
from betting.events.facts import Score
from betting.prices.lines import Scatter
from betting.prices.quotes import Prices
from models.lines import forecast_of
from research.judges.matches import judge
from research.walk import Call
from tests.kit.builders import books, event

SCATTER = Scatter(12, 18)


def call(total):
    asked = event(Prices(books("handicap", -6, A=(1.9, 1.9)) + books("winner", A=(1.9, 1.9))))
    return Call(asked, forecast_of(4, total, SCATTER), event(Score(110, 100)))


@pytest.mark.parametrize(("sport", "measure", "losses"), [("nba", "RMSE", (36, 16)), ("afl", "MAE", (6, 4))])
def test_a_margin_is_scored_beside_the_line_and_a_total_with_no_line_alone(sport, measure, losses):
    (scored,) = judge(sport, MatchRules(scatter=SCATTER)).score(call(215))

    assert scored.losses[f"margin {measure}"] == pytest.approx(losses, abs=0.01)
    assert isnan(scored.losses[f"total {measure}"][1])
    assert scored.market_claims == [(pytest.approx(0.5), True), (pytest.approx(0.5), False)]


def test_a_forecast_with_no_total_leaves_that_column_empty():
    (row,) = judge("afl", MatchRules(scatter=SCATTER)).rows(call(None))

    assert row[1:5] == ["Ashwick", "Dunmere", "4.000", ""]
