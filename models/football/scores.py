"""The score matrix, from which every goals market follows. Arrays hold many matches at once."""

import numpy as np
from numpy.typing import NDArray

from betting.events.facts import Score
from betting.forecasts.forecasts import Distribution, MatchForecast

Floats = NDArray[np.float64]

GOALS = np.arange(13)
RHO = -0.087  # Dixon and Coles's correction: low draws are more common than independence allows
_FACTORIALS = np.cumprod(np.maximum(GOALS, 1), dtype=float)
MARGIN, TOTAL = np.subtract.outer(GOALS, GOALS), np.add.outer(GOALS, GOALS)
RESULTS = np.array([MARGIN > 0, MARGIN == 0, MARGIN < 0], dtype=float)
OVER_UNDER = np.array([TOTAL > 2.5, TOTAL < 2.5], dtype=float)


def result_of(score: Score) -> int:
    """Return 0 for a home win, 1 for a draw and 2 for an away win."""
    return 0 if score.home > score.away else 1 if score.home == score.away else 2


def score_matrices(rates: Floats, rho: float = RHO) -> Floats:
    """Turn expected goals (match, side) into chances (match, home goals, away goals)."""
    sides = rates[:, :, None] ** GOALS / _FACTORIALS
    matrices: Floats = sides[:, 0, :, None] * sides[:, 1, None, :]
    home, away = rates.T
    matrices[:, 0, 0] *= 1 - home * away * rho
    matrices[:, 0, 1] *= 1 + home * rho
    matrices[:, 1, 0] *= 1 + away * rho
    matrices[:, 1, 1] *= 1 - rho
    np.maximum(matrices, 0, out=matrices)  # the correction overshoots at extreme rates
    matrices /= matrices.sum(axis=(1, 2), keepdims=True)
    return matrices


def chances(matrices: Floats, selections: Floats) -> Floats:
    """Return the chances of the selections in `RESULTS` or `OVER_UNDER`, by match and selection."""
    return matrices.reshape(len(matrices), -1) @ selections.reshape(len(selections), -1).T


def rough_rates(leads: Floats) -> Floats:
    """Return a first guess of the expected goals (match, side), from the home side's chance less the away side's."""
    return np.exp(0.3 + np.outer(leads, [0.8, -0.8]))


def implied_rates(results: Floats, over: Floats) -> Floats:
    """Return the expected goals that these 1X2 chances imply.

    The total follows `over`, the chance of over 2.5 goals, or the draw where that is NaN.
    """
    has_total = ~np.isnan(over)

    def summary(logs: Floats) -> Floats:
        matrices = score_matrices(np.exp(logs))
        home, draw, away = chances(matrices, RESULTS).T
        return np.column_stack([home - away, np.where(has_total, chances(matrices, OVER_UNDER)[:, 0], draw)])

    wanted = np.column_stack([results[:, 0] - results[:, 2], np.where(has_total, over, results[:, 1])])
    logs = np.log(rough_rates(wanted[:, 0]))
    for _ in range(4):  # Newton's method
        here = summary(logs)
        slopes = np.stack([(summary(logs + step) - here) / 1e-5 for step in np.eye(2) * 1e-5], axis=2)
        logs = (logs + np.linalg.solve(slopes, (wanted - here)[:, :, None])[:, :, 0].clip(-0.5, 0.5)).clip(-2, 1.7)
    return np.exp(logs)


def forecast_of(matrix: Floats) -> MatchForecast:
    home, draw, away = chances(matrix[None], RESULTS)[0].tolist()
    margins = np.bincount((MARGIN + GOALS[-1]).ravel(), matrix.ravel())
    totals = np.bincount(TOTAL.ravel(), matrix.ravel())
    lowest = -int(GOALS[-1])
    return MatchForecast(
        home,
        draw,
        away,
        Distribution(lowest, tuple(margins.tolist())),
        Distribution(0, tuple(totals.tolist())),
        both_score=float(matrix[1:, 1:].sum()),
    )
