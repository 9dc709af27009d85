"""What lies behind one pick: the sharp price and its course, and the bookmakers' prices."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from betting.events.events import EventHistory
from betting.prices.market_view import market_view
from betting.prices.markets import Pick


class SharpOdds(NamedTuple):
    at: datetime
    odds: float  # without the margin, to two decimals
    firms: str


def sharp_price(history: EventHistory, pick: Pick, at: datetime) -> SharpOdds | None:
    event = history.as_of(at)
    reference = market_view(event.books, pick.market, pick.line).reference if event else None
    return SharpOdds(at, round(1 / reference.chances[pick.place], 2), reference.name) if reference else None


def earlier_sharp_prices(
    history: EventHistory, pick: Pick, also_at: Iterable[datetime], latest: SharpOdds
) -> list[SharpOdds]:
    """The first that is known, and those of these instants. Each differs from the one before it."""
    changes = sorted(at for at in history.price_changes if at <= latest.at)
    # A polled match has thousands of changes, and a sharp price that has come mostly stays.
    first = bisect_left(changes, True, key=lambda at: sharp_price(history, pick, at) is not None)
    instants = sorted({*changes[first : first + 1], *(at for at in also_at if at < latest.at)})
    course: list[SharpOdds] = []
    for price in filter(None, (sharp_price(history, pick, at) for at in instants)):
        if not course or price.odds != course[-1].odds:
            course.append(price)
    return course
