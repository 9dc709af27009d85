"""What a system can be expected to pay, given our chances and where the other players' money lies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from betting.money import Money
from betting.pools.facts import Chances
from betting.pools.games import PAYBACK, Rules

Picks = Sequence[Sequence[int]]  # start numbers, leg by leg
Floats = NDArray[np.floating]

DRAWS = 6000
INSIDE = 0.85  # how often a drawn winner is on the coupon: the outcomes that pay are too rare to be met by luck


@dataclass(frozen=True, slots=True)
class Pool:
    rules: Rules
    chances: Sequence[Chances]
    shares: Sequence[Chances]
    turnover: Money  # as expected at the close
    jackpot: Money = 0

    def prizes(self, right: int, stake: Money) -> float:
        """The money that one tier shares out."""
        part = self.rules.tiers[right]
        of_jackpot = part if self.rules.spreads_jackpot else right == self.rules.legs
        return PAYBACK * (self.turnover + stake) * part + self.jackpot * of_jackpot


def expected_payout(pool: Pool, picks: Picks) -> float:
    """In hundredths, over all tiers, by seeded importance sampling.

    The other players' rows are taken to follow the shares, leg by leg, and the system's own rows dilute its dividends.
    """
    random, weight = np.random.default_rng(0), np.ones(DRAWS)
    ours, theirs = [], []
    for chances, shares, picked in zip(pool.chances, pool.shares, picks, strict=True):
        chance, share = np.array(list(chances.values())), np.array([shares[number] for number in chances])
        on_coupon = np.isin(list(chances), picked)
        worth = chance / np.sqrt(share)  # outsiders win seldom and pay much
        drawn = (1 - INSIDE) * worth / worth.sum() + INSIDE * worth * on_coupon / worth[on_coupon].sum()
        winner = np.searchsorted(drawn.cumsum(), (random.permutation(DRAWS) + 0.5) / DRAWS)
        weight *= (chance / drawn)[winner]
        ours.append((on_coupon[winner] * 1.0, len(picked) - on_coupon[winner] * 1.0))
        theirs.append((share[winner], 1 - share[winner]))
    own, others = _by_legs_right(ours), _by_legs_right(theirs) * pool.turnover / pool.rules.row
    stake, paid = round(own[:, 0].sum()) * pool.rules.row, np.zeros(DRAWS)
    for right in pool.rules.tiers:
        dividend = pool.prizes(right, stake) / np.maximum(own[right] + others[right], 1) // 100 * 100
        paid += own[right] * dividend * (dividend >= pool.rules.least)
    return float(np.mean(weight * paid))


def _by_legs_right(legs: Sequence[tuple[Floats, Floats]]) -> Floats:
    """From each leg's right and wrong picks in each draw, the rows that have 0, 1, 2... legs right."""
    rows = np.zeros((len(legs) + 1, DRAWS))
    rows[0] = 1
    for right, wrong in legs:
        rows[1:] = rows[1:] * wrong + rows[:-1] * right
        rows[0] *= wrong
    return rows
