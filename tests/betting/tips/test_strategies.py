from datetime import timedelta

import pytest

from betting.bets.outcomes import Outcome, Void
from betting.bets.wagers import Bet
from betting.competitions.afl import SCATTER
from betting.forecasts.board import Board
from betting.forecasts.forecasts import Distribution, MatchForecast
from betting.preferences import Preferences
from betting.prices.markets import MarketCode
from betting.prices.quotes import Prices
from betting.tips.availability import Availability
from betting.tips.notes import ModelChance
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Backing, Daily, Value
from betting.tips.timers import Timers
from models.lines import forecast_of
from tests.kit.boards import EDITION, EVEN, HOUR, board_at, fixture, home_at, published, quoted, tipped
from tests.kit.builders import FRIDAY, KICK_OFF, books, event

SATURDAY_MORNING = KICK_OFF.replace(hour=9)
OTHERS = {"Average": (2.0, 3.8, 3.8), "bwin": (1.9, 3.4, 3.4), "Smarkets": (2.0, 4.0, 4.0)}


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


def test_value_bets_only_where_the_edge_is_large_enough():
    assert odds_of(tipped(Value(), board(1.95, 2.01, 2.1))) == [2.1]


@pytest.mark.parametrize(("exchange", "tips"), [((2.0, 2.0), 1), ((2.2, 1.83), 0)])
def test_a_handicap_that_the_exchange_beats_is_no_value_whatever_the_forecast_says(exchange, tips):
    match = event(Prices(books("handicap", -0.5, Bet365=(2.1, 1.75), Betfair_Exchange=exchange)))
    forecast = MatchForecast(0.5, 0.25, 0.25, Distribution(-1, (0.25, 0.25, 0.5)))

    assert len(tipped(Value(markets=("handicap",)), Board(FRIDAY, {1: match}, {"blend": {1: forecast}}))) == tips


def test_daily_fills_each_day_to_three_with_the_best_prices():
    tips = tipped(Daily(), board(1.91, 1.98, 2.1, 1.95, 1.93))

    assert [(tip.wager.odds, tip.wager.value) for tip in tips] == [(2.1, True), (1.98, False), (1.95, False)]
    assert [tip.stake for tip in tips] == [113_63, 10_00, 10_00]


def test_daily_takes_every_value_tip_however_many():
    assert len(tipped(Daily(), board(2.1, 2.1, 2.1, 2.1, 1.99))) == 4


def test_a_strategy_that_is_asked_again_adds_only_new_value():
    earlier = published(tipped(Daily(), board(2.1, 1.97, 1.96, 1.9, 1.9)))

    assert odds_of(tipped(Daily(), board(2.2, 1.97, 1.96, 1.99, 2.1), earlier)) == [2.1]


def test_a_match_whose_tip_was_voided_by_a_move_can_be_tipped_again():
    (old,) = tipped(Value(), board(2.1))
    earlier = [Bet(1, "football/value", FRIDAY, old.wager, old.stake, Outcome.voided(1, Void.MOVED))]

    assert odds_of(tipped(Value(), board(2.1, start=KICK_OFF + timedelta(3)), earlier)) == [2.1]


def test_a_models_strategy_follows_the_model_but_tells_the_blends_expectation():
    strategy = Backing(name="form", model="form")

    (tip,) = tipped(strategy, board(1.9, form=MatchForecast(0.3, 0.2, 0.5)))

    assert (tip.wager.legs[0].pick.selection, tip.notes) == ("away", (ModelChance("form", 0.5),))
    assert (round(tip.wager.edge, 2), tip.stake) == (-0.15, 10_00)


def for_chat(tip, matches, *bookmakers):
    offers = Daily().availability(tip.wager, matches, Availability(KICK_OFF)).offers
    return Daily().for_chat(offers, Preferences(bookmakers=bookmakers), lambda: matches)


def test_a_tip_moves_to_the_chats_bookmaker_but_value_must_still_be_value():
    matches = board(2.1, 1.98)
    value, filler = tipped(Daily(), matches)

    moved = for_chat(filler, matches, "bwin")

    assert (moved.bookmaker, moved.odds) == ("bwin", 1.9)
    assert for_chat(value, matches, "bwin") is None


def test_a_chat_gets_the_best_of_its_own_bookmakers():
    match = event(Coral=(1.85, 3.4, 3.4), Bet365=(2.0, 3.4, 3.4), bwin=(1.9, 3.4, 3.4))
    matches = Board(FRIDAY, {1: match}, {"blend": {1: EVEN}})
    (tip,) = tipped(Daily(), matches)

    assert [for_chat(tip, matches, *mine).bookmaker for mine in ((), ("Coral", "bwin"))] == ["Bet365", "bwin"]


@pytest.mark.parametrize(
    ("prices", "sharp", "line", "margin", "market"),
    [
        ((1.05, 10.0), (1.05, 10.0), -54.5, 54.5, MarketCode.HANDICAP),
        ((1.6, 2.35), (1.6, 2.5), -10.5, 10.5, MarketCode.WINNER),
        ((1.3, 3.6), (1.24, 4.5), -30.5, 30.5, MarketCode.WINNER),
    ],
    ids=["a heavy favourite gives way to the line", "a longer price is kept", "so is a short one that is value"],
)
def test_the_afls_day_is_not_filled_with_short_prices(every_sport, prices, sharp, line, margin, market):
    game = event(Prices(books("winner", Bet365=prices, Pinnacle=sharp) + books("handicap", line, Bet365=(1.9, 1.9))))
    games = Board(FRIDAY, {1: game}, {"blend": {1: forecast_of(margin, None, SCATTER)}})

    (tip,) = tipped(every_sport["afl"].strategy("daily"), games)

    assert tip.wager.legs[0].pick.market == market


@pytest.mark.parametrize(
    ("strategy", "odds", "days"),
    [(Value(), 2.1, 7), (Daily(), 2.1, 7), (Daily(), 1.9, 4), (Backing(name="blend"), 2.1, 4)],
    ids=["value", "daily's value", "daily's filler", "a model's pick"],
)
def test_value_looks_seven_days_ahead_and_others_four(strategy, odds, days):
    edge = FRIDAY + timedelta(days)
    within, beyond = (board(odds, start=start) for start in (edge, edge + timedelta(minutes=1)))

    assert (odds_of(tipped(strategy, within)), tipped(strategy, beyond)) == ([odds], [])
    timers = Timers()
    timers.restart(beyond, beyond.events.keys(), [strategy])
    assert timers.next_at == FRIDAY + timedelta(minutes=1)


@pytest.mark.parametrize(("prices", "side"), [((2.1, 3.4, 3.4), "home"), ((1.8, 3.4, 4.2), "away")])
def test_a_filler_never_keeps_a_later_value_tip_out_of_daily(prices, side):
    fillers = tipped(Daily(), board(1.96, 1.95, 1.94))

    (tip,) = tipped(
        Daily(), board_at(FRIDAY, fixture(quoted(Bet365=prices, Smarkets=(2.0, 4.0, 4.0)))), published(fillers)
    )

    assert [(each.wager.legs[0].pick.selection, each.wager.value) for each in fillers] == [("home", False)] * 3
    assert (tip.wager.legs[0].pick.selection, tip.wager.value) == (side, True)


def test_a_value_tip_that_stands_keeps_out_later_value_on_the_other_side():
    earlier = published(tipped(Daily(), board(2.1)))

    both = quoted(Bet365=(2.1, 3.4, 3.4), Coral=(1.8, 3.4, 4.4), Smarkets=(2.0, 4.0, 4.0))

    assert tipped(Value(), board_at(FRIDAY, fixture(both)), earlier) == []


def two_leagues(first, **options):
    """The other league is priced three hours after the first."""
    prices = {1: ("E0", 1.99), 2: ("E0", 1.92), 3: ("E0", 1.91), 4: ("D1", 1.98), 5: ("D1", 1.97), 6: ("D1", 1.9)}
    return [
        fixture(home_at(odds, at=FRIDAY + 3 * HOUR * (league != first), **options), id=number, league=league)
        for number, (league, odds) in prices.items()
    ]


@pytest.mark.parametrize("first", ["E0", "D1"])
def test_polled_prices_fill_the_day_at_one_time_from_all_leagues_whichever_came_first(first):
    instants = FRIDAY, FRIDAY + 3 * HOUR, SATURDAY_MORNING
    boards = [board_at(now, *two_leagues(first)) for now in instants]

    assert [odds_of(tipped(Daily(), each)) for each in boards] == [[], [], [1.99, 1.98, 1.97]]
    assert SATURDAY_MORNING in Daily().times(boards[0])


def test_an_edition_fills_the_day_at_once():
    assert odds_of(tipped(Daily(), board_at(FRIDAY, *two_leagues("E0", feed=EDITION)))) == [1.99, 1.92, 1.91]


def test_an_edition_waits_too_while_another_day_s_prices_are_polled():
    polled = fixture(home_at(1.9), id=99, start=KICK_OFF + timedelta(days=1))

    assert tipped(Daily(), board_at(FRIDAY, polled, *two_leagues("E0", feed=EDITION))) == []


def test_a_day_that_starts_early_is_filled_two_hours_before_its_first_match():
    start = SATURDAY_MORNING - HOUR
    boards = (board_at(start - hours * HOUR, fixture(home_at(1.9), start=start)) for hours in (2.1, 2))

    assert [odds_of(tipped(Daily(), each)) for each in boards] == [[], [1.9]]


@pytest.mark.parametrize(("always", "at_once"), [(False, [2.1]), (True, [])])
def test_value_waits_for_the_time_of_day_only_in_a_sport_that_says_so(always, at_once):
    strategy, match = Daily(pick_time=PickTime(always=always)), fixture(home_at(2.1))

    assert odds_of(tipped(strategy, board_at(FRIDAY, match))) == at_once
    assert odds_of(tipped(strategy, board_at(SATURDAY_MORNING, match))) == [2.1]


def test_a_day_is_not_filled_while_one_of_its_forecasts_is_awaited():
    saturday = [fixture(home_at(odds, feed=EDITION), id=number) for number, odds in ((1, 1.9), (2, 1.95))]
    sunday = fixture(home_at(1.85, feed=EDITION), id=3, start=KICK_OFF + timedelta(1))

    assert odds_of(tipped(Daily(), board_at(FRIDAY, *saturday, sunday, awaited={1}))) == [1.85]
    assert odds_of(tipped(Daily(), board_at(FRIDAY, *saturday, sunday))) == [1.95, 1.9, 1.85]


def test_a_value_tip_waits_for_its_own_forecast_and_no_other():
    matches = fixture(home_at(2.1)), fixture(home_at(2.2), id=2)

    assert odds_of(tipped(Daily(), board_at(FRIDAY, *matches, awaited={2}))) == [2.1]
