"""Decimal odds, and the probabilities that they imply."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, log
from operator import mul

LONGEST = 1001.0  # no bookmaker or exchange goes further
STYLES = "decimal", "fractional", "american"


def is_price(odds: float) -> bool:
    return 1 < odds <= LONGEST


def exact(odds: float) -> Fraction:
    """The price as it was written: 4.2 is 21/5, which no float is."""
    return Fraction(str(odds))


def overround(odds: Sequence[float]) -> float:
    return sum([1 / price for price in odds])


def without_margin(odds: Sequence[float]) -> tuple[float, ...]:
    """Probabilities by the power method, which takes more of the margin from long shots, as bookmakers put it there."""
    return _powered(tuple(odds))


@lru_cache(maxsize=2**14)  # one book is asked about by the model, the strategy and the judge
def _powered(odds: tuple[float, ...]) -> tuple[float, ...]:
    logs = list(map(log, odds))
    power = 1.0
    for _ in range(50):  # Newton's method; the sum is convex in the power
        chances = [price**-power for price in odds]
        excess = sum(chances) - 1
        if abs(excess) < 1e-10:
            break
        step = excess / sum(map(mul, chances, logs))
        power = max(power + step, power / 2)
    return tuple(chances)


def written(odds: float, style: str) -> str:
    """In one of `STYLES`: 4.20, 16/5 or +320."""
    if style == "fractional":
        decimal = exact(round(odds, 2)) - 1
        simple = (decimal.limit_denominator(most) for most in range(1, 16))  # bookmakers write 1.91 as 10/11
        profit = next((near for near in simple if round(near, 2) == decimal), decimal)
        return f"{profit.numerator}/{profit.denominator}"
    if style == "american":
        return f"{100 * (odds - 1):+.0f}" if odds >= 2 else f"{-100 / (odds - 1):.0f}"
    return f"{odds:.2f}"


def break_even(chance: float) -> float:
    """The lowest price, to two decimals, at which a bet with this chance loses nothing."""
    return ceil(round(100 / chance, 6)) / 100
