"""What a walk tells a model and when, and what it bets at."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from betting.events.facts import Score
from betting.forecasts.forecasts import MatchForecast
from betting.prices.quotes import Closing, Prices
from betting.tips.strategies.singles import Daily, Value
from research.walk import walk
from tests.kit.boards import HOUR, fixture, home_at
from tests.kit.builders import KICK_OFF, books
from tests.kit.matches import history

EARLY, LATE = Prices(books(Bet365=(2.2, 3.4, 3.2))), Prices(books(Bet365=(2.0, 3.4, 3.6)))
CLOSING, WON = Closing(books(Bet365=(1.9, 3.5, 4.0))), Score(1, 0)
WEEK, ALWAYS = timedelta(7), (date.min, date.max)


class Spy:
    def __init__(self):
        self.learnt, self.asked = [], []

    def update(self, results, now):
        self.learnt += results

    def forecast(self, events, now):
        self.asked += [(event, now, [result.id for result in self.learnt]) for event in events]
        return {event.id: MatchForecast(0.5, 0.25, 0.25) for event in events}


class Homebody(Spy):
    def learns_from(self, competitions):
        return competitions


@pytest.fixture
def walked(every_sport):
    def run(histories, strategy=None, model=None, period=ALWAYS, leagues=()):
        spy = model or Spy()
        sport = replace(
            every_sport["football"], models={"form": lambda: spy}, blend=lambda form, event, with_lines: form
        )
        return walk(sport, histories, period, "blend", strategy, leagues), spy

    return run


def test_a_match_is_forecast_once_as_of_its_first_price_from_the_results_known_by_then(walked):
    day_before = history(2, KICK_OFF - timedelta(1), (WON, 16))
    match = history(3, KICK_OFF, (EARLY, -22), (LATE, -2), (CLOSING, 0), (WON, 16))

    result, spy = walked([history(1, KICK_OFF - WEEK, (WON, 16)), day_before, match], period=(KICK_OFF.date(),) * 2)

    ((event, now, learnt),) = spy.asked
    assert (now, learnt, result.history) == (KICK_OFF - timedelta(hours=22), [1], 1)
    assert tuple(quote.book for quote in event.quotes) == EARLY.books
    assert (event.get(Closing), event.score) == (None, None)
    assert result.calls[0].ended.score == WON


def test_a_match_with_no_price_is_forecast_that_morning(walked):
    result, spy = walked([history(1, KICK_OFF, (WON, 16))], Daily())

    assert [now for _, now, _ in spy.asked] == [KICK_OFF.replace(hour=7)]
    assert (result.unpriced, result.bets) == (1, [])


def test_a_bet_is_struck_at_the_price_of_its_instant_and_settled_on_the_last_word(walked):
    match = history(1, KICK_OFF, (EARLY, -22), (LATE, -2), (CLOSING, 0), (Score(0, 1), 16), (WON, 400))

    result, _ = walked([match, history(2, KICK_OFF + WEEK)], Daily())

    (bet,) = result.bets
    assert (bet.placed_at, bet.wager.odds) == (KICK_OFF - timedelta(hours=22), 2.2)
    assert bet.profit > 0 and bet.outcome.clv > 0


def test_an_early_price_is_not_bet_with_results_that_came_after_it(walked):
    between = history(1, KICK_OFF - timedelta(6), (WON, 16))
    match = history(2, KICK_OFF, (LATE, -160), (WON, 16))  # no value, so it waits until four days before
    priced_since = history(3, KICK_OFF, (LATE, -100), home="Eastmoor")

    result, spy = walked([between, match, priced_since], Daily(), period=(KICK_OFF.date(),) * 2)

    assert [bet.placed_at for bet in result.bets] == [KICK_OFF - timedelta(4)] * 2
    assert [(event.id, learnt) for event, _, learnt in spy.asked] == [(2, []), (3, [1])]


def polled(*prices, **options):
    """The home side's odds, each from so many hours before the start."""
    return fixture(*(home_at(odds, at=KICK_OFF - hours * HOUR) for odds, hours in prices), **options)


def struck(result):
    return [(bet.wager.odds, (KICK_OFF - bet.placed_at) / HOUR) for bet in result.bets]


def test_each_change_of_a_polled_price_is_replayed_and_value_is_bet_once_when_it_first_comes(walked):
    match = polled((1.9, 20), (1.95, 15), (2.1, 10), (1.9, 9), (2.2, 3))

    result, spy = walked([match], Value())

    assert [(KICK_OFF - now) / HOUR for _, now, _ in spy.asked] == [20, 15, 10, 9, 3]
    assert struck(result) == [(2.1, 10)]


def test_a_filler_is_bet_at_the_polled_price_that_stood_at_the_time_for_picks(walked):
    result, _ = walked([polled((1.98, 20), (1.9, 8), (1.95, 2))], Daily())

    assert struck(result) == [(1.9, 5)]


def test_closing_prices_stand_in_for_a_history_with_no_others_but_not_for_one_gap(walked):
    only_closing = history(1, KICK_OFF, (CLOSING, 0), (WON, 16))

    alone, _ = walked([only_closing], Daily())
    among, _ = walked([only_closing, history(2, KICK_OFF + timedelta(1), (EARLY, -22), home="Eastmoor")], Daily())

    assert (alone.at_closing, [bet.placed_at for bet in alone.bets]) == (1, [KICK_OFF - timedelta(seconds=1)])
    assert (among.at_closing, [bet.wager.legs[0].event for bet in among.bets]) == (0, [2])


def test_a_bet_at_the_closing_price_has_a_result_but_no_clv(walked):
    result, _ = walked([history(1, KICK_OFF, (CLOSING, 0), (WON, 16))], Daily())

    assert [(bet.profit != 0, bet.outcome.clv) for bet in result.bets] == [(True, None)]


def test_a_live_feeds_score_teaches_nothing_until_the_record_confirms_it(walked):
    first = history(1, KICK_OFF, (Score(1, 0, provisional=True), 2), (WON, 72))

    _, spy = walked([first, history(2, KICK_OFF + timedelta(1)), history(3, KICK_OFF + WEEK)])

    assert [learnt for *_, learnt in spy.asked] == [[], [], [1]]


@pytest.mark.parametrize(("model", "lessons"), [(Spy, [1, 2]), (Homebody, [1])])
def test_other_leagues_are_learnt_unless_the_model_says_that_they_cannot_matter(walked, model, lessons):
    past = [history(n, KICK_OFF - WEEK, (WON, 16), league=league) for n, league in ((1, "E0"), (2, "D1"))]

    result, spy = walked([*past, history(3, KICK_OFF)], model=model(), leagues=["E0"])

    assert [event.id for event in spy.learnt] == lessons
    assert [call.ended.id for call in result.calls] == [1, 3]
