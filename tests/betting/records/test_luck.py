"""The luck test, proved on invented bettors whose skill is known."""

from itertools import product
from math import comb, prod
from random import Random

import pytest
from msgspec.structs import replace
from scipy.special import stdtrit

from betting.records import significance
from betting.records.luck import verdict
from betting.records.record import linked, record_of, t_quantile
from tests.kit.bettors import UNSKILLED, bet, singles, systems
from tests.kit.builders import leg


@pytest.mark.parametrize("kind", UNSKILLED)
def test_a_strategy_with_no_skill_is_called_skilled_at_most_one_time_in_twenty(kind):
    dice, trials = Random(kind), 400

    called = sum(verdict(UNSKILLED[kind](dice)).skilled for _ in range(trials))

    assert called <= 0.05 * trials


def test_the_best_of_twenty_with_no_skill_passes_alone_but_not_among_its_rivals():
    dice = Random(1)
    fields = [[singles(dice, 50) for _ in range(20)] for _ in range(40)]
    best = [min(field, key=lambda bets: verdict(bets).luck) for field in fields]

    assert sum(verdict(bets).skilled for bets in best) >= 10
    assert sum(verdict(bets, rivals=20).skilled for bets in best) <= 2


@pytest.mark.parametrize(
    "planted",
    [
        lambda dice: singles(dice, 200, foresight=0.03),
        lambda dice: singles(dice, 1500, secret=0.2),
        lambda dice: systems(dice, 150, secret=0.15),
    ],
    ids=["in the closing prices", "in the results alone", "in a pool"],
)
def test_a_planted_edge_is_found_among_twenty_rivals(planted):
    dice = Random(2)

    assert sum(verdict(planted(dice), rivals=20).skilled for _ in range(10)) >= 9


@pytest.mark.parametrize(("chance", "wins"), [(0.5, 56), (0.5, 66), (0.05, 9), (0.05, 14)])
def test_level_stakes_get_the_binomial_tail(chance, wins):
    odds = 0.95 / chance
    bets = [bet((leg(odds=odds, chance=chance, event=n), odds * (n < wins))) for n in range(100)]
    exact = sum(comb(100, won) * chance**won * (1 - chance) ** (100 - won) for won in range(wins, 101))

    assert significance.on_results(bets) == pytest.approx(exact, rel=0.1)


def test_doubles_that_share_their_legs_with_singles_get_the_tail_of_all_possible_results():
    legs = [leg(odds=1.8 + n / 10, chance=0.5 - n / 50, event=n) for n in range(12)]

    def bets(wins):
        ended = [(each, each.odds * won) for each, won in zip(legs, wins, strict=True)]
        return [bet(one) for one in ended] + [bet(*ended[n : n + 2]) for n in range(0, 12, 2)]

    def paid(wins):
        returns = [each.odds * won for each, won in zip(legs, wins, strict=True)]
        return sum(returns) + sum(a * b for a, b in zip(returns[::2], returns[1::2], strict=True))

    real = [1] * 8 + [0, 1, 0, 0]
    as_good = (wins for wins in product((0, 1), repeat=12) if paid(wins) >= paid(real))
    exact = sum(prod(x.fair if won else 1 - x.fair for x, won in zip(legs, wins, strict=True)) for wins in as_good)

    assert significance.on_results(bets(real)) == pytest.approx(exact, rel=0.4)
    assert significance.on_results(bets(real)) >= exact


def test_a_chain_of_doubles_too_long_to_enumerate_gets_the_same_verdict_each_time():
    ended = [(leg(event=n), 2.0 * (n % 8 > 0)) for n in range(80)]
    chain = [bet(*ended[n : n + 2]) for n in range(79)]

    assert verdict(chain).skilled
    assert verdict(chain) == verdict(chain)


@pytest.mark.parametrize(
    ("bettor", "words"),
    [
        ({"count": 49, "foresight": 0.2}, "too early to tell"),
        ({"price": 1.0}, "no better than luck so far"),
        ({}, "no better than luck, and expected to lose money"),
        ({"foresight": 0.025}, "better than luck explains, but still expected to lose money"),
        ({"foresight": 0.052}, "better than luck explains, but not shown to make money"),
        ({"foresight": 0.08}, "better than luck explains, and it beats the closing prices"),
        ({"secret": 0.4}, "better than luck explains, and in profit"),
        ({"price": 1.03}, "it beats the closing prices, by shopping around: its picks are no better than luck so far"),
    ],
)
def test_the_words_keep_skill_and_money_apart(bettor, words):
    assert verdict(singles(Random(3), **{"count": 500} | bettor)).words == words


def test_a_pool_system_that_picks_well_is_still_told_of_the_takeout():
    assert verdict(systems(Random(4), 150, secret=0.1)).words.endswith("but still expected to lose money")


def test_bets_at_the_closing_price_earn_no_credit_for_its_rounding():
    bets = [bet((leg(odds=1.9, event=n), 1.9 * (n % 2)), clv=-0.0499) for n in range(2000)]

    assert not verdict(bets).skilled


def test_a_run_in_which_every_bet_won_or_every_bet_lost_has_a_verdict():
    won, lost = ([bet((leg(event=n), returns)) for n in range(60)] for returns in (2.0, 0.0))

    assert verdict(won).luck < 1e-15
    assert verdict(lost).luck == pytest.approx(1)


def test_bets_whose_market_chance_is_unknown_prove_nothing():
    assert verdict([bet((replace(leg(event=n), fair=None), 2.0)) for n in range(60)]).luck is None


def test_two_lost_bets_leave_the_yield_in_doubt():
    assert str(record_of([bet((leg(event=n), 0.0)) for n in range(2)]).yield_) == "-100.0% ± 138.6%"


def test_repeating_the_same_bets_narrows_no_interval():
    bets = singles(Random(5), 200)
    once, thrice = record_of(bets), record_of(bets * 3)

    assert thrice.clv.margin == pytest.approx(once.clv.margin)
    assert thrice.yield_.margin == pytest.approx(once.yield_.margin, rel=0.1)


def test_the_intervals_hold_the_truth_nineteen_times_in_twenty_even_on_five_bets():
    dice = Random(6)
    records = [record_of(singles(dice, 5)) for _ in range(1000)]

    for figures in ([record.yield_ for record in records], [record.clv for record in records]):
        assert 930 <= sum(abs(figure.mean + 0.05) <= figure.margin for figure in figures) <= 985


def test_bets_are_linked_through_others():
    first, second, apart, bridge = linked([[1], [2], [3], [1, 2]])

    assert first == second == bridge != apart


def test_student_s_t_is_scipy_s():
    freedoms = [*range(1, 60), 1000, 10**6]

    assert list(map(t_quantile, freedoms)) == pytest.approx(stdtrit(freedoms, 0.975), rel=1e-5)
