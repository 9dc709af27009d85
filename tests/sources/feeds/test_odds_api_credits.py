"""How The Odds API's credits are spent."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from sources.feeds.odds_api.budget import Credits
from tests.kit.builders import event, utc
from tests.kit.odds_api_month import APRIL, HOUR, MAY, Month

MINUTE = HOUR / 60
FIRST = APRIL + 67 * HOUR  # Friday's match


def friday(monthly, sharp=(), hours=2):
    """Four leagues, from some hours before their first start."""
    return Month(monthly, ["football"], FIRST - hours * HOUR, sharp=sharp)


def test_the_free_plan_lasts_the_month_is_used_and_serves_every_sport_near_its_starts():
    service = Month().run(MAY)
    weeks, sports = Counter(), Counter()
    for call in service.paid:
        weeks[(call.at - APRIL).days // 7] += call.cost
        sports[call.sport_key.split("_")[0]] += call.cost
    assert 470 <= service.used <= 500
    assert all(0.5 < weeks[week] / (500 * 7 / 30) < 1.5 for week in range(4))
    assert len(sports) == 3 and min(sports.values()) >= 50
    for game in (game for game in service.games if game.start < MAY and game.sport_key == "soccer_epl"):
        looks = [call.at for call in service.paid if call.sport_key == game.sport_key and call.at < game.start]
        assert game.start - max(looks) <= 12 * HOUR or game.start.weekday() == 4  # Friday has one match


def polls(month, since, key="soccer_epl"):
    """The calls for prices, each as its minutes from the first start and its cost."""
    calls = (call for call in month.service.paid if (call.sport_key, call.endpoint) == (key, "odds"))
    return [((call.at - FIRST) / MINUTE, call.cost) for call in calls if call.at >= since]


@pytest.mark.parametrize(("monthly", "minutes"), [(1_500, (12, 45)), (8_000, (3, 8)), (40_000, (3, 3))])
def test_a_larger_plan_polls_more_often_and_buys_only_footballs_result(monthly, minutes):
    month = friday(monthly)
    month.run(FIRST)
    times, costs = zip(*polls(month, FIRST - 1.5 * HOUR), strict=True)
    assert minutes[0] <= max(later - sooner for sooner, later in pairwise(times)) <= minutes[1]
    assert set(costs) == {1} and times[-1] >= -20  # a closing price


def test_a_large_plan_that_is_nearly_spent_lasts_to_the_end_of_the_month():
    month = Month(20_000, ["nba"], start=MAY - 30 * HOUR)
    month.service.spend(19_850)
    service = month.run(MAY)
    assert 19_950 < service.used < 20_000 and service.paid[-1].at > MAY - 3 * HOUR and not month.memo["trouble"]


@pytest.mark.parametrize(("monthly", "size", "called"), [(500, 0.05, True), (500, 0.01, False), (4_000, 0.05, True)])
def test_a_tip_that_waits_brings_one_call_as_soon_as_the_service_can_have_newer_prices(monthly, size, called):
    month, at = friday(monthly, sharp=["E0"], hours=12), FIRST - 500 * MINUTE
    month.news = [(at, month.matches[0], size)]
    month.run(at + 30 * MINUTE)
    assert polls(month, at) == [(-499.5, 1)] * called


def test_a_tip_that_goes_on_waiting_after_its_call_brings_no_more():
    month, at = friday(500, sharp=["E0"], hours=12), FIRST - 500 * MINUTE
    month.matches[0].quote = lambda now: None
    month.news = [(at, month.matches[0], 0.05)]
    month.run(at + 3 * HOUR)
    assert polls(month, at) == [(-499.5, 1)]


def test_on_the_free_plan_a_restless_league_gets_more_calls_but_leaves_the_others_theirs():
    def spent(sharp, swings=0):
        month = friday(500, sharp=sharp, hours=5)
        month.news = [(FIRST - 4 * HOUR + n * 4 * MINUTE, month.matches[1], 0.2 * (-1) ** n) for n in range(swings)]
        month.run(FIRST)
        return month.spent(lambda call: call.sport_key)

    usual, restless = spent([]), spent(["E0"], swings=55)
    assert usual["soccer_epl"] < restless["soccer_epl"] < 25
    assert restless["soccer_efl_champ"] >= usual["soccer_efl_champ"] - 1 > 0


def test_a_match_that_can_go_to_extra_time_costs_no_call_for_its_score():
    start = utc("2026-05-09T14:00")
    month = Month(sports=["football"], leagues=["E1"], start=start)
    month.bets = [replace(event(start=start), competition="E1")]
    paid = month.run(start + 30 * HOUR).paid
    assert paid and all(call.endpoint != "scores" for call in paid)


@pytest.mark.parametrize(("has_bet", "calls"), [(True, [("odds", -15), ("scores", 140)]), (False, [])])
def test_on_few_credits_only_a_match_with_a_bet_gets_a_closing_price_and_a_score(has_bet, calls):
    month, start = Month(100, ["football"]), APRIL + 88.5 * HOUR
    month.bets = [event(start=start)] * has_bet
    paid = month.run(start + 3 * HOUR).paid
    assert [(call.endpoint, (call.at - start) / HOUR * 60) for call in paid if call.at > start - HOUR / 2] == calls


def test_a_bet_that_never_gets_a_score_costs_three_calls():
    month = Month(500, ["football"], leagues=["E0"])
    month.bets = [event(start=APRIL + 67 * HOUR)]
    assert sum(call.endpoint == "scores" for call in month.run(APRIL + 200 * HOUR).paid) == 3


def test_a_sport_out_of_season_costs_nothing_and_is_listed_once_a_day():
    calls = Month(sports=["afl"], start=utc("2026-12-01T00:00")).run(utc("2026-12-08T00:00")).calls
    assert [call.endpoint for call in calls] == ["events"] * 7


def test_credits_that_someone_else_has_spent_end_all_paid_calls_until_the_first():
    month = Month(sports=["nba", "afl"], start=MAY - 100 * HOUR)
    service = month.run(MAY - 70 * HOUR)
    service.monthly, asked = service.used, len(service.calls)
    month.run(MAY - HOUR)
    assert sum(call.endpoint != "events" for call in service.calls[asked:]) <= 1
    assert "spent" in month.memo["trouble"]
    month.run(MAY + 48 * HOUR)
    assert service.used > 0 and month.memo["trouble"] == ""


def test_a_wrong_key_is_tried_once_a_day_by_all_sports_together_and_a_new_one_at_once():
    month = Month()
    month.service.key = "another"
    assert len(month.run(APRIL + 71 * HOUR).calls) == 3
    assert "TIPSTER_ODDS_API_KEY" in month.memo["trouble"]
    month.sources = [replace(source, key="another") for source in month.sources]
    assert month.run(month.clock() + HOUR).paid and month.memo["trouble"] == ""


def test_credits_spent_ahead_of_the_month_are_saved_up_again_but_some_are_always_allowed():
    now = APRIL.replace(day=10)
    on_time, ahead, far_ahead, none = (Credits(left, 500, now).allowance(now) for left in (350, 300, 100, 3))
    assert on_time > 1.5 * ahead > far_ahead > 1 > none
