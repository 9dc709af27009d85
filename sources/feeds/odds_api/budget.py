"""The month's credits, and which calls a small plan buys with them, so that they last and go where kick-offs are near.

Every call that the coming week could use is ranked by its worth for a credit, and the week's allowance buys them from
the top. Each sport's feed is read in a thread of its own, but all rank the same calendars, and so agree.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from dateutil.relativedelta import relativedelta
from msgspec import Struct

from sources.feeds.odds_api import extra_time

FREE_PLAN = 500
FORESEEN = 0.75  # of the spending; the rest is for bets and games that are not yet known
SPARE = 4  # credits that are never planned, for two sports that call at once
WEEK, DAY, HOUR, MINUTE = timedelta(weeks=1), timedelta(days=1), timedelta(hours=1), timedelta(minutes=1)
NIGHT = 8 * HOUR  # a longer gap between starts ends a match day
CLOSE = 20 * MINUTE  # prices this near the start are closing prices
LAST_LOOK = 30 * MINUTE  # before the start, for prices to tip at
LAST_CALL = 2 * MINUTE  # before the start; later prices may be from play
SCORES_COST, SCORES_KEPT = 2, 3 * DAY

# What a call is worth for each match that it serves.
LOOKS = {4: 1.0, 26: 0.4, 10: 0.15, 50: 0.1, 2: 0.1, 74: 0.05, 18: 0.05, 7: 0.05}  # by hours before a day's first start
TEAM_NEWS = 0.2  # an hour before each start, when the line-ups move prices
CLOSING, CLOSING_OF_A_BET = 0.05, 3.0
SCORES = {0: 6.0, 3: 2.0, 24: 1.0}  # of a bet, by hours after they are expected; a postponed match never has one


class Endpoint(StrEnum):
    PRICES = "odds"
    SCORES = "scores"


class Credits(Struct, frozen=True):
    left: int
    monthly: int
    at: datetime

    def as_of(self, now: datetime) -> "Credits":
        return self if now < _month(self.at)[1] else Credits(self.monthly, self.monthly, now)

    def allowance(self, now: datetime, foreseen: float = FORESEEN) -> float:
        """For the `period`: its even share of what is left, less whatever has been spent ahead of the month."""
        first, end = _month(now)
        usable, ahead = max(0, self.left - SPARE), period(now)
        share = usable * (ahead / (end - now))
        later = self.monthly * ((end - now - ahead) / (end - first))
        return max(share * min(1.0, DAY / ahead), foreseen * min(share, usable - later))


class Calendar(Struct, frozen=True):
    """One competition, as its free listing shows it."""

    starts: list[datetime]  # in order, with those of the past day
    cost: int  # of its prices
    weight: float  # of a match, for one credit
    lines_cost: int = 0  # more, for the markets that only a large plan buys

    def cost_of(self, with_lines: bool) -> int:
        return self.cost + with_lines * self.lines_cost


@dataclass(frozen=True, slots=True)
class Call:
    competition: str
    endpoint: Endpoint
    at: datetime
    early: timedelta  # a call made this much sooner has done its job
    cost: int
    worth: float  # for one credit


def period(now: datetime) -> timedelta:
    """How far to plan. Until its last day, some of the month is always held back."""
    remaining = _month(now)[1] - now
    return min(WEEK, remaining, max(DAY, remaining / 2))


def price_calls(competition: str, calendar: Calendar, staked: Sequence[datetime], now: datetime) -> Iterator[Call]:
    """`staked` holds the starts of the events that have bets on them."""

    def call(at: datetime, early: timedelta, worth: float) -> Call:
        return Call(competition, Endpoint.PRICES, at, early, calendar.cost, worth * calendar.weight)

    for starts in _match_days(calendar.starts):
        if ahead := sum(now < start - LAST_LOOK for start in starts):
            for hours, worth in LOOKS.items():
                yield call(starts[0] - hours * HOUR, hours * HOUR / 4, worth * ahead)
    for start, matches in Counter(calendar.starts).items():
        if now < start - LAST_LOOK:
            yield call(start - 55 * MINUTE, 15 * MINUTE, TEAM_NEWS * matches)
        if now < start - LAST_CALL:
            bets = sum(abs(start - other) <= CLOSE / 2 for other in staked)
            worth = CLOSING * matches + CLOSING_OF_A_BET * bets / calendar.cost
            yield call(start - 15 * MINUTE, CLOSE - 15 * MINUTE, worth)


def score_calls(competition: str, staked: Sequence[datetime], after: timedelta, now: datetime) -> Iterator[Call]:
    """One for each match day's bets, when the last of them has ended."""
    for starts in _match_days(sorted(start for start in staked if now < start + SCORES_KEPT)):
        for hours, worth in SCORES.items():
            if (at := starts[-1] + after + hours * HOUR) <= now or not hours:  # the first will most likely do
                yield Call(
                    competition, Endpoint.SCORES, at, timedelta(), SCORES_COST, worth * len(starts) / SCORES_COST
                )


def prompt_score_calls(competition: str, staked: Sequence[datetime], now: datetime) -> Iterator[Call]:
    """For matches that can go to extra time, whose scores count only if they are read before that could have ended."""
    for start, bets in Counter(staked).items():
        worth = SCORES[0] * bets / SCORES_COST
        for wait in extra_time.READINGS if now < start + extra_time.EARLIEST_END else ():
            yield Call(competition, Endpoint.SCORES, start + wait, timedelta(), SCORES_COST, worth)


def affordable(
    calls: Iterable[Call], made: Mapping[tuple[str, Endpoint], datetime], credits: Credits, now: datetime
) -> list[Call]:
    """Those that the allowance buys, the earliest first. `made` holds the last call of each kind."""
    allowance, until = credits.allowance(now), now + period(now)
    bought, overdue = [], set()
    for call in sorted(calls, key=lambda call: (-call.worth, call.at, call.competition)):
        kind = call.competition, call.endpoint
        done = kind in made and made[kind] >= call.at - call.early
        if done or call.at >= until or call.cost > allowance or (call.at <= now and kind in overdue):
            continue
        if call.at <= now:  # one call makes up for all that were missed
            overdue.add(kind)
        allowance -= call.cost
        bought.append(call)
    return sorted(bought, key=lambda call: call.at)


def _match_days(starts: Sequence[datetime]) -> list[list[datetime]]:
    days: list[list[datetime]] = []
    for start in starts:
        if not days or start - days[-1][-1] > NIGHT:
            days.append([])
        days[-1].append(start)
    return days


def _month(instant: datetime) -> tuple[datetime, datetime]:
    first = datetime(instant.year, instant.month, 1, tzinfo=UTC)
    return first, first + relativedelta(months=1)
