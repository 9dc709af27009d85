"""How a paid plan is spent: every competition is polled at one pace, the quickest that the credits allow."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sources.feeds.odds_api.budget import CLOSE, DAY, FREE_PLAN, HOUR, LAST_CALL, MINUTE, Calendar, Credits, period

SOONEST = 3 * MINUTE  # between two paid calls for one page
SLOWEST = HOUR  # near a start; with fewer credits than that takes, calls are chosen one by one
SLOWER = {1.5 * HOUR: 1, 6 * HOUR: 3, DAY: 8, 8 * DAY: 30}  # within this time of the next start, by this factor
POLLED = 0.9  # of the credits; the rest is for scores, and for moves of the sharp price
# Football's handicaps and totals are bought if polls can then still come this often. An answer without them withdraws
# them, so they are given up less readily than they are taken on.
ADD_LINES, KEEP_LINES = 6 * MINUTE, 12 * MINUTE


@dataclass(frozen=True)
class Pace:
    interval: timedelta  # near a start; below SOONEST it quickens only the earlier polls
    with_lines: bool

    def next_poll(self, calendar: Calendar, last: datetime | None, now: datetime) -> datetime | None:
        """The last one before each start is late enough to be a closing price."""
        last = last or now - 8 * DAY
        for start in calendar.starts:
            polls = [max(last + self.interval * factor, start - within) for within, factor in SLOWER.items()]
            closing = [start - 15 * MINUTE] if last < start - CLOSE else []
            if (at := max(min(polls + closing), last + SOONEST, now)) < start - LAST_CALL:
                return at
        return None

    def cost(self, calendars: Collection[Calendar], now: datetime) -> float:
        """Over the budget's period."""
        return _cost(_demand(calendars, now, self.with_lines), self.interval.total_seconds())


def affordable_pace(calendars: Collection[Calendar], credits: Credits, has_lines: bool, now: datetime) -> Pace | None:
    """None for a plan that is too small to poll with."""
    if credits.monthly <= FREE_PLAN:
        return None
    allowance = POLLED * credits.allowance(now, foreseen=1)
    with_lines = _quickest(_demand(calendars, now, with_lines=True), allowance)
    if with_lines <= (KEEP_LINES if has_lines else ADD_LINES):
        return Pace(with_lines, with_lines=True)
    without = _quickest(_demand(calendars, now, with_lines=False), allowance)
    return Pace(without, with_lines=False) if without <= SLOWEST else None


def _demand(calendars: Collection[Calendar], now: datetime, with_lines: bool) -> Counter[int]:
    """By factor: the seconds of the period that are polled so, each times the cost of a poll."""
    demand: Counter[int] = Counter()
    end, bands = period(now).total_seconds(), [(within.total_seconds(), factor) for within, factor in SLOWER.items()]
    for calendar in calendars:
        cost, previous = calendar.cost_of(with_lines), 0.0
        for start in sorted({(start - now).total_seconds() for start in calendar.starts if start > now}):
            until = min(start, end)
            for within, factor in bands:
                if (since := max(previous, start - within)) < until:
                    demand[factor] += round(cost * (until - since))
                    until = since
            previous = start
    return demand


def _cost(demand: Counter[int], interval: float) -> float:
    return sum(seconds / max(interval * factor, SOONEST.total_seconds()) for factor, seconds in demand.items())


def _quickest(demand: Counter[int], allowance: float) -> timedelta:
    seconds = range(int(SLOWEST.total_seconds()) + 1)
    return timedelta(seconds=bisect_left(seconds, True, key=lambda interval: _cost(demand, interval) <= allowance))
