"""Which scores were awarded. No column says so, and it shows only in what a row lacks beside the rows around it."""

from collections import Counter
from datetime import date, timedelta

FORFEIT = 3  # goals to nil: the usual award, also for a match that was played out and so has its shots
NEARBY = 7  # days


class Awards:
    """A tally of one league's results in one file, which tells the scores that were awarded."""

    def __init__(self) -> None:
        self._results, self._half_times, self._shots = Counter[date](), Counter[date](), Counter[date]()

    def add_result(self, day: date, *, has_half_time: bool, has_shots: bool) -> None:
        self._results[day] += 1
        self._half_times[day] += has_half_time
        self._shots[day] += has_shots

    def is_awarded(self, day: date, goals: tuple[int, int], *, has_half_time: bool, has_shots: bool) -> bool:
        if has_half_time or min(goals) > 0 or not 0 < max(goals) <= FORFEIT:
            return False
        lacks_shots = not has_shots and self._most_others_have(self._shots, day)
        return self._most_others_have(self._half_times, day) and (lacks_shots or max(goals) == FORFEIT)

    def _most_others_have(self, figures: Counter[date], day: date) -> bool:
        """Say whether most other results around this day have these figures.

        A round that lacks them throughout has yet to be filled in, or is from before they were kept.
        """
        days = [day + timedelta(offset) for offset in range(-NEARBY, NEARBY + 1)]
        same_day = self._results[day] - 1
        if same_day > 1 and not figures[day]:
            return False
        return 2 * sum(figures[each] for each in days) > sum(self._results[each] for each in days) - 1
