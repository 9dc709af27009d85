from itertools import pairwise, product
from math import prod
from random import Random

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from betting.errors import UserError
from betting.pools.choices import (
    NO_CHOICES,
    ChoiceProblem,
    Choices,
    Horse,
    Impossible,
    KeyHorses,
    LeastDividend,
    RankCount,
    horses_in,
    ranks,
)
from betting.pools.facts import normalised
from betting.pools.games import rules_of
from betting.pools.merging import merged
from betting.pools.payouts import Pool, estimate
from betting.pools.reduction import reduced
from betting.pools.row_values import row_values
from betting.pools.search import Limit, Search, Sum, unpacked
from betting.pools.systems import system
from tests.kit.rounds import FALLING, SATURDAY, pool_round

V75, DICE = rules_of("V75", SATURDAY.date()), Random(0)
SHARES = [normalised({n: chance * DICE.lognormvariate(0, 0.2) for n, chance in FALLING.items()}) for _ in range(8)]
POOL = Pool(V75, [FALLING] * 7, SHARES[:7], V75.crowd.turnover)
NARROW = NO_CHOICES.lock(*(Horse(leg, number) for leg in range(1, 8) for number in (1, 3, 5)))  # an A, a B and a C


def rows_in(coupons):
    return [row for picks in coupons for row in product(*picks)]


def built(choices=NO_CHOICES, picker="rows", budget=124_00, **card):
    return system(pool_round(**card), POOL, budget, picker, SATURDAY, choices)


def payout(wager):
    return estimate(POOL, [coupon.picks for coupon in wager.coupons]).payout / wager.cost


def refusal(choices, rows=248):
    with pytest.raises(Impossible) as raised:
        reduced(POOL, rows, choices)
    return raised.value


@settings(max_examples=25)
@given(st.sets(st.tuples(*[st.integers(1, 3)] * 4), min_size=1))
def test_merging_keeps_each_row_exactly_once(rows):
    assert sorted(rows_in(merged(np.array(list(rows), np.uint8).T))) == sorted(rows)


def test_all_the_rows_of_a_coupon_merge_into_that_coupon():
    picks = (1, 15), (2,), (3, 4, 20)

    assert merged(np.array(rows_in([picks]), np.uint8).T) == [picks]


@given(st.integers(0, 99), st.integers(1, 90), st.integers(0, 4), st.integers(0, 4))
def test_the_search_finds_the_best_rows_that_meet_the_counts(seed, many, least, most):
    scores, frame = np.random.default_rng(seed).normal(size=(4, 4)), [[1, 2, 3]] * 4
    allowed = [row for row in product(*frame) if least <= row.count(1) <= most and 3 in row[:2]]
    best = sorted(allowed, key=lambda row: -scores[range(4), row].sum())[:many]

    found = Search(frame, [Sum([{1: 1}] * 4, least, most), Sum([{3: 1}, {3: 1}, {}, {}], 1, 4)]).best(scores, many)

    assert sorted(map(tuple, unpacked(found, 4).T.tolist())) == sorted(best)


@settings(max_examples=40)
@given(st.integers(0, 99), st.integers(1, 90), st.integers(0, 3), st.floats(-6, 6))
def test_the_search_finds_the_best_rows_within_a_limit(seed, many, least, most):
    (scores, weights), frame = np.random.default_rng(seed).normal(size=(2, 4, 4)), [[1, 2, 3]] * 4
    allowed = [row for row in product(*frame) if row.count(1) >= least and weights[range(4), row].sum() <= most]
    best = sorted((scores[range(4), row].sum() for row in allowed), reverse=True)[:many]

    found = Search(frame, [Sum([{1: 1}] * 4, least, 4)]).best_within(Limit(weights, most), scores, many + 3)

    rows = set(map(tuple, unpacked(found, 4).T.tolist()))
    assert rows <= set(allowed) and len(rows) == min(many + 3, len(allowed))
    assert sorted((scores[range(4), row].sum() for row in rows), reverse=True)[:many] == best


@pytest.mark.parametrize("game", ["V65", "V75", "V85"])
def test_a_rows_quick_value_is_near_its_sampled_one(game):
    rules = rules_of(game, SATURDAY.date())
    pool = Pool(rules, [FALLING] * rules.legs, SHARES[: rules.legs], rules.crowd.turnover)
    row = (1, 3, 2, 4, 1, 5, 2, 3)[: rules.legs]

    (quick,) = row_values(pool, np.array([row], np.uint8).T, system_size=1)

    assert quick == pytest.approx(estimate(pool, [[[number] for number in row]]).payout, rel=0.12)


def test_a_reduced_system_expects_more_than_one_coupon_and_keeps_most_of_its_chance():
    ours, plain = built(), built(picker="value")
    rows = rows_in(coupon.picks for coupon in ours.coupons)

    assert len(set(rows)) == len(rows) == ours.rows == 248 and ours.cost == 124_00 and len(ours.coupons) < 124
    assert payout(ours) > 1.05 * payout(plain) and ours.chance >= 2 / 3 * plain.chance
    assert ours.chance == pytest.approx(sum(prod(FALLING[number] for number in row) for row in rows))


@pytest.mark.parametrize("picker", ["rows", "value", "likeliest", "greedy-2"])
def test_locked_horses_are_all_played_and_an_excluded_one_is_not_even_a_reserve(picker):
    wager = built(NO_CHOICES.lock(*horses_in("1:1,8")).exclude(Horse(2, 1)), picker, budget=10_00)

    assert wager.legs[0].picks == (1, 8) and wager.cost <= 10_00
    assert not any(1 in coupon.picks[1] + coupon.reserves[1] for coupon in wager.coupons)


def test_a_budget_that_suffices_buys_exactly_the_rows_that_meet_the_conditions():
    keys = KeyHorses((Horse(1, 5), Horse(2, 5)))
    choices = NARROW.rank(Horse(7, 3), "A").require(RankCount("A", 3, 4)).require(keys).require(LeastDividend(9000_00))

    def is_wanted(row):
        top = POOL.dividend(0, prod(leg[n] for leg, n in zip(SHARES, row, strict=False)), 1, 5000 * V75.row)
        return 3 <= row.count(1) + (row[6] == 3) <= 4 and 5 in row[:2] and top >= 9000_00

    assert sorted(rows_in(reduced(POOL, 5000, choices))) == list(filter(is_wanted, product((1, 3, 5), repeat=7)))


def test_a_condition_reduces_the_system_whatever_the_picker():
    wager = built(NO_CHOICES.require(RankCount("A", 2, 2)), "likeliest", budget=20_00)

    assert {row.count(1) for row in rows_in(coupon.picks for coupon in wager.coupons)} == {2}


@pytest.mark.parametrize("least", [2_000_00, 20_000_00, 100_000_00, 1_000_000_00])
def test_a_least_dividend_gives_the_likeliest_rows_that_pay_it(least):
    five = NO_CHOICES.exclude(*(Horse(leg, number) for leg in range(1, 8) for number in (4, 6, 7)))
    every = np.array(list(product((1, 2, 3, 5, 8), repeat=7)))
    chance, backed = (table[range(7), every].prod(axis=1) for table in (POOL.chance_table, POOL.share_table))
    pays = POOL.dividend(0, backed, 1, 100 * V75.row) >= least

    rows = np.array(rows_in(reduced(POOL, 100, five.require(LeastDividend(least)), least_chance=1)))

    assert POOL.dividend(0, POOL.share_table[range(7), rows].prod(axis=1), 1, 100 * V75.row).min() >= least
    assert POOL.chance_table[range(7), rows].prod(axis=1).sum() == pytest.approx(np.sort(chance[pays])[-100:].sum())


def test_the_chance_falls_smoothly_as_the_least_dividend_doubles():
    chances = [built(NO_CHOICES.require(LeastDividend(10_000_00 * 2**n)), budget=50_00).chance for n in range(6)]

    assert all(0.4 < later / earlier < 0.75 for earlier, later in pairwise(chances))


def test_a_least_dividend_that_every_row_pays_changes_nothing():
    assert set(rows_in(reduced(POOL, 100, NO_CHOICES.require(LeastDividend(1))))) == set(
        rows_in(reduced(POOL, 100, NO_CHOICES))
    )


def test_a_least_dividend_is_met_however_far_from_the_best_rows_it_lies():
    assert len(rows_in(reduced(POOL, 10, NO_CHOICES.require(LeastDividend(20_000_000_00))))) == 10


@pytest.mark.parametrize(
    ("conditions", "at_fault"),
    [
        ((RankCount("A", 8), RankCount("B", 1)), 0),
        ((RankCount("A", 5), RankCount("B", 3), RankCount("C", 0, 2)), 1),
        ((LeastDividend(10**12), RankCount("A", 1)), 0),
        ((RankCount("B", 1), RankCount("A", 8), LeastDividend(10**12)), 1),
    ],
)
def test_conditions_that_leave_no_row_name_the_one_to_loosen(conditions, at_fault):
    error = refusal(Choices(conditions=conditions))

    assert (error.problem, error.condition) == (ChoiceProblem.LOOSEN, conditions[at_fault])


@pytest.mark.parametrize(
    ("choices", "problem"),
    [
        (Choices(locked=(Horse(8, 1),)), ChoiceProblem.NO_SUCH_LEG),
        (Choices(locked=(Horse(1, 9),)), ChoiceProblem.NOT_RUNNING),
        (Choices((Horse(1, 2),), (Horse(1, 2),)), ChoiceProblem.LOCKED_AND_EXCLUDED),
        (Choices(excluded=tuple(horses_in("3:1,2,3,4,5,6,7,8"))), ChoiceProblem.EMPTY_LEG),
    ],
)
def test_choices_that_cannot_be_had_give_their_cause(choices, problem):
    assert refusal(choices, rows=2).problem is problem


def test_words_that_name_no_horse_are_refused():
    with pytest.raises(UserError, match="like 1:7"):
        horses_in("seven")


def test_a_later_choice_replaces_an_earlier_one_and_all_can_be_stored():
    horse, keys = Horse(1, 7), KeyHorses((Horse(2, 2),))
    choices = NO_CHOICES.lock(horse).exclude(horse).rank(horse, "A").require(RankCount("A", 1)).require(keys)
    choices = choices.require(RankCount("A", 2))

    assert choices == Choices((), (horse,), ((horse, "A"),), (keys, RankCount("A", 2)))
    assert msgspec.json.decode(msgspec.json.encode(choices), type=Choices) == choices
    assert "".join(ranks([FALLING], choices)[0].values()) == "ABBCCDAD"
