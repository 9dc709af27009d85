"""Handicaps and totals in sports of many points: what the lines imply, and what a bet is worth once they move."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import NormalDist, median

from betting.prices.market_view import consensus, sharp
from betting.prices.markets import MarketCode, Measure, Pick, market_of
from betting.prices.quotes import MarketOdds

NORMAL = NormalDist()


@dataclass(frozen=True, slots=True)
class Scatter:
    """The spread of a sport's results about a good forecast, as the standard deviations of normal curves in points."""

    margin: float
    total: float
    narrow: tuple[float, ...] = ()  # margins of 0, 1, ... are this many times as common as the normal curve says

    def of(self, market: str) -> float:
        return self.total if market_of(market).measure is Measure.TOTAL else self.margin


def implied(books: Collection[MarketOdds], market: str, scatter: Scatter) -> float | None:
    """Return the margin or total at which this market's prices would be even, whichever lines the firms have chosen."""
    lines = [book.line for book in books if book.market == market]
    for view in (sharp, consensus):
        figures = {
            line: market_of(market).hurdle(line) + scatter.of(market) * NORMAL.inv_cdf(chances[0])
            for line in set(lines)
            if (chances := view(books, market, line))
        }
        if figures:
            return median(figures[line] for line in lines if line in figures)
    return None


def implied_margin(books: Collection[MarketOdds], scatter: Scatter) -> float | None:
    """Return the expected margin, home minus away, by the handicaps or else by the prices on the winner."""
    margin = implied(books, MarketCode.HANDICAP, scatter)
    return implied(books, MarketCode.WINNER, scatter) if margin is None else margin


def implied_total(books: Collection[MarketOdds], scatter: Scatter) -> float | None:
    return implied(books, MarketCode.TOTAL, scatter)


def chance_at_moved_line(pick: Pick, close: Sequence[MarketOdds], scatter: Scatter) -> float | None:
    """Return the closing chance of a pick whose line is no longer quoted, by moving along the normal curve."""
    expected = implied(close, pick.market, scatter)
    if expected is None:
        return None
    above = NORMAL.cdf((expected - market_of(pick.market).hurdle(pick.line)) / scatter.of(pick.market))
    return above if pick.place == 0 else 1 - above
