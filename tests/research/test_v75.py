from datetime import timedelta
from functools import cache
from math import log

import pytest

from betting.errors import UserError
from betting.events.events import EventHistory, FactVersion
from betting.pools.facts import Finish, RoundResult, Shares
from betting.pools.pickers import ranked
from models.trotting.learner import by_number
from research.judges.trotting import JUDGE
from research.studies.v75 import races, systems
from research.studies.v75.material import material_of
from research.walk import Call
from sources.simulated.trotting import round_on
from tests.kit.rounds import FALLING, SATURDAY, answer, forecast, parsed, pool_round


@cache
def histories():
    days = (SATURDAY - timedelta(back) for back in range(22))
    reports = parsed(*(answer(start=day) for day in days if round_on(day.date()))).reports
    return [
        EventHistory(number, report.competition, "", "", [FactVersion.of(*dated) for dated in report.facts], report.key)
        for number, report in enumerate(reports)
    ]


@cache
def material():
    return material_of(histories())


def hindsight(halving=0.5):
    """Chances in the order in which the test races ended, or the reverse."""

    def chances(past):
        places = {run.number: run.place for run in past.finish.runs}
        return by_number(past.race, [halving ** places[runner.number] for runner in past.race.runners])

    return {case.past.race.id: chances(case.past) for case in material().test}


def test_the_judge_scores_races_with_one_winner_beside_the_shares():
    result = RoundResult((Finish((2,)), *[Finish((1, 2))] * 3, *[Finish(())] * 3), {})
    call = Call(pool_round(Shares((dict.fromkeys(FALLING, 1250),) * 7)), forecast(), pool_round(result))

    (scored,) = JUDGE.score(call)

    assert scored.losses["log loss"] == pytest.approx((-log(FALLING[2]), log(8)))


def test_the_forecasts_file_leaves_out_a_horse_that_was_scratched_later():
    rows = JUDGE.rows(Call(pool_round(), forecast(), pool_round(scratched=(1,))))

    first = {number: float(chance) for race, number, chance in rows if race == "race 0"}

    assert ranked(first) == list(range(2, 9)) and sum(first.values()) == pytest.approx(1, abs=1e-5)


def test_the_study_tests_only_on_days_after_all_that_it_trains_on():
    assert max(case.past.day for case in material().training) < min(case.past.day for case in material().test)
    with pytest.raises(UserError, match="tipster import atg"):
        material_of(histories()[:3])


def test_the_true_order_is_right_in_every_place_and_its_reverse_finds_no_winner():
    right, wrong = (races.placings(material().test, hindsight(halving)) for halving in (0.5, 2))

    assert (races.accuracy(right, 3), races.top(right, 1), races.distance(right, 5)) == (1, 1, 0)
    assert races.top(wrong, 5) == 0 and races.distance(wrong, 1) >= 6


def test_reduced_systems_are_played_and_settled_on_the_real_rounds():
    bets = systems.play(material().rounds, hindsight(), "rows", 12)

    assert all(len(bet.wager.coupons) > 1 and bet.outcome.dividends for bet in bets) and bets


def test_real_rounds_are_those_of_the_test_races_and_are_paid_their_dividends():
    bets = systems.play(material().rounds, hindsight(), "greedy", 1)

    assert sum(len(bet.wager.legs) for bet in bets) == len(material().test)
    assert all(bet.profit > 0 for bet in bets)
    assert systems.legs_right(material().test[:7], hindsight(2), "likeliest", 124) == 0
