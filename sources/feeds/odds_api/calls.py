"""The paid calls that one competition could use, and what each is worth."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec import Struct

from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.prices.market_view import Chances, consensus, distance, sharp
from sources.feeds.odds_api.budget import DAY, HOUR, MINUTE, Call, Endpoint, period
from sources.feeds.odds_api.queries import NAME

SOONEST = 3 * MINUTE  # between two paid calls for one page
NIGHT = 8 * HOUR  # a longer gap between starts ends a match day
CLOSE = 20 * MINUTE  # prices this near the start are closing prices
LAST_LOOK = 30 * MINUTE  # before the start, for prices to tip at
LAST_CALL = 2 * MINUTE  # before the start; later prices may be from play
SCORES_COST, SCORES_KEPT = 2, 3 * DAY
SMALLEST_MOVE = 0.015  # of a probability; a smaller one leaves no bookmaker's price worth taking
SLOWING = 0.8  # the time between polls grows with this power of the time to the next start

# What a call is worth for each match that it serves.
LOOKS = {4: 1.0, 26: 0.4, 10: 0.15, 50: 0.1, 2: 0.1, 74: 0.05, 18: 0.05, 7: 0.05}  # by hours before a day's first start
TEAM_NEWS = 0.2  # an hour before each start, when the line-ups move prices
CLOSING, CLOSING_OF_A_BET = 0.05, 3.0
MOVE, LARGE_MOVE = 4.0, 0.04  # the worth of a large move of the sharp price, and its size
SCORES = {0: 6.0, 3: 2.0, 24: 1.0}  # of a bet, by hours after they are expected; a postponed match never has one


class Calendar(Struct, frozen=True):
    """One competition, as its free listing shows it."""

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
        """`pace` is the hours between polls just before a start."""
        for start in self.starts:
            if start > now:
                wait = max(pace * _hours_to(start, last) ** SLOWING * HOUR, SOONEST)
                if (at := max(last + wait, now)) < start - LAST_CALL:
                    return at
        return None


def price_calls(competition: str, calendar: Calendar, staked: Sequence[datetime], now: datetime) -> Iterator[Call]:
    """`staked` holds the starts of the events that have bets on them."""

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


def sharp_chances(events: Iterable[Event], market: str) -> dict[int, Chances]:
    """Return what the keyless sharp feeds say, by event."""
    books = (
        (event.id, [book for feed in event.feeds if feed.feed.is_sharp for book in feed.books]) for event in events
    )
    return {event: chances for event, its in books if (chances := sharp(its, market))}


def move(events: Sequence[Event], market: str, at_last_call: Mapping[int, Chances]) -> float:
    """Return how far the sharp prices have moved away from the service's quotes, summed over the events.

    A gap that was there at the last call is a difference of opinion, which another call would only show again.
    """
    total, now = 0.0, sharp_chances(events, market)
    for event in (event for event in events if event.id in now):
        moved = distance(now[event.id], at_last_call[event.id]) if event.id in at_last_call else 1.0
        if moved >= SMALLEST_MOVE:
            quoted = consensus([book for feed in event.feeds if feed.origin == NAME for book in feed.books], market)
            if quoted and (gap := distance(now[event.id], quoted)) >= SMALLEST_MOVE:
                total += min(moved, gap)
    return total


def move_calls(competition: str, calendar: Calendar, size: float, last: datetime, now: datetime) -> Iterator[Call]:
    """A move is worth little soon after the last call, so that a restless market cannot take all the credits."""
    if size:
        worth = MOVE * min(size / LARGE_MOVE, 1) * min((now - last) / HOUR, 1) ** 2
        yield Call(competition, Endpoint.PRICES, now, calendar.cost, worth / calendar.cost)


def score_calls(competition: str, staked: Sequence[datetime], after: timedelta, now: datetime) -> Iterator[Call]:
    """Yield one for each match day's bets, when the last has ended. A score that may include extra time is no use."""
    in_90_minutes = (start for start in staked if not competition_of(competition).can_go_to_extra_time(start))
    for starts in _match_days(sorted(start for start in in_90_minutes if now < start + SCORES_KEPT)):
        for hours, worth in SCORES.items():
            if (at := starts[-1] + after + hours * HOUR) <= now or not hours:  # the first will most likely do
                yield Call(competition, Endpoint.SCORES, at, SCORES_COST, worth * len(starts) / SCORES_COST)


def _hours_to(start: datetime, at: datetime) -> float:
    """One is added, so that the polls do not crowd together at the very start."""
    return 1 + (start - at) / HOUR


def _match_days(starts: Sequence[datetime]) -> list[list[datetime]]:
    days: list[list[datetime]] = []
    for start in starts:
        if not days or start - days[-1][-1] > NIGHT:
            days.append([])
        days[-1].append(start)
    return days
