"""Football's totals and Asian handicaps: pricing, tipping, settling and their value at the close."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.bets.settlement import closing_value, settle
from betting.bets.wagers import Bet
from betting.events.facts import Score
from betting.forecasts.board import Board
from betting.forecasts.forecasts import Distribution, MatchForecast
from betting.prices.markets import Pick
from betting.prices.quotes import Prices
from betting.tips.strategies.singles import Daily, Value
from models.football.scores import forecast_of, score_matrices
from tests.kit.builders import FRIDAY, books, event, leg, wager

MARKETS = "1x2", "total", "handicap"
FORECAST = forecast_of(score_matrices(np.array([[1.9, 0.9]]))[0])
HALF_BACK, HALF_WON = Fraction(1, 2), Fraction(29, 20)  # at 1.90


def fair(market, line, selections):
    odds = tuple(1 / FORECAST.prospect(Pick(market, selection, line)).chance for selection in selections.split())
    return books(market, line, Average=odds)


SHARP = books(Smarkets=fair("1x2", None, "home draw away")[0].odds)
SHARP += books("total", 2.5, Smarkets=fair("total", 2.5, "over under")[0].odds)
for line in (-0.5, -0.75):
    SHARP += books("handicap", line, Smarkets=fair("handicap", line, "home away")[0].odds)


def tips(strategy, *quoted, earlier=()):
    board = Board(FRIDAY, {1: event(Prices(sum(quoted, SHARP)))}, {"blend": {1: FORECAST}})
    return strategy.tips(board, {1}, earlier)


def picks(tipped):
    return {tip.wager.legs[0].pick for tip in tipped}


@pytest.mark.parametrize(
    ("market", "selection", "line", "score", "pays"),
    [
        ("handicap", "home", 0, (1, 1), 1),
        ("handicap", "home", -0.25, (1, 1), HALF_BACK),
        ("handicap", "away", -0.25, (1, 1), HALF_WON),
        ("handicap", "home", -0.5, (1, 1), 0),
        ("handicap", "home", -0.75, (2, 1), HALF_WON),
        ("handicap", "away", -0.75, (2, 1), HALF_BACK),
        ("handicap", "home", -1, (2, 1), 1),
        ("handicap", "home", -1.25, (3, 1), Fraction(19, 10)),
        ("handicap", "home", 1.25, (0, 1), HALF_WON),
        ("handicap", "away", 1.75, (0, 2), HALF_WON),
        ("total", "over", 2.5, (2, 1), Fraction(19, 10)),
        ("total", "under", 2.5, (2, 1), 0),
        ("total", "over", 3, (2, 1), 1),
        ("total", "over", 2.25, (1, 1), HALF_BACK),
        ("total", "under", 2.75, (2, 1), HALF_BACK),
    ],
)
def test_lines_pay_as_bookmakers_pay_them(market, selection, line, score, pays):
    outcome = settle(wager(market=market, selection=selection, line=line, odds=1.9), {1: event(Score(*score))})

    assert outcome.returns == pays


@given(
    st.sampled_from([("handicap", "home"), ("handicap", "away"), ("total", "over"), ("total", "under")]),
    st.integers(-28, 28),
    st.integers(-4, 2),
    st.lists(st.integers(1, 9), min_size=1, max_size=7),
)
def test_a_picks_edge_is_what_settlement_pays_on_average(side, quarters, lowest, weights):
    pick, figures = Pick(*side, quarters / 4), Distribution(lowest, tuple(w / sum(weights) for w in weights))
    paid = sum(p * pick.returns(Fraction(2), figure, 0) for figure, p in enumerate(figures.chances, lowest))

    assert MatchForecast(0, 0, 0, figures, figures).prospect(pick).edge(2) == pytest.approx(paid - 1)


@pytest.mark.parametrize(("result", "handicap", "best"), [(1.8, 1.75, "1x2"), (1.75, 1.8, "handicap")])
def test_the_same_bet_in_two_forms_is_tipped_once_at_the_better_price(result, handicap, best):
    quoted = books(Bet365=(result, 3.9, 4.4)), books("handicap", -0.5, Bet365=(handicap, 2.1))

    (tip,) = tips(Value(markets=MARKETS), *quoted)

    assert (tip.wager.legs[0].pick.market, tip.wager.odds) == (best, 1.8)


def test_a_later_handicap_does_not_repeat_an_earlier_value_tip_but_a_total_may_join_it():
    quoted = books("handicap", -0.75, Bet365=(2.0, 1.85)), books("total", 2.5, Bet365=(1.95, 1.9))
    held = Bet(1, "football/value", FRIDAY, wager(selection="home", odds=2.2), 100)

    assert len(tips(Value(markets=MARKETS), *quoted)) == 2
    assert picks(tips(Value(markets=MARKETS), *quoted, earlier=[held])) == {Pick("total", "over", 2.5)}


def test_daily_takes_a_value_only_market_for_its_value_and_never_to_fill_the_day():
    daily, poor = Daily(markets=MARKETS, value_only=("handicap",)), books(Bet365=(1.5, 4.0, 5.0))
    thin, good = (books("handicap", -0.5, Bet365=odds) for odds in ((1.64, 2.4), (1.8, 2.1)))

    assert picks(tips(replace(daily, value_only=()), poor, thin)) == {Pick("handicap", "home", -0.5)}
    assert picks(tips(daily, poor, thin)) == {Pick("1x2", "draw")}
    assert picks(tips(daily, poor, good)) == {Pick("handicap", "home", -0.5)}


@pytest.mark.parametrize(
    ("market", "selection", "line"),
    [("handicap", "home", -0.25), ("handicap", "away", -0.75), ("handicap", "home", -1.5), ("total", "under", 2.5)],
)
def test_a_bet_whose_line_has_moved_is_valued_at_what_the_close_implies_for_its_own_line(market, selection, line):
    closing = fair("1x2", None, "home draw away") + fair("handicap", -1, "home away") + fair("total", 3, "over under")
    taken = leg(selection, odds=2.0, market=market, line=line)

    value = closing_value(taken, closing)

    assert value == pytest.approx(2.0 * FORECAST.prospect(taken.pick).chance - 1, abs=0.02)


def test_a_line_that_stood_is_valued_at_its_own_closing_price():
    closed = books("handicap", -1, Average=(1.9, 1.9))

    assert closing_value(leg(odds=2.1, market="handicap", line=-1), closed) == pytest.approx(0.05)


@pytest.mark.parametrize(("market", "selection"), [("handicap", "home"), ("total", "over")])
def test_a_market_with_no_closing_price_has_no_closing_value(market, selection):
    closed = books(Average=(2.0, 3.4, 3.8))

    assert closing_value(leg(selection, market=market, line=1.5), closed) is None
