"""Among the rows that meet conditions on sums: how many they are, and the best by a score that adds up.

A row is packed into one integer, with the first leg's start number highest.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from betting.pools.payouts import Floats, Picks

Packed = NDArray[np.int64]
Whole = NDArray[np.signedinteger]
Rows = NDArray[np.uint8]  # start numbers, by leg and row

BITS = 5  # for a start number
STEPS = 4096  # in which the room under a limit is tabled
CELLS = 400_000  # in one leg's table, so there are fewer steps where there are many states
FEWEST_STEPS = 512  # with too many states for these, the room is tabled apart from them
DRAWS = 20_000
MOST_STATES = 60_000  # after any leg
DENSE = 2_000_000  # possible states, up to which a table tells them apart faster than sorting does
WORK = 8_000_000  # half-rows that are visited in counting the rows within a limit, beyond which a sample is counted


class Sum(NamedTuple):
    """The condition that a row's weights add up to between `least` and `most`.

    The weights are whole and not negative, such as 1 for a key horse.
    """

    weights: Sequence[Mapping[int, int]]  # by leg and start number
    least: int
    most: int


class Limit(NamedTuple):
    """The condition that a row's weights, which are any real numbers, add up to between `least` and `most`."""

    weights: Floats  # by leg and start number
    most: float
    least: float = -np.inf


class TooManyStates(Exception):
    """The error for sums that can come out in too many ways together to be searched."""


class Search:
    """A search among the rows of a frame that meet conditions on sums.

    A row's sums so far are its state. Knowing the best way on from each state makes a beam search exact.
    """

    def __init__(self, frame: Picks, sums: Sequence[Sum] = ()) -> None:
        self._frame = frame
        self._moves: list[NDArray[np.intp]] = []  # by leg, then by horse and state: the next state
        weights = [
            np.array([[each.weights[leg].get(n, 0) for n in numbers] for each in sums], np.int32).reshape(
                -1, len(numbers)
            )
            for leg, numbers in enumerate(frame)
        ]
        least = np.array([each.least for each in sums], int) - sum(leg.min(axis=1) for leg in weights)
        spread = [leg - leg.min(axis=1, keepdims=True) for leg in weights]
        most = least + [each.most - each.least for each in sums]
        to_come = sum(leg.max(axis=1) for leg in spread) + np.zeros(len(sums), int)
        states, is_dead = np.zeros((len(sums), 1), np.int32), np.zeros(1, bool)
        for leg in spread:
            to_come = to_come - leg.max(axis=1)
            moves, states, is_dead = _next_states(states, is_dead, leg, least, most, to_come)
            self._moves.append(moves)
        self._allowed = ~is_dead

    def count(self, limit: Limit | None = None) -> tuple[int, bool]:
        """Return how many rows are allowed, and whether that is exact. No row is listed."""
        ways = [self._allowed.astype(float)]  # by leg and state: the ways on that are allowed
        for moves in reversed(self._moves):
            ways.insert(0, ways[0][moves].sum(axis=0))
        if limit is None or not ways[0][0]:
            return int(ways[0][0]), True
        half = len(self._frame) // 2
        if len(ways[half]) * prod(map(len, self._frame[half:])) <= WORK:
            return self._count_within(limit, half), True
        return round(ways[0][0] * self._share_within(limit, ways)), False

    def _count_within(self, limit: Limit, half: int) -> int:
        """Count the allowed rows within the limit exactly, by meeting in the middle.

        The rows' second halves are sorted by weight, and each first half looks up those that fit.
        """
        weights = self._in_frame(limit.weights)
        first, second = (
            reduce(lambda a, b: np.add.outer(b, a).ravel(), part) for part in (weights[:half], weights[half:])
        )
        states, order = self._states_after(np.zeros(1, np.intp), self._moves[:half]), np.argsort(second)
        lightest = np.searchsorted(second[order], limit.least - first)
        heaviest = np.searchsorted(second[order], limit.most - first, side="right")
        found = 0
        for state in np.unique(states):
            fits = self._allowed[self._states_after(np.array([state]), self._moves[half:])][order]
            so_far, ours = np.append(0, np.cumsum(fits, dtype=np.int32)), states == state
            found += int((so_far[heaviest[ours]] - so_far[lightest[ours]]).clip(0).sum())
        return found

    def _share_within(self, limit: Limit, ways: Sequence[Floats]) -> float:
        """Draw allowed rows, each as likely as any other, and return the share of them that is within the limit."""
        random, state, total = np.random.default_rng(0), np.zeros(DRAWS, np.intp), np.zeros(DRAWS)
        for moves, weights, onward in zip(self._moves, self._in_frame(limit.weights), ways[1:], strict=True):
            so_far = onward[moves[:, state]].cumsum(axis=0)
            horse = (so_far <= random.random(DRAWS) * so_far[-1]).sum(axis=0)
            state, total = moves[horse, state], total + weights[horse]
        return float(np.mean((limit.least <= total) & (total <= limit.most)))

    @staticmethod
    def _states_after(states: NDArray[np.intp], legs: Sequence[NDArray[np.intp]]) -> NDArray[np.intp]:
        for moves in legs:
            states = moves[:, states].ravel()
        return states

    def best(self, scores: Floats, many: int) -> Packed:
        """Return the `many` allowed rows that score highest, in no order, or fewer if no more are allowed.

        `scores` are by leg and start number.
        """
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
        """Return the best rows as `best` does, but only among those within the limit.

        The limit is kept exactly. The best way on is known only to a step of room, so near ties may change places. With
        very many states it is only bounded, and the rows are good ones rather than the best.
        """
        gains, weights = self._in_frame(scores), self._in_frame(limit.weights)
        loads = [weight - weight.min() for weight in weights]
        room = min(limit.most - sum(map(min, weights)), sum(map(max, loads)) + 1)
        slack = room - max(limit.least - sum(map(min, weights)), 0)  # the most of it that a row may leave
        needed = [-best for best in self._ahead([-load for load in loads])]  # by the lightest way on
        heaviest = self._ahead(loads)
        if room <= needed[0][0] or slack < 0 or room - heaviest[0][0] > slack:
            return np.zeros(0, np.int64)
        steps = min(CELLS // max(moves.shape[1] for moves in self._moves), STEPS)
        tabled, steps = (self, steps) if steps >= FEWEST_STEPS else (Search(self._frame), STEPS)
        by_state = self._ahead(gains)
        in_steps = [(load / room * steps).astype(int) for load in loads]
        ahead = tabled._ahead_by_room(gains, in_steps, steps, int(slack / room * steps) + len(loads))
        rows, state, score, left = np.zeros(1, np.int64), np.zeros(1, np.intp), np.zeros(1), np.full(1, room)
        for leg, (moves, gain, load) in enumerate(zip(self._moves, gains, loads, strict=True)):
            options = np.full((len(moves), len(rows)), np.inf, np.float32)
            for place, move in enumerate(moves):
                after, then = left - load[place], move[state]
                fits = np.flatnonzero((after >= needed[leg + 1][then]) & (after - heaviest[leg + 1][then] <= slack))
                step = ((left[fits] - load[place]) / room * steps).astype(int)
                by_room = ahead[leg + 1][then[fits] if tabled is self else 0, step]
                options[place, fits] = -(score[fits] + gain[place] + np.minimum(by_room, by_state[leg + 1][then[fits]]))
            horse, parent = np.divmod(_smallest(options.ravel(), many), len(rows))
            rows = rows[parent] << BITS | np.array(self._frame[leg])[horse]
            state, score, left = moves[horse, state[parent]], score[parent] + gain[horse], left[parent] - load[horse]
        return rows

    def _in_frame(self, table: Floats) -> list[Floats]:
        return [table[leg, list(numbers)] for leg, numbers in enumerate(self._frame)]

    def _ahead(self, gains: Sequence[Floats]) -> list[Floats]:
        """Return the most that the remaining legs can gain, by leg and state."""
        ahead = [np.where(self._allowed, 0.0, -np.inf)]
        for moves, gain in zip(reversed(self._moves), reversed(gains), strict=True):
            ahead.insert(0, (ahead[0][moves] + gain[:, None]).max(axis=0))
        return ahead

    def _ahead_by_room(
        self, gains: Sequence[Floats], loads: Sequence[NDArray[np.intp]], steps: int, slack: int
    ) -> list[Floats]:
        """Return what `_ahead` does, but also by the steps of room left.

        The loads are rounded down, so no way on is missed.
        """
        ahead = [np.where(self._allowed[:, None] & (np.arange(steps + 1) <= slack), 0.0, -np.inf)]
        for leg in reversed(range(len(gains))):
            best = np.full((self._moves[leg].shape[1], steps + 1), -np.inf)
            for move, gain, load in zip(self._moves[leg], gains[leg], loads[leg], strict=True):
                if load <= steps:
                    best[:, load:] = np.maximum(best[:, load:], ahead[0][move, : steps + 1 - load] + gain)
            ahead.insert(0, best)
        return ahead


def _next_states(
    states: Whole, is_dead: NDArray[np.bool_], weights: Whole, least: Whole, most: Whole, to_come: Whole
) -> tuple[NDArray[np.intp], Whole, NDArray[np.bool_]]:
    """Add one leg, and return its moves, the states after it, and which of them no row can come through.

    All sums that can no longer fail are one, and so are all states that have failed. That keeps them few.
    """
    shape = weights.shape[1], len(is_dead)
    keys: Whole = np.zeros(shape, np.int64)
    dead, sums, size = np.tile(is_dead, (shape[0], 1)), [], 1
    for before, added, low, high, rest in zip(
        states, weights, least.tolist(), most.tolist(), to_come.tolist(), strict=True
    ):
        after = before + added[:, None]
        dead |= (after > high) | (after + rest < low)
        after[(after >= low) & (after + rest <= high)] = max(low, 0)
        sums.append(after.ravel())
        keys, size = keys * (top := int(after.max()) + 1) + after, size * top
    keys = np.where(dead, 0, keys + 1).ravel()
    if size < DENSE:
        places = np.full(size + 1, -1, np.int32)
        places[keys] = np.arange(len(keys))
        examples, moves = places[places >= 0].astype(np.intp), (np.cumsum(places >= 0) - 1)[keys]
    else:
        _, examples, moves = np.unique(keys, return_index=True, return_inverse=True)
    if len(examples) > MOST_STATES:
        raise TooManyStates
    after_all = np.array([each[examples] for each in sums], np.int32).reshape(len(sums), len(examples))
    return moves.reshape(shape), after_all, dead.ravel()[examples]


def unpacked(rows: Packed, legs: int) -> Rows:
    return np.array([(rows >> BITS * place & 2**BITS - 1).astype(np.uint8) for place in reversed(range(legs))])


def _smallest(values: Floats, many: int) -> NDArray[np.intp]:
    """Return the indices of the `many` smallest finite values."""
    limit = np.partition(values, many)[many] if many < len(values) else np.inf
    below = np.flatnonzero(values < limit)
    return below if limit == np.inf else np.append(below, np.flatnonzero(values == limit)[: many - len(below)])
