"""What a bet on a football handicap or total is worth at the close, once its line has moved.

Lines move where the market has changed its mind, so leaving those bets out would hide the best and the worst.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from betting.forecasts.forecasts import Distribution, MatchForecast
from betting.prices.market_view import consensus, main_line
from betting.prices.markets import MOST_GOALS, MarketCode, Pick, market_of
from betting.prices.quotes import MarketOdds

USUAL_TOTAL = 2.7


def chance_at_moved_line(pick: Pick, books: Sequence[MarketOdds]) -> float | None:
    """Fit goals to the closing line, and price with them the line of a pick, which is no longer quoted."""
    market, total = pick.market, _fitted(books, MarketCode.TOTAL, _with_total, 0.5, 8)
    if market == MarketCode.TOTAL:
        closing = None if total is None else _with_total(total)
    else:
        results = consensus(books, MarketCode.RESULT)
        with_share = partial(_with_share, total=total or USUAL_TOTAL, draw=results[1] if results else None)
        share = _fitted(books, market, with_share, 0.02, 0.98)
        closing = None if share is None else with_share(share)
    prospect = closing.prospect(pick) if closing else None
    return prospect.chance if prospect else None


def _fitted(
    books: Sequence[MarketOdds], market: str, forecast: Callable[[float], MatchForecast], low: float, high: float
) -> float | None:
    """Find by bisection the figure whose forecast gives the market's main line its consensus chance."""
    line = main_line(books, market)
    if not (chances := consensus(books, market, line)):
        return None
    for _ in range(14):
        middle = (low + high) / 2
        prospect = forecast(middle).prospect(Pick(market, market_of(market).selections[0], line))
        low, high = (middle, high) if prospect and prospect.chance < chances[0] else (low, middle)
    return (low + high) / 2


def _with_total(total: float) -> MatchForecast:
    return MatchForecast(0, 0, 0, totals=Distribution(0, tuple(_poisson(total).tolist())))


def _with_share(share: float, total: float, draw: float | None) -> MatchForecast:
    """Return a forecast of the margin where the home side has this share of the goals.

    The draw decides the small lines, so it keeps its own price.
    """
    margins = np.convolve(_poisson(share * total), _poisson((1 - share) * total)[::-1])
    if draw is not None:
        margins *= (1 - draw) / (1 - margins[MOST_GOALS])
        margins[MOST_GOALS] = draw
    return MatchForecast(0, 0, 0, margins=Distribution(-MOST_GOALS, tuple(margins.tolist())))


def _poisson(rate: float) -> NDArray[np.float64]:
    chances = np.cumprod(np.append(1, rate / np.arange(1, MOST_GOALS + 1)))
    return np.asarray(chances / chances.sum())
