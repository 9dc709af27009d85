from datetime import timedelta

import pytest

from betting.board import Board
from betting.forecasts import Distribution, MatchForecast
from betting.preferences import Preferences
from betting.quotes import Prices
from betting.strategies.singles import Backing, Daily, Value
from betting.wagers import Bet
from tests.kit.builders import FRIDAY, KICK_OFF, books, event, leg, wager

EVEN = MatchForecast(0.5, 0.25, 0.25)
OTHERS = {"Average": (2.0, 3.8, 3.8), "bwin": (1.9, 3.4, 3.4)}


def board(*home_odds, start=KICK_OFF, **models):
    matches = {
        n: event(id=n, home=f"Team {n}", start=start, Bet365=(odds, 3.4, 3.4), **OTHERS)
        for n, odds in enumerate(home_odds, 1)
    }
    return Board(
        FRIDAY, matches, {name: dict.fromkeys(matches, said) for name, said in ({"blend": EVEN} | models).items()}
    )


def odds_of(tips):
    return [tip.wager.odds for tip in tips]


def published(tips):
    return [Bet(n, "football/daily", FRIDAY, tip.wager, tip.stake) for n, tip in enumerate(tips)]


def test_value_bets_only_where_the_edge_is_large_enough():
    assert odds_of(Value().tips(board(1.95, 2.01, 2.1), [])) == [2.1]


@pytest.mark.parametrize(("exchange", "tips"), [((2.0, 2.0), 1), ((2.2, 1.83), 0)])
def test_a_handicap_that_the_exchange_beats_is_no_value_whatever_the_forecast_says(exchange, tips):
    match = event(Prices(books("handicap", -0.5, Bet365=(2.1, 1.75), Betfair_Exchange=exchange)))
    forecast = MatchForecast(0.5, 0.25, 0.25, Distribution(-1, (0.25, 0.25, 0.5)))

    assert len(Value(markets=("handicap",)).tips(Board(FRIDAY, {1: match}, {"blend": {1: forecast}}), [])) == tips


def test_daily_fills_each_day_to_three_with_the_best_prices():
    tips = Daily().tips(board(1.91, 1.98, 2.1, 1.95, 1.93), [])

    assert [(tip.wager.odds, tip.wager.value) for tip in tips] == [(2.1, True), (1.98, False), (1.95, False)]
    assert [tip.stake for tip in tips] == [113_63, 10_00, 10_00]


def test_daily_takes_every_value_tip_however_many():
    assert len(Daily().tips(board(2.1, 2.1, 2.1, 2.1, 1.99), [])) == 4


def test_a_strategy_that_is_asked_again_adds_only_new_value():
    earlier = published(Daily().tips(board(1.98, 1.97, 1.96, 1.9, 1.9), []))

    assert odds_of(Daily().tips(board(2.2, 1.97, 1.96, 1.99, 2.1), earlier)) == [2.1]


def test_a_match_whose_tip_was_voided_by_a_move_can_be_tipped_again():
    (old,) = Value().tips(board(2.1), [])
    earlier = [Bet(1, "football/value", FRIDAY, old.wager, old.stake, void(old.wager, "moved"))]

    assert odds_of(Value().tips(board(2.1, start=KICK_OFF + timedelta(3)), earlier)) == [2.1]


def test_a_models_strategy_follows_the_model_but_tells_the_blends_expectation():
    strategy = Backing(name="form", summary="", model="form")

    (tip,) = strategy.tips(board(1.9, form=MatchForecast(0.3, 0.2, 0.5)), [])

    assert (tip.wager.legs[0].pick.selection, tip.note) == ("away", "form says 50.0%")
    assert (round(tip.wager.edge, 2), tip.stake) == (-0.15, 10_00)


def test_a_tip_moves_to_the_chats_bookmaker_but_value_must_still_be_value():
    matches, mine = board(2.1, 1.98), Preferences(bookmakers=("bwin",))
    value, filler = Daily().tips(matches, [])

    moved = Daily().tailor(filler.wager, matches, mine)

    assert (moved.bookmaker, moved.odds) == ("bwin", 1.9)
    assert Daily().tailor(value.wager, matches, mine) is None


def test_singles_on_one_question_clash_and_multiples_only_when_equal():
    home, treble = wager(), wager(leg(event=1), leg(event=2), leg(event=3))

    assert home.clashes(wager(selection="draw")) and home.clashes(wager(market="handicap", line=-0.5))
    assert not home.clashes(wager(market="total", selection="over", line=2.5))
    assert not home.clashes(treble) and not home.clashes(wager(event=2))
    assert treble.clashes(wager(leg(event=3, odds=3.0), leg(event=1), leg(event=2)))
