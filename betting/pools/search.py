"""The best rows by a score that is a sum over the legs, among those that meet conditions on counts and on a second sum.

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
STEPS = 4096  # in which the room under a limit is tabled
CELLS = 400_000  # in one leg's table, so there are fewer steps where there are many states
FEWEST_STEPS = 64


class Count(NamedTuple):
    """From `least` to `most` of a row's horses are among these."""

    horses: Sequence[Collection[int]]  # leg by leg
    least: int
    most: int


class Limit(NamedTuple):
    """A row's weights sum to `most` at most."""

    weights: Floats  # by leg and start number
    most: float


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
        gains = self._in_frame(scores)
        ahead = self._ahead(gains)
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

    def best_within(self, limit: Limit, scores: Floats, many: int) -> Packed:
        """As `best`, among the rows within the limit.

        The limit is kept exactly. The best way on is known only to a step of room, so near ties may change places.
        """
        gains, weights = self._in_frame(scores), self._in_frame(limit.weights)
        loads = [weight - weight.min() for weight in weights]
        room = min(limit.most - sum(map(min, weights)), sum(map(max, loads)) + 1)
        needed = [-best for best in self._ahead([-load for load in loads])]  # by the lightest way on
        if room <= needed[0][0]:
            return np.zeros(0, np.int64)
        steps = min(max(CELLS // len(self._allowed), FEWEST_STEPS), STEPS)
        ahead = self._ahead_by_room(gains, [(load / room * steps).astype(int) for load in loads], steps)
        rows, state, score, left = np.zeros(1, np.int64), np.zeros(1, np.intp), np.zeros(1), np.full(1, room)
        for leg, (moves, gain, load) in enumerate(zip(self._moves, gains, loads, strict=True)):
            options = np.full((len(moves), len(rows)), np.inf, np.float32)
            for place, move in enumerate(moves):
                fits = np.flatnonzero(left - load[place] >= needed[leg + 1][move][state])
                step = ((left[fits] - load[place]) / room * steps).astype(int)
                options[place, fits] = -(score[fits] + gain[place] + ahead[leg + 1][move[state[fits]], step])
            horse, parent = np.divmod(_smallest(options.ravel(), many), len(rows))
            rows = rows[parent] << BITS | np.array(self._frame[leg])[horse]
            state, score, left = moves[horse, state[parent]], score[parent] + gain[horse], left[parent] - load[horse]
        return rows

    def _in_frame(self, table: Floats) -> list[Floats]:
        return [table[leg, list(numbers)] for leg, numbers in enumerate(self._frame)]

    def _ahead(self, gains: Sequence[Floats]) -> list[Floats]:
        """By leg and state: the most that the legs from there on can gain."""
        ahead = [np.where(self._allowed, 0.0, -np.inf)]
        for moves, gain in zip(reversed(self._moves), reversed(gains), strict=True):
            ahead.insert(0, (ahead[0][moves] + gain[:, None]).max(axis=0))
        return ahead

    def _ahead_by_room(self, gains: Sequence[Floats], loads: Sequence[NDArray[np.intp]], steps: int) -> list[Floats]:
        """As `_ahead`, and then by the steps of room left. The loads are rounded down, so no way on is missed."""
        ahead = [np.where(self._allowed[:, None], np.zeros(steps + 1), -np.inf)]
        for leg in reversed(range(len(gains))):
            best = np.full((self._moves[leg].shape[1], steps + 1), -np.inf)
            for move, gain, load in zip(self._moves[leg], gains[leg], loads[leg], strict=True):
                if load <= steps:
                    best[:, load:] = np.maximum(best[:, load:], ahead[0][move, : steps + 1 - load] + gain)
            ahead.insert(0, best)
        return ahead


def unpacked(rows: Packed, legs: int) -> Rows:
    return np.array([(rows >> BITS * place & 2**BITS - 1).astype(np.uint8) for place in reversed(range(legs))])


def _smallest(values: Floats, many: int) -> NDArray[np.intp]:
    """The places of so many finite values."""
    limit = np.partition(values, many)[many] if many < len(values) else np.inf
    below = np.flatnonzero(values < limit)
    return below if limit == np.inf else np.append(below, np.flatnonzero(values == limit)[: many - len(below)])
