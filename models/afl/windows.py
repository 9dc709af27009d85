"""HELP's floating-window models, and the weighting of a subset of them.

A window's model is a straight line from 1 / home price to the line result (1 or -1), fitted on its last rounds. A
subset's weights are those with the least squared error over the last 26 rounds, on what its models said at the time.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.afl.rounds import Round, tables
from models.lines import Floats

Subsets = NDArray[np.bool_]  # with a column for each window

WINDOWS = np.arange(6, 53)
MEMORY = 26  # rounds
SHORTEST = int(WINDOWS[0])
FEWEST_ROUNDS = 2 * SHORTEST  # before the first forecast: enough for a window, and as many to weigh it on
RIDGE = 1e-3  # keeps neighbouring windows apart, which are all but the same, and quite the same in a short history


@dataclass(frozen=True)
class Stretch:
    """A run of rounds. Those from row `first` on are forecast, and the earlier ones are only learnt from."""

    chances: Floats  # by round and game
    covers: Floats
    first: int

    @classmethod
    def of(cls, rounds: Sequence[Round], seasons: range) -> "Stretch | None":
        """Return these seasons as a stretch, or None if they have no lines with enough others before them."""
        lined = [each for each in rounds if each.covers and each.season < seasons.stop]
        first = max(sum(each.season < seasons.start for each in lined), FEWEST_ROUNDS)
        unused = max(first - MEMORY - int(WINDOWS[-1]), 0)
        return cls(*tables(lined[unused:]), first - unused) if first < len(lined) else None

    @property
    def games(self) -> int:
        return int(np.count_nonzero(self.covers[self.first :]))

    def shuffled(self, rng: np.random.Generator) -> "Stretch":
        """Return the stretch with its line results dealt out again among the games that are forecast."""
        covers = self.covers.copy()
        forecast = covers[self.first :]
        forecast[forecast != 0] = rng.permutation(forecast[forecast != 0])
        return Stretch(self.chances, covers, self.first)

    def lines(self) -> tuple[Floats, Floats]:
        """Return each window's intercept and slope before each round, and after the last.

        They are 0 until it has data.
        """
        x, y = self.chances, self.covers
        totals = _running(np.stack([y * y, x, x * x, y, x * y], axis=-1).sum(axis=1))
        ends = np.arange(len(totals))[:, None]
        count, sx, sxx, sy, sxy = np.moveaxis(totals[ends] - totals[np.maximum(ends - WINDOWS, 0)], -1, 0)
        count, ready = np.maximum(count, 1), ends >= SHORTEST
        slope = (sxy - sx * sy / count) / np.maximum(sxx - sx * sx / count, 1e-9)
        return ready * (sy - slope * sx) / count, ready * slope

    def opinions(self) -> Floats:
        """Return what each window's model said beforehand, by round, game and window."""
        intercept, slope = (each[:-1, None, :] for each in self.lines())
        return np.where(self.covers[..., None] != 0, intercept + slope * self.chances[..., None], 0)

    def equations(self, opinions: Floats) -> tuple[Floats, Floats]:
        """Return the normal equations of all 47 windows for each forecast round, and for the one after the last."""
        across = opinions.transpose(0, 2, 1)
        left, right = _running(across @ opinions), _running((across @ self.covers[..., None])[..., 0])
        ends = np.arange(self.first, len(left))
        starts = np.maximum(ends - MEMORY, 0)
        return left[ends] - left[starts] + RIDGE * np.eye(len(WINDOWS)), right[ends] - right[starts]

    def next_line(self, subset: Subsets) -> tuple[float, float]:
        """Return the intercept and slope of the weighted subset, for the round to come."""
        left, right = self.equations(self.opinions())
        weights = np.linalg.solve(left[-1][np.ix_(subset, subset)], right[-1][subset])
        intercept, slope = self.lines()
        return float(intercept[-1, subset] @ weights), float(slope[-1, subset] @ weights)


def _running(rows: Floats) -> Floats:
    """Return the running sums of the rows, from the sum of none to the sum of all."""
    return np.concatenate([np.zeros_like(rows[:1]), rows.cumsum(axis=0)])
