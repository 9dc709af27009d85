"""What lies behind one pick: the sharp price and its course, and the parts of its edge."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from betting.events.events import EventHistory
from betting.forecasts.forecasts import WinPushChance
from betting.prices.market_view import SharpPrice, market_view
from betting.prices.markets import Pick

Firms = tuple[str, ...]


class SharpOdds(NamedTuple):
    at: datetime
    odds: float  # without the margin, to two decimals


class Course(NamedTuple):
    """The price of one set of firms over time. Each price differs from the one before it."""

    firms: Firms
    prices: Sequence[SharpOdds]


class EdgeParts(NamedTuple):
    """An edge and its parts, each rounded as it is shown, so that they add up."""

    odds: float
    edge: float
    sharp: float  # the edge by the sharp price alone
    form: float | None  # none where that is not known

    @classmethod
    def of(cls, odds: float, ours: WinPushChance, sharp_chance: float, form: float | None) -> "EdgeParts":
        played = 1 - ours.push
        by_sharp = round(played * (odds * sharp_chance - 1), 3)
        return cls(odds, round(ours.edge(odds), 3), by_sharp, None if form is None else round(played * form, 3))

    @property
    def rest(self) -> float:
        return round(self.edge - self.sharp - (self.form or 0), 3)


def sharp_price(history: EventHistory, pick: Pick, at: datetime, firms: Firms = ()) -> SharpPrice | None:
    """Return the sharp price at an instant. With `firms` it is theirs alone, and each of them must have one."""
    event = history.as_of(at)
    books = [book for book in (event.books if event else ()) if not firms or book.bookmaker in firms]
    price = market_view(books, pick.market, pick.line).reference
    return price if price and firms in ((), price.firms) else None


def course_of(history: EventHistory, pick: Pick, firms: Firms, also_at: Collection[datetime], now: datetime) -> Course:
    """Return how these firms' price has moved, or else how one of theirs has. With no move, return the longest course.

    Only prices of the same firms are compared, so a firm that joins or leaves moves nothing.
    """
    sets = dict.fromkeys([firms, *((firm,) for firm in firms)])
    courses = [_course(history, pick, each, also_at, now) for each in sets]
    moved = next((course for course in courses if len(course.prices) > 1), None)
    return moved or min(courses, key=lambda course: course.prices[0].at if course.prices else now)


def _course(history: EventHistory, pick: Pick, firms: Firms, also_at: Collection[datetime], now: datetime) -> Course:
    """Return these firms' course, made of their first known price, their prices at `also_at`, and the latest."""
    changes = sorted(at for at in history.price_changes if at <= now)
    # A polled match has thousands of changes, and a sharp price that has come mostly stays.
    first = bisect_left(changes, True, key=lambda at: sharp_price(history, pick, at, firms) is not None)
    prices: list[SharpOdds] = []
    for at in sorted({*changes[first : first + 1], *(at for at in also_at if at < now), now}):
        if price := sharp_price(history, pick, at, firms):
            odds = round(1 / price.chances[pick.place], 2)
            if not prices or odds != prices[-1].odds:
                prices.append(SharpOdds(at, odds))
    return Course(firms, prices)
