"""The month's credits, and the one queue in which all paid calls compete for them.

Every call that the coming week could use is ranked by its worth for a credit, and the week's allowance buys them from
the top. What is left over is spent on polls. Each sport's feed is read in a thread of its own, but all rank the same
calendars, and so agree.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from dateutil.relativedelta import relativedelta
from msgspec import Struct

FREE_PLAN = 500
FORESEEN = 0.75  # of the free plan's spending; the rest is for bets and games that are not yet known
SPARE = 4  # credits that are never planned, for two sports that call at once
WEEK, DAY, HOUR, MINUTE = timedelta(weeks=1), timedelta(days=1), timedelta(hours=1), timedelta(minutes=1)


class Endpoint(StrEnum):
    PRICES = "odds"
    SCORES = "scores"


@dataclass(frozen=True, slots=True)
class Call:
    competition: str
    endpoint: Endpoint
    at: datetime
    cost: int
    worth: float  # for one credit
    early: timedelta = timedelta(0)  # a call made this much sooner has done its job


class Credits(Struct, frozen=True):
    left: int
    monthly: int
    at: datetime

    def as_of(self, now: datetime) -> "Credits":
        return self if now < _month(self.at)[1] else Credits(self.monthly, self.monthly, now)

    def allowance(self, now: datetime) -> float:
        """Return the `period`'s even share of what is left, less whatever has been spent ahead of the month."""
        first, end = _month(now)
        usable, ahead = max(0, self.left - SPARE), period(now)
        share = usable * (ahead / (end - now))
        later = self.monthly * ((end - now - ahead) / (end - first))
        foreseen = FORESEEN if self.monthly <= FREE_PLAN else 1
        return max(share * min(1.0, DAY / ahead), foreseen * min(share, usable - later))


def period(now: datetime) -> timedelta:
    """Return how far to plan. Until its last day, some of the month is always held back."""
    remaining = _month(now)[1] - now
    return min(WEEK, remaining, max(DAY, remaining / 2))


def affordable(
    calls: Iterable[Call], made: Mapping[tuple[str, Endpoint], datetime], credits: Credits, now: datetime
) -> tuple[list[Call], float]:
    """Return the calls that the allowance buys, and what is left of it. `made` holds the last call of each kind."""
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
    return bought, allowance


def _month(instant: datetime) -> tuple[datetime, datetime]:
    first = datetime(instant.year, instant.month, 1, tzinfo=UTC)
    return first, first + relativedelta(months=1)
