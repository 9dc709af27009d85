"""Frames, conditions and multipliers, against a plain listing of every row."""

from collections import Counter
from itertools import product
from math import prod
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from betting.errors import UserError
from betting.pools.atg_file import betting_files
from betting.pools.choices import (
    NO_CHOICES,
    Horse,
    Impossible,
    KeyHorses,
    LeastDividend,
    MostDividend,
    Multiplier,
    RankCount,
    RowSum,
    ranks,
)
from betting.pools.conditions import steps
from betting.pools.facts import Finish, RoundResult, normalised
from betting.pools.games import rules_of
from betting.pools.payouts import Pool
from betting.pools.reduction import reduced
from betting.pools.settlement import settle
from betting.pools.systems import rows_by_horse
from tests.betting.pools.test_reduction import NARROW, POOL, built, rows_in
from tests.kit.rounds import SATURDAY, pool_round

ROWS, RANKS, SIZE = list(product((1, 3, 5), repeat=7)), ranks(POOL.chances), 3000


def dividend(row, size=SIZE):
    backed = prod(leg[number] for leg, number in zip(POOL.shares, row, strict=True))
    return POOL.dividend(0, np.array(backed), 1, size * POOL.rules.row)


DIVIDENDS = {row: dividend(row) for row in ROWS}


def meets(row, condition):
    if isinstance(condition, LeastDividend | MostDividend):
        return (DIVIDENDS[row] >= condition.amount) == isinstance(condition, LeastDividend)
    if isinstance(condition, RankCount):
        found = sum(RANKS[leg][number] == condition.rank for leg, number in enumerate(row))
    elif isinstance(condition, KeyHorses):
        found = sum(horse in condition.horses for horse in enumerate(row, 1))
    else:  # a horse's points are its number, as 1 is the likeliest
        found = sum(n if condition.of == "points" else round(100 * POOL.shares[leg][n]) for leg, n in enumerate(row))
    return condition.least <= found and (condition.most is None or found <= condition.most)


@pytest.mark.parametrize("seed", range(25))
def test_the_count_and_the_system_have_exactly_the_rows_that_meet_the_conditions(seed):
    dice = Random(seed)
    groups = (tuple(Horse(leg, dice.choice((1, 3, 5))) for leg in dice.sample(range(1, 8), 4)) for _ in range(2))
    every = [
        *(KeyHorses(horses, dice.randint(0, 2), dice.choice([2, 3, None])) for horses in groups),
        RankCount("A", dice.randint(0, 3), dice.choice([3, 5, None])),
        RowSum("points", dice.randint(7, 19), dice.randint(19, 30)),
        RowSum("shares", dice.randint(60, 130), dice.choice([170, None])),
        LeastDividend(dice.choice([5_000_00, 100_000_00])),
        MostDividend(dice.choice([150_000_00, 2_000_000_00])),
    ]
    choices = replace(NARROW, conditions=tuple(dice.sample(every, dice.randint(1, 6))))
    listed = [row for row in ROWS if all(meets(row, each) for each in choices.conditions)]

    assert steps(POOL, choices, SIZE) == (len(ROWS), len(listed), True)
    if listed:
        assert sorted(rows_in(reduced(POOL, SIZE, choices))) == listed


def test_a_frame_over_the_budget_is_reduced_to_it_whatever_the_picker():
    system = built(NARROW, "value", budget=500_00)

    rows = rows_in(coupon.picks for coupon in system.coupons)
    assert len(set(rows)) == 1000 and set(rows) < set(ROWS)
    assert rows_by_horse(system.coupons) == [Counter(leg) for leg in zip(*rows, strict=True)]


def test_a_multiplier_is_within_the_budget_in_the_file_and_in_the_payout():
    once, twice = built(picker="value", budget=62_00), built(replace(NO_CHOICES, multiplier=Multiplier(2)), "value")
    winners = tuple(Finish(picks[:1]) for picks in twice.coupons[0].picks)
    ended = pool_round(RoundResult(winners, {7: 1000_00}))

    assert (twice.rows, twice.cost) == (once.rows, 2 * once.cost) and twice.edge <= once.edge
    assert settle(twice, {1: ended}).returns * twice.cost == 2000_00
    assert b'betmultiplier="2"' in betting_files(twice, SATURDAY)[0].content
    with pytest.raises(UserError, match="is one of 1, 2, 5"):
        built(replace(NO_CHOICES, multiplier=Multiplier(3)))


def test_only_the_rows_below_a_dividend_are_multiplied():
    system = built(replace(NARROW, multiplier=Multiplier(5, 30_000_00)), budget=500_00)

    times = {row: coupon.multiplier for coupon in system.coupons for row in product(*coupon.picks)}
    assert all(each == (5 if dividend(row, 1000) < 30_000_00 else 1) for row, each in times.items())
    assert set(times.values()) == {1, 5} and 497_00 < system.cost == 50 * sum(times.values()) <= 500_00


def test_a_player_s_own_reserves_come_first():
    single = NO_CHOICES.lock(Horse(1, 1))

    assert built(single.with_reserves(1, [8]), "value").coupons[0].reserves[0] == (8, 2)
    with pytest.raises(Impossible, match="one too many"):
        built(single.with_reserves(1, [8, 7, 6]))


def test_a_dividend_with_very_many_states_is_counted_on_a_sample_and_still_met():
    dice, rules = Random(1), rules_of("V85", SATURDAY.date())
    legs = [normalised({n: 0.85**n * dice.uniform(0.95, 1.05) for n in range(1, 16)}) for _ in range(8)]
    pool = Pool(rules, legs, legs, rules.crowd.turnover)
    floor = int(pool.dividend(0, np.array(legs[0][7] ** 8), 1, 200 * rules.row))  # about half of the rows pay that
    choices = replace(NO_CHOICES, conditions=(RowSum("points", 45, 70), RowSum("shares", 40, 70), LeastDividend(floor)))

    def fits(rows):
        shares = pool.share_table[np.arange(8), rows]
        places, percents = rows.sum(axis=1), (100 * shares).round().sum(axis=1)
        pays = pool.dividend(0, shares.prod(axis=1), 1, 200 * rules.row)
        return (places >= 45) & (places <= 70) & (percents >= 40) & (percents <= 70) & (pays >= floor)

    counted, rows = steps(pool, choices, 200), rows_in(reduced(pool, 200, choices))

    share = fits(np.random.default_rng(1).integers(1, 16, (50_000, 8))).mean()
    assert not counted.is_exact and counted.allowed == pytest.approx(15**8 * share, rel=0.05)
    assert counted.allowed < 0.9 * steps(pool, choices.drop(LeastDividend(floor)), 200).allowed
    assert len(set(rows)) == 200 and fits(np.array(rows)).all()
