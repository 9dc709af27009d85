"""The best rows by a score that is a sum over the legs, among those that meet conditions on counts.

A row is packed into one integer, with the first leg's start number highest.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from betting.pools.payouts import Floats, Picks

Packed = NDArray[np.int64]
Rows = NDArray[np.uint8]  # start numbers, by leg and row

BITS = 5  # for a start number, and for a count


class Count(NamedTuple):
    """From `least` to `most` of a row's horses are among these."""

    horses: Sequence[Collection[int]]  # leg by leg
    least: int
    most: int


class Search:
    """A row's counts so far are its state. Knowing the best way on from each state makes a beam search exact."""

    def __init__(self, frame: Picks, counts: Sequence[Count] = ()) -> None:
        self._frame = frame
        self._moves: list[NDArray[np.intp]] = []  # by leg, then by horse and state: the next state
        states = np.zeros(1, np.int64)
        for leg, numbers in enumerate(frame):
            steps = [sum((n in c.horses[leg]) << BITS * place for place, c in enumerate(counts)) for n in numbers]
            states, moves = np.unique(np.add.outer(steps, states).ravel(), return_inverse=True)
            self._moves.append(moves.reshape(len(numbers), -1))
        self._allowed = np.ones(len(states), bool)
        for place, count in enumerate(counts):
            found = (states >> BITS * place) % 2**BITS
            self._allowed &= (count.least <= found) & (found <= count.most)

    def best(self, scores: Floats, many: int) -> Packed:
        """In no order, and fewer if no more are allowed. `scores` are by leg and start number."""
        gains = [scores[leg, list(numbers)] for leg, numbers in enumerate(self._frame)]
        ahead = [np.where(self._allowed, 0.0, -np.inf)]
        for moves, gain in zip(reversed(self._moves), reversed(gains), strict=True):
            ahead.insert(0, (ahead[0][moves] + gain[:, None]).max(axis=0))
        if ahead[0][0] == -np.inf:
            return np.zeros(0, np.int64)
        rows, state, shortfall = np.zeros(1, np.int64), np.zeros(1, np.intp), np.zeros(1, np.float32)
        for leg, (moves, gain) in enumerate(zip(self._moves, gains, strict=True)):
            # What each horse loses against the best way on. A dead end is never entered, so its figure is idle.
            loss = np.where(ahead[leg] > -np.inf, ahead[leg], 0) - (ahead[leg + 1][moves] + gain[:, None])
            options = loss.astype(np.float32)[:, state]
            options += shortfall
            kept = _smallest(options.ravel(), many)
            horse, parent = np.divmod(kept, len(rows))
            rows = rows[parent] << BITS | np.array(self._frame[leg])[horse]
            state, shortfall = moves[horse, state[parent]], options[horse, parent]
        return rows


def unpacked(rows: Packed, legs: int) -> Rows:
    return np.array([(rows >> BITS * place & 2**BITS - 1).astype(np.uint8) for place in reversed(range(legs))])


def _smallest(values: Floats, many: int) -> NDArray[np.intp]:
    """The places of so many finite values."""
    limit = np.partition(values, many)[many] if many < len(values) else np.inf
    below = np.flatnonzero(values < limit)
    return below if limit == np.inf else np.append(below, np.flatnonzero(values == limit)[: many - len(below)])
