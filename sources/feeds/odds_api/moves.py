"""Where a keyless sharp price has moved since the service was last asked, and the credits that are saved for that."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from betting.events.events import Event
from betting.prices.market_view import consensus
from betting.prices.odds import without_margin
from sources.feeds.odds_api.budget import DAY, LAST_CALL, period
from sources.feeds.odds_api.queries import NAME

Chances = tuple[float, ...]

SMALLEST = 0.015  # of a probability; a smaller move leaves no bookmaker's price worth taking
AHEAD = 3 * DAY  # earlier books are too thin for their moves to mean much
NEXT_EVENTS = 5  # by which it is judged whether a competition has a sharp feed
QUIET_CALL = SMALLEST / 0.75  # with no move, a call is made only while the savings are three quarters full


class SharpPrices:
    """Of one competition's coming events, in the market of who wins."""

    def __init__(self, events: Sequence[Event], market: str, now: datetime) -> None:
        coming = (event for event in events if event.start > now + LAST_CALL and not event.called_off)
        self._events, self._market, self._now = sorted(coming, key=lambda event: event.start), market, now
        self.chances = {event.id: chances for event in self._events if (chances := self._sharp(event))}

    @property
    def is_followed(self) -> bool:
        """Most of the next events have both a sharp price and the service's, so that a move would show."""
        events = self._events[:NEXT_EVENTS]
        both = [event for event in events if event.id in self.chances and any(f.origin == NAME for f in event.feeds)]
        return 2 * len(both) > len(events)

    def move(self, at_last_call: Mapping[int, Chances]) -> float:
        """How far they have moved away from the service's quotes, summed over the events.

        A gap that was there at the last call is a difference of opinion, which another call would only show again.
        """
        total = 0.0
        for event in self._events:
            if event.start < self._now + AHEAD and (chances := self.chances.get(event.id)):
                moved = _distance(chances, at_last_call[event.id]) if event.id in at_last_call else 1.0
                if moved >= SMALLEST and (gap := self._gap(event, chances)) >= SMALLEST:
                    total += min(moved, gap)
        return total

    def _gap(self, event: Event, chances: Chances) -> float:
        quoted = consensus([book for feed in event.feeds if feed.origin == NAME for book in feed.books], self._market)
        return _distance(chances, quoted) if quoted else 0.0

    def _sharp(self, event: Event) -> Chances | None:
        leading = (f for f in event.feeds if f.feed.is_sharp and (f.expires_at is None or self._now < f.expires_at))
        books = (book for feed in leading for book in feed.books if book.market == self._market and book.odds)
        return next((without_margin(book.odds) for book in books), None)


class Savings(Struct, frozen=True):
    """One sport's credits for moves. They come in evenly, so a restless market cannot spend them ahead of time."""

    credits: float
    at: datetime

    def as_of(self, now: datetime, most: float) -> float:
        """`most` is what comes in over the budget's period, and no more is kept."""
        return min(most, self.credits + most * (max(now - self.at, timedelta()) / period(now)))


def is_worth_a_call(move: float, cost: int, saved: float, most: float) -> bool:
    """The fewer credits are saved, the larger the move has to be."""
    return cost <= saved and move * saved >= SMALLEST * most


def _distance(chances: Chances, others: Chances) -> float:
    return max(abs(one - other) for one, other in zip(chances, others, strict=True))
