"""What a run of bets has been worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from betting.bets.money import Money
from betting.bets.wagers import Bet, Wager

Z95 = 1.96
FEWEST_FOR_YIELD = 20  # of fewer bets it is one winner's odds, and no measure of anything
FEWEST_FOR_INTERVAL = 5


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    margin: float | None  # half the 95% interval; None where one observation is all there is to go by
    count: int

    def __str__(self) -> str:
        return format(self)

    def __format__(self, style: str) -> str:
        """Format the mean and its margin as numbers are, such as by "+.4f". The margin never has a sign."""
        style = style or "+.1%"
        return f"{self.mean:{style}}" + ("" if self.margin is None else f" ± {self.margin:{style.lstrip('+')}}")


@dataclass(frozen=True, slots=True)
class Record:
    bets: int  # settled, and not void
    open: int
    staked: Money
    profit: Money
    yield_: Estimate | None
    clv: Estimate | None
    deepest_fall: Money

    @property
    def shown_yield(self) -> str:
        """Return the yield with its interval, or nothing if the bets are too few."""
        return str(self.yield_) if self.yield_ and self.bets >= FEWEST_FOR_YIELD else ""

    @property
    def shown_clv(self) -> str:
        """Return the CLV, if there is one, with its interval if the bets are enough."""
        if self.clv is None:
            return ""
        return str(self.clv) if self.clv.count >= FEWEST_FOR_INTERVAL else f"{self.clv.mean:+.1%}"


def decided(bets: Sequence[Bet]) -> list[Bet]:
    """Return the bets that were won or lost, in the order in which that happened."""
    played = (bet for bet in bets if bet.outcome and not bet.outcome.void)
    return sorted(played, key=lambda bet: (bet.wager.last_start, bet.id))


def record_of(bets: Sequence[Bet]) -> Record:
    played = decided(bets)
    groups = linked([bet.wager.events for bet in played])
    stakes, profits = [bet.stake for bet in played], [bet.profit for bet in played]
    risk = sum(bet.stake**2 * _variance(bet.wager) for bet in played)
    values = np.array([bet.outcome.clv for bet in played if bet.outcome], float)
    known = ~np.isnan(values)
    curve = list(accumulate(profits, initial=0))
    return Record(
        bets=len(played),
        open=sum(bet.outcome is None for bet in bets),
        staked=sum(stakes),
        profit=sum(profits),
        yield_=_yield(np.array(profits, float), np.array(stakes, float), groups, risk),
        clv=mean_of(values[known], groups[known]) if known.any() else None,
        deepest_fall=max(peak - level for peak, level in zip(accumulate(curve, max), curve, strict=True)),
    )


def linked(events: Sequence[Sequence[object]]) -> NDArray[np.intp]:
    """Return a group number for each bet, given its events.

    Bets that share one, even through others, count as one trial.
    """
    leaders = list(range(len(events)))
    first: dict[object, int] = {}

    def leader(bet: int) -> int:
        while leaders[bet] != bet:
            leaders[bet] = leaders[leaders[bet]]
            bet = leaders[bet]
        return bet

    for bet, own in enumerate(events):
        for event in own:
            if (other := first.setdefault(event, bet)) != bet:
                leaders[leader(other)] = bet
    for bet in reversed(range(len(leaders))):  # a leader comes after those that it leads
        leaders[bet] = leaders[leaders[bet]]
    return np.array(leaders, np.intp)


def mean_of(observations: ArrayLike, groups: NDArray[np.intp] | None = None) -> Estimate:
    """Return the mean, with Student's 95% interval. Observations that share a group's number count as one trial."""
    values = np.asarray(observations, float)
    mean, count = float(values.mean()), len(values)
    groups = np.arange(count) if groups is None else groups
    trials = len(np.unique(groups))
    if trials == 1:
        return Estimate(mean, None, count)
    squares = float(np.square(np.bincount(groups, values - mean)).sum())
    error = sqrt(squares * trials / (trials - 1)) / count
    return Estimate(mean, t_quantile(trials - 1) * error, count)


def t_quantile(freedom: int) -> float:
    """Return Student's t for a 95% interval, by a table and then Fisher's series. SciPy would cost the bot 14 MB."""
    few = 12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157
    series = 1.959964, 2.372271, 2.822499, 2.555850, 1.589534
    return few[freedom - 1] if freedom <= len(few) else sum(term / freedom**power for power, term in enumerate(series))


def margin_of_share(chance: float, trials: int) -> float:
    """Return how far the share of successes in so many trials can fall from their chance, 95% of the time."""
    return Z95 * sqrt(chance * (1 - chance) / trials)


def _variance(wager: Wager) -> float:
    """Return the variance of what a stake of 1 brings back, if it pays all or nothing."""
    chance = wager.chance
    return (1 + wager.edge) ** 2 * (1 / chance - 1) if 0 < chance < 1 else 0.0


def _yield(
    profits: NDArray[np.float64], stakes: NDArray[np.float64], groups: NDArray[np.intp], risk: float
) -> Estimate | None:
    """Return the yield with its 95% interval, or None if nothing was staked.

    The interval is never narrower than the odds allow, as a run of losers, or long shots that have yet to land, show no
    spread.
    """
    if not (staked := float(stakes.sum())):
        return None
    mean = float(profits.sum()) / staked
    seen = float(np.square(np.bincount(groups, profits - mean * stakes)).sum())
    return Estimate(mean, Z95 * sqrt(max(seen, risk)) / staked, len(stakes))
