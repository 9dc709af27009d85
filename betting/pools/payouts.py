"""What a system can be expected to pay, given our chances and where the other players' money lies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from betting.bets.money import Money
from betting.pools.facts import Chances
from betting.pools.games import PAYBACK, Rules

Picks = Sequence[Sequence[int]]  # one coupon's start numbers, leg by leg
Floats = NDArray[np.floating]

DRAWS = 6000
INSIDE = 0.85  # how often a drawn winner is on the coupon: the outcomes that pay are too rare to be met by luck
NEIGHBOURS = 200  # coupons that stand for all the others, whose rows share a tier with the drawn coupon's
LIKELY = 0.1, 0.9
# By legs wrong, from real rounds: a dividend against the one that the shares imply, and the scatter of its logarithm.
BIAS, SCATTER = (1.06, 1.05, 1.02, 1.02), (0.41, 0.23, 0.15, 0.15)


@dataclass(frozen=True)
class Pool:
    rules: Rules
    chances: Sequence[Chances]
    shares: Sequence[Chances]
    turnover: Money  # as expected at the close
    jackpot: Money = 0

    @cached_property
    def share_table(self) -> Floats:
        return table(self.shares)

    @cached_property
    def chance_table(self) -> Floats:
        return table(self.chances)

    def chance_of(self, coupon: Picks) -> float:
        """Return our chance that one of the coupon's rows is all right."""
        return prod(sum(map(leg.__getitem__, picks)) for leg, picks in zip(self.chances, coupon, strict=True))

    def dividend(self, wrong: int, backed: Floats, own: Floats | float, stake: Money) -> Floats:
        """Return the dividend for one row with so many legs wrong.

        `backed` is the chance of that for a row drawn by the shares.
        """
        rules, top_only = self.rules, self.rules.crowd.top_only[self.jackpot > 0]
        part = rules.tiers[rules.legs - wrong]
        # A stake on the top tier alone all goes there, and buys a larger part of it.
        turnover = self.turnover * (1 - top_only + (0 if wrong else top_only / part))
        jackpot = self.jackpot * (part if rules.spreads_jackpot else not wrong)
        return (PAYBACK * part * (turnover + stake) + jackpot) / (backed * (turnover / rules.row / BIAS[wrong]) + own)

    def most_backed(self, top_dividend: Money, stake: Money) -> float:
        """Return the `backed` at which a row's top dividend is this.

        It is not positive if even a lone winner gets less.
        """
        alone, if_all_back_it = self.dividend(0, np.array([0.0, 1.0]), np.array([1.0, 0.0]), stake)
        return float(if_all_back_it * (1 / top_dividend - 1 / alone))

    def paid(self, wrong: int, dividend: Floats) -> Floats:
        """Return what an estimated dividend pays on average.

        The real one scatters, is rounded down to kronor, and is not paid if it is too small.
        """
        spread = SCATTER[wrong]
        deviations = np.log(dividend / self.rules.least) / spread + spread / 2
        large_enough = (1 + np.tanh(0.85 * deviations)) / 2  # nearly the normal distribution
        return np.asarray(np.maximum(dividend - 50, 0) * large_enough)


@dataclass(frozen=True, slots=True)
class Estimate:
    payout: float  # in hundredths, over all tiers
    top_dividend: tuple[Money, Money]  # if the system is all right, it lies between these eight times in ten


def estimate(pool: Pool, coupons: Sequence[Picks], times: int = 1) -> Estimate:
    """Estimate a system's payout and top dividend by seeded importance sampling.

    Each draw is a coupon, and winners that are mostly on it. No row is on two coupons, and each is played so many
    `times`.
    """
    random, most = np.random.default_rng(0), len(pool.rules.tiers) - 1
    marks, legs = _marks(coupons, pool.chance_table.shape), np.arange(len(pool.chances))
    stake = int(marks.sum(axis=2).prod(axis=1).sum()) * pool.rules.row * times
    drawn, winners, weight = _draws(pool, marks, random)
    share, right = pool.share_table[legs, winners].T, marks[drawn[:, None], legs, winners].T
    backed = by_legs_wrong(share, 1 - share, most)
    own = by_legs_wrong(right, marks.sum(axis=2)[drawn].T - right, most)
    sharing = times * np.maximum(own + _on_other_coupons(marks, drawn, winners, most), 1)
    dividends = [pool.dividend(wrong, backed[wrong], sharing[wrong], stake) for wrong in range(most + 1)]
    paid = times * sum(own[wrong] * pool.paid(wrong, dividend) for wrong, dividend in enumerate(dividends))
    alone = pool.dividend(0, np.zeros(1), 1, stake)
    top = np.minimum(dividends[0] * random.lognormal(-(SCATTER[0] ** 2) / 2, SCATTER[0], DRAWS), alone)
    low, high = np.quantile(top, LIKELY, weights=weight * own[0], method="inverted_cdf")
    return Estimate(float(np.mean(weight * paid)), (int(low // 100) * 100, int(high // 100) * 100))


def by_legs_wrong(right: NDArray[Any], wrong: NDArray[Any], most: int) -> NDArray[Any]:
    """Count the rows with 0 to `most` legs wrong, from each leg's right and wrong picks along the first axis."""
    rows = np.zeros((most + 1, *right.shape[1:]), wrong.dtype)
    rows[0] = 1
    for hits, misses in zip(right, wrong, strict=True):
        rows[1:] = rows[1:] * hits + rows[:-1] * misses
        rows[0] *= hits
    return rows


def table(legs: Sequence[Chances]) -> Floats:
    """Return the figures as an array by leg and start number, with 0 where no horse runs."""
    found = np.zeros((len(legs), 1 + max(map(max, legs))))
    for row, leg in zip(found, legs, strict=True):
        row[list(leg)] = list(leg.values())
    return found


def _marks(coupons: Sequence[Picks], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """Return an array that says which horses are picked, by coupon, leg and start number."""
    marks = np.zeros((len(coupons), *shape), bool)
    for leg, picks in enumerate(zip(*coupons, strict=True)):
        marks[np.repeat(np.arange(len(coupons)), list(map(len, picks))), leg, [n for each in picks for n in each]] = 1
    return marks


def _draws(
    pool: Pool, marks: NDArray[np.bool_], random: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """Draw outcomes of the round, and return each draw's coupon, winners and weight."""
    evenly = (np.arange(DRAWS) + 0.5) / DRAWS
    worth = pool.chance_table / np.sqrt(np.maximum(pool.share_table, 1e-9))  # outsiders win seldom and pay much
    covered = np.einsum("clh,lh->cl", marks, worth)
    favour = covered.prod(axis=1) / covered.prod(axis=1).sum()
    drawn = np.searchsorted(favour.cumsum(), evenly)
    weight, winners = 1 / favour[drawn], []
    for leg, horses in enumerate(worth):
        odds = horses * ((1 - INSIDE) / horses.sum() + INSIDE * marks[drawn, leg] / covered[drawn, leg, None])
        winner = (odds.cumsum(axis=1) < random.permutation(evenly)[:, None]).sum(axis=1)
        weight *= pool.chance_table[leg, winner] / odds[np.arange(DRAWS), winner]
        winners.append(winner)
    return drawn, np.column_stack(winners), weight


def _on_other_coupons(
    marks: NDArray[np.bool_], drawn: NDArray[np.intp], winners: NDArray[np.intp], most: int
) -> NDArray[np.float32]:
    """Estimate our rows on the coupons that were not drawn, by legs wrong and draw."""
    sample = np.linspace(0, len(marks) - 1, min(len(marks), NEIGHBOURS), dtype=int)
    rows = np.zeros((most + 1, DRAWS), np.float32)
    for coupon in sample:
        right = np.take_along_axis(marks[coupon].astype(np.float32), winners.T, axis=1)
        sizes = marks[coupon].sum(axis=1, keepdims=True, dtype=np.float32)
        rows += by_legs_wrong(right, sizes - right, most) * (drawn != coupon)
    rows[0] = 0
    return rows * np.float32(len(marks) / len(sample))
