"""Dates that the rest of a league's results contradict. The rows' order plays no part."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise

NEAR, FAR = 15, 30  # days to the nearest match whose date can be read in only one way
FULL_YEAR = 15  # such dates; among so many, a gap is a real break in play
TYPING_ERRORS = 2  # more swapped dates than this are a program's work
LONE = 180  # days to the nearest other match day; a summer's or a winter's break is shorter
ROWS_PER_STRAY = 10


class MatchDays:
    """The dates of one league's matches in one file."""

    def __init__(self, days: Iterable[date]) -> None:
        self._rows = Counter(days)
        self._certain = sorted(day for day in self._rows if _swapped(day) == day)
        self._in_year = Counter(day.year for day in self._certain)
        # How far each other date is from a certain one: as it is read, and with its day and month swapped.
        self._gaps = {
            day: (_gap(day, self._certain), _gap(_swapped(day), self._certain))
            for day in self._rows
            if self._certain and _swapped(day) != day
        }
        self._misplaced = {day for day, (read, swapped) in self._gaps.items() if read > FAR and swapped <= NEAR}

    def mixed_up(self) -> set[date]:
        """Return the dates that seem swapped, if there are so many that no day up to the 12th can be trusted."""
        well_placed = sum(swapped > FAR and read <= NEAR for read, swapped in self._gaps.values())
        are_most = len(self._misplaced) > max(1, 2 * well_placed)
        if not are_most and len(self._in_breaks()) <= TYPING_ERRORS:
            return set()
        return {day for day, (read, swapped) in self._gaps.items() if swapped <= NEAR < read}

    def mistyped(self) -> set[date]:
        """Return the few stray dates that have their day and month swapped, or the wrong year."""
        days = sorted(self._rows)
        apart = [True, *((later - day).days > LONE for day, later in pairwise(days)), True]
        lone = {day for place, day in enumerate(days) if apart[place] and apart[place + 1]}
        are_few = sum(self._rows[day] for day in lone) * ROWS_PER_STRAY <= self._rows.total()
        return self._in_breaks() | (lone if are_few else set())

    def _in_breaks(self) -> set[date]:
        return {day for day in self._misplaced if self._in_year[day.year] >= FULL_YEAR}


def _swapped(day: date) -> date:
    return day if day.day > 12 else date(day.year, day.day, day.month)


def _gap(day: date, others: Sequence[date]) -> int:
    place = bisect_left(others, day)
    return min(abs((other - day).days) for other in others[max(place - 1, 0) : place + 1])
