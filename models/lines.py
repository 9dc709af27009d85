"""From an expected margin and total to the chances of every score line, alone or joined with the bookmakers' lines."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from betting.events.events import Event
from betting.forecasts.forecasts import Distribution, Forecast, MatchForecast
from betting.prices.lines import NORMAL, Scatter, implied, implied_margin, implied_total
from betting.prices.market_view import main_line
from betting.prices.markets import MarketCode, market_of
from betting.prices.quotes import MarketOdds

Floats = NDArray[np.float64]

REACH = 4.0  # standard deviations either side
DISSENT = 0.5  # standard deviations: a line further than this from `form` knows something, such as an injury


@dataclass(frozen=True, slots=True)
class Curve:
    """Consecutive whole numbers, and their chances."""

    figures: Floats
    chances: Floats

    @classmethod
    def about(cls, mean: float, deviation: float, narrow: Sequence[float] = ()) -> "Curve":
        figures = np.arange(np.floor(mean - REACH * deviation), np.ceil(mean + REACH * deviation) + 1)
        shape = np.array([*narrow, 1.0])[np.minimum(np.abs(figures), len(narrow)).astype(int)]
        centre = mean
        for _ in range(3):  # thinning the narrow margins would move the mean
            chances = shape * np.exp(-0.5 * ((figures - centre) / deviation) ** 2)
            chances /= chances.sum()
            centre += mean - figures @ chances
        return cls(figures, chances)

    def below(self, figure: float) -> float:
        """Return the chance of a lower figure, plus half the chance of this very one."""
        return float(self.chances @ (1 + np.sign(figure - self.figures)) / 2)

    def bent(self, wanted: Sequence[tuple[float, float]]) -> "Curve":
        """Return the curve, stretched until each figure has its wanted chance of being beaten.

        Where two disagree, the earlier one holds.
        """
        knots = {0.0: 0.0, 1.0: 1.0}  # from cumulative chances as they are, to those that are wanted
        for figure, above in wanted:
            here = round(self.below(figure), 9)
            if here not in knots:
                left, right = max(k for k in knots if k < here), min(k for k in knots if k > here)
                least, most = knots[left] + (here - left) / 8, knots[right] - (right - here) / 8
                knots[here] = min(max(1 - above, least), most)
        cumulative = np.interp(self.chances.cumsum(), sorted(knots), sorted(knots.values()))
        return Curve(self.figures, np.diff(cumulative, prepend=0.0))

    def stored(self) -> Distribution:
        return Distribution(int(self.figures[0]), tuple(self.chances.tolist()))


def forecast_of(margin: float, total: float | None, scatter: Scatter) -> MatchForecast:
    """Return a forecast with this expected margin and total.

    Its distributions have these means, and are of whole numbers, so that pushes and draws have a price.
    """
    totals = None if total is None else Curve.about(total, scatter.total)
    return _forecast(Curve.about(margin, scatter.margin, scatter.narrow), totals)


@dataclass(frozen=True, slots=True)
class LineBlend:
    """A blend of `form` with the lines of the moment. With no weight, it repeats the margin-free prices."""

    scatter: Scatter
    margin_weight: float  # of `form`, against the line
    total_weight: float = 0.0

    def __call__(self, ours: Forecast | None, event: Event, with_lines: bool = True) -> MatchForecast | None:
        """Return `form`'s forecast joined with the lines. Where `form` says nothing, the lines alone make it."""
        margins, totals = (ours.margins, ours.totals) if isinstance(ours, MatchForecast) else (None, None)
        books = event.books
        margin = margins.mean if margins else implied_margin(books, self.scatter)
        if margin is None:
            return None
        return _forecast(self._margins(margin, books), self._totals(totals.mean if totals else None, books))

    def _margins(self, ours: float, books: Collection[MarketOdds]) -> Curve:
        deviation, theirs = self.scatter.margin, implied_margin(books, self.scatter)
        if theirs is None:
            return Curve.about(ours, deviation, self.scatter.narrow)
        pull = _pull(ours - theirs, self.margin_weight, deviation)
        wanted = []
        # The normal curve alone would carry the handicap to the winner a little differently from the bookmaker, and
        # the difference would pass for an edge.
        for market in (MarketCode.HANDICAP, MarketCode.WINNER):
            if (even := implied(books, market, self.scatter)) is not None:
                figure = market_of(market).hurdle(main_line(books, market))
                wanted.append((figure, NORMAL.cdf((even + pull - figure) / deviation)))
        return Curve.about(theirs + pull, deviation, self.scatter.narrow).bent(wanted)

    def _totals(self, ours: float | None, books: Collection[MarketOdds]) -> Curve | None:
        deviation, theirs = self.scatter.total, implied_total(books, self.scatter)
        if theirs is None:
            return None if ours is None else Curve.about(ours, deviation)
        pull = 0 if ours is None else _pull(ours - theirs, self.total_weight, deviation)
        return Curve.about(theirs + pull, deviation)


def _pull(dissent: float, weight: float, deviation: float) -> float:
    return weight * min(max(dissent, -DISSENT * deviation), DISSENT * deviation)


def _forecast(margins: Curve, totals: Curve | None) -> MatchForecast:
    home, draw, away = (float(margins.chances[np.sign(margins.figures) == sign].sum()) for sign in (1, 0, -1))
    return MatchForecast(home, draw, away, margins.stored(), totals.stored() if totals else None)
