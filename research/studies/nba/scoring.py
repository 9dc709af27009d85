"""Forecasts as bets against a line, and what luck alone can do."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.stats import binom

from betting.records.record import margin_of_share
from models.lines import Floats

BREAK_EVEN = 110 / 210
CLAIMED, CLAIMED_GAMES = 0.57, 628


@dataclass(frozen=True, slots=True)
class Showing:
    rmse: float
    line_rmse: float  # on the same games
    bets: int
    won: int

    @property
    def share(self) -> float:
        return self.won / self.bets if self.bets else float("nan")

    @property
    def interval(self) -> tuple[float, float]:
        """Return the 95% interval of the share of bets won."""
        margin = margin_of_share(0.5, self.bets) if self.bets else 0
        return self.share - margin, self.share + margin


def showing(forecasts: Floats, lines: Floats, results: Floats) -> Showing | None:
    """Score forecasts against the lines, or return None if no game has both.

    Each game is a bet on the forecast's side of the line. Pushes, and forecasts of the line itself, are no bets.
    """
    known = np.isfinite(forecasts + lines)
    if not known.any():
        return None
    ours, theirs = (forecasts - results)[known], (lines - results)[known]
    sides = np.sign(np.round(ours - theirs, 6)) * np.sign(np.round(-theirs, 6))
    rmse, line_rmse = (float(np.sqrt(np.mean(errors**2))) for errors in (ours, theirs))
    return Showing(rmse, line_rmse, int((sides != 0).sum()), int((sides > 0).sum()))


def best_reaches(share: float, games: int, tossers: int) -> float:
    """Return how often the best of so many independent coin-tossers wins this share of the games, or more."""
    return float(1 - binom.cdf(ceil(round(share * games, 6)) - 1, games, 0.5) ** tossers)


def usual_best(games: int, tossers: int) -> float:
    """Return the median share of the games that the best of so many coin-tossers wins."""
    return float(binom.ppf(0.5 ** (1 / tossers), games, 0.5) / games)
