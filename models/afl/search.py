"""The genetic search for the subset of windows that calls the most line results."""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from models.afl.windows import WINDOWS, Stretch, Subsets
from models.lines import Floats

Counts = NDArray[np.int64]

CANDIDATES = 1000  # in whole broods
BROOD, PARENTS = 50, 10
FIRST_SIZES = 2, 6


class Scorer:
    """A counter of the line results that subsets of windows call rightly.

    All that does not depend on the subset is worked out once.
    """

    def __init__(self, stretch: Stretch) -> None:
        opinions = stretch.opinions()
        left, right = stretch.equations(opinions)
        agreement = (opinions * stretch.covers[..., None])[stretch.first :]
        self._arrays = [np.ascontiguousarray(each.T) for each in (left[:-1], right[:-1], agreement)]

    def __call__(self, subsets: Subsets) -> Counts:
        hits, size = np.zeros(len(subsets), np.int64), int(subsets.sum(axis=1).max())
        left, right, agreement = self._arrays
        room = np.empty((size + 1, size + 1, right.shape[1]))
        _count(subsets, left, right, agreement, room, np.empty(size, np.int64), hits)
        return hits


@dataclass(frozen=True)
class Found:
    subset: Subsets
    hits: int


def search(stretch: Stretch, rng: np.random.Generator) -> Found:
    """Return the best subset that a genetic search finds.

    It tries small subsets at random, and then broods of the best so far, each with a window added, dropped or swapped.
    """
    score = Scorer(stretch)
    best, hits = np.zeros((0, len(WINDOWS)), bool), np.zeros(0, np.int64)
    for tried in range(0, CANDIDATES, BROOD):
        brood = _mutants(best[rng.integers(len(best), size=BROOD)], rng) if tried else founders(BROOD, rng)
        best, hits = np.concatenate([best, brood]), np.concatenate([hits, score(brood)])
        _, distinct = np.unique(best @ (1 << np.arange(len(WINDOWS))), return_index=True)
        kept = distinct[np.lexsort((distinct, -hits[distinct]))[:PARENTS]]
        best, hits = best[kept], hits[kept]
    return Found(best[0], int(hits[0]))


def founders(count: int, rng: np.random.Generator, sizes: tuple[int, int] = FIRST_SIZES) -> Subsets:
    ranks = rng.random((count, len(WINDOWS))).argsort(axis=1)
    return ranks < rng.integers(*sizes, size=(count, 1), endpoint=True)


def _mutants(parents: Subsets, rng: np.random.Generator) -> Subsets:
    rows, lots = np.arange(len(parents)), rng.random(parents.shape)
    inside, outside = (lots * parents).argmax(axis=1), (lots * ~parents).argmax(axis=1)
    add, swap, drop = rng.integers(3, size=len(parents)) == np.arange(3)[:, None]
    children = parents.copy()
    children[rows, inside] = add
    children[rows, outside] |= add | swap | (drop & (parents.sum(axis=1) == 1))
    return children


@numba.njit(cache=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _count(
    subsets: Subsets, left: Floats, right: Floats, agreement: Floats, room: Floats, chosen: Counts, hits: Counts
) -> None:
    """Write each subset's number of right calls into `hits`.

    The weights are found by Gaussian elimination for all rounds at once. The round is the last index, so the inner
    loops vectorise.
    """
    rounds = right.shape[1]
    for candidate in range(len(subsets)):
        size = 0
        for window in range(subsets.shape[1]):
            if subsets[candidate, window]:
                chosen[size] = window
                size += 1
        spare = room[size, 0]
        for i in range(size):  # the upper triangle, with the right-hand side as its last column
            for j in range(i, size + 1):
                cell, source = room[i, j], left[chosen[i], chosen[j]] if j < size else right[chosen[i]]
                for r in range(rounds):
                    cell[r] = source[r]
        for k in range(size):
            for i in range(k + 1, size):
                above, pivot = room[k, i], room[k, k]
                for r in range(rounds):
                    spare[r] = above[r] / pivot[r]
                for j in range(i, size + 1):
                    cell, source = room[i, j], room[k, j]
                    for r in range(rounds):
                        cell[r] -= spare[r] * source[r]
        for i in range(size - 1, -1, -1):  # the last column becomes the weights
            weight, pivot = room[i, size], room[i, i]
            for j in range(i + 1, size):
                cell, source = room[i, j], room[j, size]
                for r in range(rounds):
                    weight[r] -= cell[r] * source[r]
            for r in range(rounds):
                weight[r] /= pivot[r]
        right_calls = 0
        for game in range(agreement.shape[1]):
            for r in range(rounds):
                spare[r] = 0.0
            for i in range(size):
                weight, source = room[i, size], agreement[chosen[i], game]
                for r in range(rounds):
                    spare[r] += weight[r] * source[r]
            for r in range(rounds):
                right_calls += spare[r] > 0
        hits[candidate] = right_calls
