"""What single rows can be expected to pay. It is quick enough for a million, and serves only to rank them."""

from itertools import combinations

import numpy as np

from betting.pools.payouts import Floats, Pool
from betting.pools.search import Rows

AT_A_TIME = 2048  # rows
LEAST_SHARE = 0.004  # in the lower tiers, where a smaller one changes little but would swamp the arithmetic


def row_values(pool: Pool, rows: Rows, system_size: int) -> Floats:
    """Return each row's expected payout.

    It is summed over the tiers and over the sets of legs that can fail, each of which is won by a typical other horse.
    """
    chance = pool.chance_table.clip(1e-4, 1 - 1e-4)
    logs = pool.chance_table * np.log(pool.share_table.clip(LEAST_SHARE))
    typical = np.exp((logs.sum(axis=1, keepdims=True) - logs) / (1 - chance)).clip(LEAST_SHARE, 1)
    tables = np.array([chance, pool.share_table, typical], np.float32)
    legs, values = np.arange(len(rows))[:, None], []
    for first in range(0, rows.shape[1], AT_A_TIME):
        chances, shares, others = (each[legs, rows[:, first : first + AT_A_TIME]] for each in tables)
        values.append(_values(pool, chances, shares, others, system_size))
    return np.concatenate(values)


def _values(pool: Pool, chance: Floats, share: Floats, other: Floats, system_size: int) -> Floats:
    stake, all_right = system_size * pool.rules.row, chance.prod(axis=0)
    value: Floats = all_right * pool.paid(0, pool.dividend(0, share.prod(axis=0), 1, stake))
    share = share.clip(LEAST_SHARE)
    against, other_against = 1 / share - 1, 1 / other - 1
    for wrong in range(1, len(pool.rules.tiers)):
        failed = np.array(list(combinations(range(len(chance)), wrong))).T  # the legs, by their place and the set
        happens = all_right * (1 / chance - 1)[failed].prod(axis=0)
        sums = [
            (against**power).sum(axis=0) + (other_against**power - against**power)[failed].sum(axis=0)
            for power in range(1, wrong + 1)
        ]
        backed = share.prod(axis=0) * (other / share)[failed].prod(axis=0) * _sum_of_products(sums)
        own = system_size ** (wrong / 4)  # about as many of our rows share the tier
        value += (happens * pool.paid(wrong, pool.dividend(wrong, backed, own, stake))).sum(axis=0)
    return value


def _sum_of_products(power_sums: list[Floats]) -> Floats:
    """Return the sum of the products of all sets of n numbers, from their first n power sums (Newton's identities)."""
    found = [np.ones_like(power_sums[0]), power_sums[0]]
    for size in range(2, len(power_sums) + 1):
        total = found[-1] * power_sums[0]
        for power in range(1, size):
            total += (-1) ** power * found[-1 - power] * power_sums[power]
        found.append(total / size)
    return found[-1].clip(0)
