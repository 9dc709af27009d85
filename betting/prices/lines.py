"""Handicaps and totals in sports of many points: what the lines imply, and what a bet is worth once they move."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist, fmean, median

from betting.bets.settlement import Settle, closing_value, settle
from betting.bets.wagers import Leg
from betting.prices.markets import MarketCode, Measure, market_of
from betting.prices.prices import consensus, sharp, trust
from betting.prices.quotes import MarketOdds

NORMAL = NormalDist()


@dataclass(frozen=True, slots=True)
class Scatter:
    """How a sport's results fall about a good forecast: normally, with these standard deviations in points."""

    margin: float
    total: float
    narrow: tuple[float, ...] = ()  # margins of 0, 1, ... are this many times as common as the normal curve says

    def of(self, market: str) -> float:
        return self.total if market_of(market).measure is Measure.TOTAL else self.margin


def implied(books: Collection[MarketOdds], market: str, scatter: Scatter) -> float | None:
    """The margin or total at which this market's prices would be even, whichever lines the firms have chosen."""
    lines = [book.line for book in books if book.market == market]
    views = []
    for view in (consensus, sharp):
        figures = {
            line: market_of(market).hurdle(line) + scatter.of(market) * NORMAL.inv_cdf(chances[0])
            for line in set(lines)
            if (chances := view(books, market, line))
        }
        if figures:
            views.append(median(figures[line] for line in lines if line in figures))
    if len(views) < 2:
        return views[0] if views else None
    trusted = max(trust(books, market, line) for line in set(lines))
    return fmean(views, weights=(1 - trusted, 1 + trusted))


def implied_margin(books: Collection[MarketOdds], scatter: Scatter) -> float | None:
    """Home minus away: by the handicaps, or else by the prices on the winner."""
    margin = implied(books, MarketCode.HANDICAP, scatter)
    return implied(books, MarketCode.WINNER, scatter) if margin is None else margin


def implied_total(books: Collection[MarketOdds], scatter: Scatter) -> float | None:
    return implied(books, MarketCode.TOTAL, scatter)


def value_at_close(leg: Leg, close: Sequence[MarketOdds], scatter: Scatter) -> float | None:
    """CLV. Where the line has moved, the closing prices are carried along the normal curve to the line taken."""
    market, quoted = leg.pick.market, closing_value(leg, close)
    if quoted is not None or market == MarketCode.WINNER:
        return quoted
    expected = implied(close, market, scatter)
    if expected is None:
        return None
    above = NORMAL.cdf((expected - market_of(market).hurdle(leg.pick.line)) / scatter.of(market))
    return leg.odds * (above if leg.pick.place == 0 else 1 - above) - 1


def settling(scatter: Scatter) -> Settle:
    """For `Sport.settle`."""
    return partial(settle, value_at_close=partial(value_at_close, scatter=scatter))
