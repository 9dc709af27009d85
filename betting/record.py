"""What a run of bets has been worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import fsum, sqrt

from betting.money import Money
from betting.wagers import Bet

Z95 = 1.96


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    margin: float | None  # half the 95% interval; None for a single observation
    count: int

    def __str__(self) -> str:
        return f"{self.mean:+.1%}" + ("" if self.margin is None else f" ± {self.margin:.1%}")


@dataclass(frozen=True, slots=True)
class Record:
    bets: int  # settled, and not void
    open: int
    staked: Money
    profit: Money
    yield_: Estimate | None
    clv: Estimate | None
    deepest_fall: Money


def decided(bets: Sequence[Bet]) -> list[Bet]:
    """The bets that were won or lost, in the order in which that happened."""
    played = (bet for bet in bets if bet.outcome and not bet.outcome.void)
    return sorted(played, key=lambda bet: (max(leg.start for leg in bet.wager.legs), bet.id))


def record_of(bets: Sequence[Bet]) -> Record:
    played = decided(bets)
    stakes, profits = [bet.stake for bet in played], [bet.profit for bet in played]
    values = [bet.outcome.clv for bet in played if bet.outcome and bet.outcome.clv is not None]
    curve = list(accumulate(profits, initial=0))
    return Record(
        bets=len(played),
        open=sum(bet.outcome is None for bet in bets),
        staked=sum(stakes),
        profit=sum(profits),
        yield_=ratio(profits, stakes),
        clv=ratio(values, [1] * len(values)),
        deepest_fall=max(peak - level for peak, level in zip(accumulate(curve, max), curve, strict=True)),
    )


def ratio(gains: Sequence[float], weights: Sequence[float]) -> Estimate | None:
    """The sum of the gains over that of the weights, with the interval of a ratio estimator."""
    count, total = len(gains), fsum(weights)
    if not total:
        return None
    mean = fsum(gains) / total
    spread = fsum((gain - mean * weight) ** 2 for gain, weight in zip(gains, weights, strict=True))
    return Estimate(mean, Z95 * sqrt(spread * count / (count - 1)) / total if count > 1 else None, count)
