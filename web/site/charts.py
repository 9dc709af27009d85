"""Where a chart's lines and labels go. The templates draw them as SVG, in the page's own colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil, floor, log10

from betting.records.summary import Point

LEFT, RIGHT, TOP, BOTTOM = 46, 316, 8, 172  # of the plot, in a picture of 340 by 208


@dataclass(frozen=True, slots=True)
class ProfitChart:
    profit: str  # the points of a polyline
    at_close: str  # empty if no tip has a closing price
    levels: list[tuple[float, int]]  # each as its place and its amount, in whole units
    counts: list[tuple[float, int]]


def profit_chart(curve: Sequence[Point]) -> ProfitChart | None:
    """Return the chart of a profit curve, or None until there are two results."""
    if len(curve) < 2:
        return None
    counts = [0, *(point.bets for point in curve)]
    profit = [0, *(point.profit / 100 for point in curve)]
    at_close = [0, *(point.at_close / 100 for point in curve)]
    lowest, highest = min(profit + at_close), max(profit + at_close)
    step = _round_step(highest - lowest)
    low = floor(lowest / step) * step
    high = max(ceil(highest / step) * step, low + step)

    def across(count: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * count / counts[-1], 1)

    def up(amount: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (amount - low) / (high - low), 1)

    def line(amounts: Sequence[float]) -> str:
        return " ".join(f"{across(count)},{up(amount)}" for count, amount in zip(counts, amounts, strict=True))

    return ProfitChart(
        profit=line(profit),
        at_close=line(at_close) if any(at_close) else "",
        levels=[(up(amount), amount) for amount in range(low, high + 1, step)],
        counts=[(across(count), count) for count in range(0, counts[-1] + 1, _round_step(counts[-1]))],
    )


@dataclass(frozen=True, slots=True)
class PriceChart:
    points: str  # of a polyline, in a picture of 340 by 64
    levels: list[tuple[float, float]]  # the highest and the lowest odds, each after its place


def price_chart(times: Sequence[datetime], odds: Sequence[float]) -> PriceChart:
    """Draw steps, as a price stands until it changes. A small move stays small: the scale spans 5% at least."""
    lowest, highest = min(odds), max(odds)
    span, middle = max(highest - lowest, 0.05 * highest), (highest + lowest) / 2
    seconds = (times[-1] - times[0]).total_seconds() or 1
    across = [round(LEFT + (RIGHT - LEFT) * (at - times[0]).total_seconds() / seconds, 1) for at in times]

    def up(price: float) -> float:
        return round(32 - 48 * (price - middle) / span, 1)

    steps = zip(across, [*across[1:], RIGHT], map(up, odds), strict=True)
    labelled = (highest, lowest) if up(lowest) - up(highest) > 12 else (odds[-1],)
    return PriceChart(" ".join(f"{x},{y} {until},{y}" for x, until, y in steps), [(up(n), n) for n in labelled])


def _round_step(span: float) -> int:
    """Return a step of 1, 2 or 5 times a power of ten, of which five at most cover the span."""
    least = max(span / 5, 1)
    power: int = 10 ** floor(log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
