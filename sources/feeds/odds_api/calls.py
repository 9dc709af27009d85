"""The paid calls that one competition could use, and what each is worth."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec import Struct

from betting.competitions.competition import competition_of
from sources.feeds.odds_api.budget import DAY, HOUR, MINUTE, Call, Endpoint, period

SOONEST = 3 * MINUTE  # between two paid calls for one page
NIGHT = 8 * HOUR  # a longer gap between starts ends a match day
CLOSE = 20 * MINUTE  # prices this near the start are closing prices
LAST_LOOK = 30 * MINUTE  # before the start, for prices to tip at
LAST_CALL = 2 * MINUTE  # before the start; later prices may be from play
SCORES_COST, SCORES_KEPT = 2, 3 * DAY
UPDATED_WITHIN = MINUTE / 2  # the service's prices lag, so those from just after a move are from before it
SLOWING = 0.8  # the time between polls grows with this power of the time to the next start

# What a call is worth for each match that it serves.
LOOKS = {4: 1.0, 26: 0.4, 10: 0.15, 50: 0.1, 2: 0.1, 74: 0.05, 18: 0.05, 7: 0.05}  # by hours before a day's first start
TEAM_NEWS = 0.2  # an hour before each start, when the line-ups move prices
CLOSING, CLOSING_OF_A_BET = 0.05, 3.0
CONFIRMING = 4.0  # for the tips that wait for it
SCORES = {0: 6.0, 3: 2.0, 24: 1.0}  # of a bet, by hours after they are expected; a postponed match never has one


class Calendar(Struct, frozen=True):
    """One competition's starts, as its free listing shows them, and what its prices cost."""

    starts: list[datetime]  # in order, with those of the past day
    cost: int  # of its prices
    weight: float  # of a match, for one credit

    def polling_cost(self, now: datetime) -> float:
        """Return the credits that the budget's period would take at a pace of 1, by the integral of `next_poll`."""
        end, polls = now + period(now), 0.0
        for since, start in pairwise([now, *(start for start in self.starts if start > now)]):
            far, near = (_hours_to(start, min(at, end)) ** (1 - SLOWING) for at in (since, start))
            polls += (far - near) / (1 - SLOWING)
        return polls * self.cost

    def next_poll(self, pace: float, last: datetime, now: datetime) -> datetime | None:
        """Return when to poll next, or None if no start is left.

        `pace` is the hours between polls just before a start.
        """
        for start in self.starts:
            if start > now:
                wait = max(pace * _hours_to(start, last) ** SLOWING * HOUR, SOONEST)
                if (at := max(last + wait, now)) < start - LAST_CALL:
                    return at
        return None


def price_calls(competition: str, calendar: Calendar, staked: Sequence[datetime], now: datetime) -> Iterator[Call]:
    """Yield the calls for prices that a competition could use.

    `staked` holds the starts of the events that have bets on them.
    """

    def call(at: datetime, early: timedelta, worth: float) -> Call:
        return Call(competition, Endpoint.PRICES, at, calendar.cost, worth * calendar.weight, early)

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


def confirming_calls(
    competition: str, calendar: Calendar, awaited: Sequence[datetime], last: datetime, now: datetime
) -> Iterator[Call]:
    """Yield a call for the tips that wait for prices from after these instants, unless the `last` call was that.

    It is worth little soon after the last call, so that a restless market cannot take all the credits.
    """
    if due := [at + UPDATED_WITHIN for at in awaited if at + UPDATED_WITHIN > last]:
        at = max(min(due), now)
        worth = CONFIRMING * min((at - last) / HOUR, 1) ** 2
        yield Call(competition, Endpoint.PRICES, at, calendar.cost, worth / calendar.cost)


def score_calls(competition: str, staked: Sequence[datetime], after: timedelta, now: datetime) -> Iterator[Call]:
    """Yield a call for the scores of each match day's bets, due when the last match has ended.

    A score that may include extra time is no use.
    """
    in_90_minutes = (start for start in staked if not competition_of(competition).can_go_to_extra_time(start))
    for starts in _match_days(sorted(start for start in in_90_minutes if now < start + SCORES_KEPT)):
        for hours, worth in SCORES.items():
            if (at := starts[-1] + after + hours * HOUR) <= now or not hours:  # the first will most likely do
                yield Call(competition, Endpoint.SCORES, at, SCORES_COST, worth * len(starts) / SCORES_COST)


def _hours_to(start: datetime, at: datetime) -> float:
    """Return the hours to a start, plus one so that the polls do not crowd together at the very start."""
    return 1 + (start - at) / HOUR


def _match_days(starts: Sequence[datetime]) -> list[list[datetime]]:
    days: list[list[datetime]] = []
    for start in starts:
        if not days or start - days[-1][-1] > NIGHT:
            days.append([])
        days[-1].append(start)
    return days
