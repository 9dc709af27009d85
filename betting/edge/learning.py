"""Fitting the model of the close: a ridge regression for each segment, shrunk towards its prior."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from betting.edge.fits import VALUE_FROM, Claims, Coefficients, Fit, Standing, prior_of
from betting.edge.inputs import NAMES, SHARP
from betting.edge.samples import Sample
from betting.edge.segments import Segment
from betting.records.record import FEWEST_FOR_INTERVAL, Z95

MEMORY = timedelta(days=730)
# The prior counts as about 125 selections. `form`'s input is five times as wide as the others, hence its 25.
PENALTIES = 0.05 * np.array([1, 1, 1, 1, 1, 1, 25])
PROVEN_FROM = 250  # selections with a close, by when a segment's own evidence has twice the weight of its prior
SILENT_FROM = 50  # selections that beat the sharp price by enough to look like value
SILENT_UNDER = 0.05  # the share of those that is value by the learnt edge

Rows = NDArray[np.float64]  # a sample's inputs, and then these five figures
INPUTS = slice(len(NAMES))
CLV, WEIGHT, CLAIMED, START, IS_TIP = range(len(NAMES), len(NAMES) + 5)
Closed = tuple[Sample, float]  # with its closing-line value


class Evidence:
    """The samples that have closed. Each segment is fitted to those of the last two years."""

    def __init__(self, priors: Sequence[Fit]) -> None:
        self._priors = priors
        self._rows: dict[Segment, Rows] = defaultdict(lambda: np.empty((0, IS_TIP + 1)))

    def add(self, closed: Iterable[Closed]) -> set[Segment]:
        """Take all the samples of some events, the earliest first. Return the segments that they bear on."""
        by_segment: dict[Segment, list[Closed]] = defaultdict(list)
        for sample, clv in closed:
            by_segment[sample.segment].append((sample, clv))
        for segment, its in by_segment.items():
            self._rows[segment] = np.concatenate([self._rows[segment], _rows(its)])
        return set(by_segment)

    def fit(self, segment: Segment, now: datetime) -> Fit:
        rows, prior = self._rows[segment], prior_of(segment, self._priors)
        rows = self._rows[segment] = rows[rows[:, START] > (now - MEMORY).timestamp()]
        if not len(rows):
            return Fit(segment, prior)
        coefficients, closes = _ridge(rows, prior), round(rows[:, WEIGHT].sum())
        standing = Standing.PROVEN if closes >= PROVEN_FROM else Standing.UNPROVEN
        if _is_silent(rows, coefficients):
            standing = Standing.SILENT
        until = datetime.fromtimestamp(rows[:, START].max(), UTC).date()
        return Fit(segment, coefficients, standing, closes, until, _claims(rows[rows[:, IS_TIP] > 0]))


def _rows(closed: Sequence[Closed]) -> Rows:
    """Return the regression's rows, in which a selection's samples together weigh 1.

    Its first sample that was value is the one that would have been tipped.
    """
    counts = Counter((sample.event, sample.pick) for sample, _ in closed)
    rows, tipped = [], set()
    for sample, clv in closed:
        selection = sample.event, sample.pick
        is_tip = sample.is_value and selection not in tipped
        if is_tip:
            tipped.add(selection)
        rows.append((*sample.inputs, clv, 1 / counts[selection], sample.claimed, sample.start.timestamp(), is_tip))
    return np.array(rows)


def _ridge(rows: Rows, prior: Coefficients) -> Coefficients:
    inputs = rows[:, INPUTS]
    weighted = inputs.T * rows[:, WEIGHT]
    shift = np.linalg.solve(weighted @ inputs + np.diag(PENALTIES), weighted @ (rows[:, CLV] - inputs @ prior))
    return tuple(np.round(shift + prior, 6).tolist())


def _is_silent(rows: Rows, coefficients: Coefficients) -> bool:
    """Say whether many offers have looked like value, and hardly any of them is."""
    tempting = rows[rows[:, SHARP] > VALUE_FROM]
    seen, real = tempting[:, WEIGHT].sum(), tempting[:, WEIGHT] @ (tempting[:, INPUTS] @ coefficients > VALUE_FROM)
    return bool(seen >= SILENT_FROM and real < SILENT_UNDER * seen)


def _claims(tips: Rows) -> Claims | None:
    if not (count := len(tips)):
        return None
    margin = Z95 * float(tips[:, CLV].std(ddof=1)) / count**0.5 if count >= FEWEST_FOR_INTERVAL else None
    return Claims(count, float(tips[:, CLAIMED].mean()), float(tips[:, CLV].mean()), margin)
