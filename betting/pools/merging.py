"""From rows to few coupons, with each row on exactly one."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from betting.pools.payouts import Picks
from betting.pools.search import Rows

Marks = NDArray[np.uint32]  # by leg and coupon, with a bit for each start number

EFFORT = 50_000  # rows, summed over the orders of the legs that are tried


def merged(rows: Rows) -> list[Picks]:
    """Merge rows into few coupons, and return the largest first.

    The order in which legs are joined matters, so several are tried.
    """
    marks = np.uint32(1) << rows
    widest_first = sorted(range(len(rows)), key=lambda leg: -_spread(rows[leg]))
    turns = [widest_first[first:] + widest_first[:first] for first in range(len(rows))]
    orders = [order for turn in turns for order in (turn, turn[::-1])][: 1 + EFFORT // rows.shape[1]]
    fewest = min((_merged_in(order, marks) for order in orders), key=lambda found: found.shape[1])
    sizes, numbers = np.bitwise_count(fewest).prod(axis=0, dtype=np.int64), cache(_numbers)
    return [tuple(map(numbers, coupon)) for coupon in fewest.T[np.argsort(-sizes, kind="stable")].tolist()]


def _spread(numbers: NDArray[np.uint8]) -> float:
    """Return how many horses a leg has in effect, where one that is on few rows counts for little."""
    return float(len(numbers) ** 2 / (np.bincount(numbers) ** 2).sum())


def _merged_in(order: Sequence[int], marks: Marks) -> Marks:
    """Merge the coupons that differ in one leg alone, leg by leg in this order. After one turn, no two differ so."""
    for leg in order:
        rest = np.delete(marks, leg, axis=0)
        places = np.lexsort(rest)
        firsts = np.flatnonzero(np.append(True, np.diff(rest[:, places]).any(axis=0)))
        joined = np.bitwise_or.reduceat(marks[leg, places], firsts)
        marks = marks[:, places[firsts]]
        marks[leg] = joined
    return marks


def _numbers(bits: int) -> tuple[int, ...]:
    return tuple(number for number in range(bits.bit_length()) if bits >> number & 1)
