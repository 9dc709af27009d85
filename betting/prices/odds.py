"""Decimal odds, and the probabilities that they imply."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, log
from operator import mul

LONGEST = 1001.0  # no bookmaker or exchange goes further
STYLES = "decimal", "fractional", "american"
# The fractions that British bookmakers quote, from the shortest price up, in their spelling: 6/4, not 3/2.
QUOTED = """
    1/100 1/50 1/33 1/25 1/20 1/16 1/14 1/12 1/11 1/10 1/9 1/8 1/7 2/13 1/6 2/11 1/5 2/9 1/4 2/7 3/10 1/3 7/20 4/11
    2/5 4/9 9/20 40/85 1/2 8/15 11/20 4/7 3/5 8/13 13/20 4/6 7/10 8/11 3/4 10/13 4/5 5/6 17/20 20/23 9/10 10/11 20/21
    1/1 21/20 11/10 23/20 6/5 5/4 13/10 27/20 11/8 7/5 29/20 6/4 31/20 8/5 13/8 33/20 17/10 7/4 9/5 37/20 15/8 19/10
    39/20 2/1 21/10 85/40 11/5 9/4 23/10 12/5 5/2 13/5 27/10 11/4 14/5 29/10 3/1 31/10 16/5 13/4 10/3 17/5 7/2 18/5
    15/4 19/5 4/1 21/5 17/4 22/5 9/2 23/5 19/4 5/1 21/4 11/2 23/4 6/1 13/2 7/1 15/2 8/1 17/2 9/1 19/2 10/1 11/1 12/1
    13/1 14/1 15/1 16/1 17/1 18/1 19/1 20/1 22/1 25/1 28/1 30/1 33/1 35/1 40/1 45/1 50/1 66/1 80/1 100/1 125/1 150/1
    200/1 250/1 500/1 1000/1
"""
_FRACTIONS = {name: 1 + Fraction(name) for name in QUOTED.split()}


def is_price(odds: float) -> bool:
    return 1 < odds <= LONGEST


def exact(odds: float) -> Fraction:
    """Return the price as it was written: 4.2 is 21/5, which no float is."""
    return Fraction(str(odds))


def overround(odds: Sequence[float]) -> float:
    return sum([1 / price for price in odds])


def without_margin(odds: Sequence[float]) -> tuple[float, ...]:
    """Return the probabilities that the odds imply, without their margin.

    The power method takes more of the margin from long shots, as bookmakers put it there.
    """
    return _powered(tuple(odds))


@lru_cache(maxsize=2**14)  # one book is asked about by the model, the strategy and the judge
def _powered(odds: tuple[float, ...]) -> tuple[float, ...]:
    logs, power = list(map(log, odds)), 1.0
    for _ in range(50):  # Newton's method on the sum's logarithm, which is convex in the power and nearly straight
        chances = [price**-power for price in odds]
        whole = sum(chances)
        if abs(whole - 1) < 1e-10:
            break
        power = max(power + log(whole) * whole / sum(map(mul, chances, logs)), power / 2)
    return tuple(chances)


def written(odds: float, style: str) -> str:
    """Format odds in one of `STYLES`: 4.20, 16/5 or +320.

    A price that is no quoted fraction gets the next below, as in 10/3 (4.34).
    """
    if style == "fractional":
        if same := next((name for name, price in _FRACTIONS.items() if _is_written_as(price, odds)), None):
            return same
        below = [name for name, price in _FRACTIONS.items() if price < odds]
        return f"{below[-1]} ({odds:.2f})" if below else f"{odds:.2f}"
    if style == "american":
        return f"{100 * (odds - 1):+.0f}" if odds >= 2 else f"{-100 / (odds - 1):.0f}"
    return f"{odds:.2f}"


def written_at_least(lowest: float, style: str, offered: float = LONGEST) -> str:
    """Format the lowest price worth taking, rounded up.

    Where that would pass the price on offer, and so seem to advise against it, it stays decimal.
    """
    if style == "fractional":
        fitting = (name for name, price in _FRACTIONS.items() if exact(lowest) <= price <= exact(offered))
        return next(fitting, f"{lowest:.2f}")
    if style == "american" and 1 < lowest < 2:
        stake = floor(100 / (exact(lowest) - 1))
        return f"-{stake}" if 1 + Fraction(100, stake) <= exact(offered) else f"{lowest:.2f}"
    return written(lowest, style if lowest > 1 else "decimal")


def _is_written_as(price: Fraction, odds: float) -> bool:
    """Say whether these decimal odds stand for the fraction. Bookmakers write 4/6 as 1.67, or as 1.66."""
    return round(odds * 100) in (floor(price * 100), floor(price * 100 + Fraction(1, 2)))


def break_even(chance: float) -> float:
    """Return the lowest price, to two decimals, at which a bet with this chance loses nothing."""
    return ceil(round(100 / chance, 6)) / 100
