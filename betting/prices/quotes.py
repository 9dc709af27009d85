"""Quotes: what each feed says that a bookmaker offers, and how long that can be believed."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from operator import attrgetter

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from betting.events.facts import Fact, Role
from betting.prices.bookmakers import is_sharp


class MarketOdds(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One bookmaker's prices for all selections of a market, in the market's own order."""

    bookmaker: str
    market: str
    line: float | None
    odds: tuple[float, ...]  # none once the market is withdrawn


class Prices(Fact, frozen=True):
    """All the prices that one answer of a feed lists for an event.

    It is stored as quotes, and not among the other facts.
    """

    kind = "prices"
    role = Role.PRICE

    books: tuple[MarketOdds, ...]


class Closing(Fact, frozen=True):
    """The closing prices, as a source gives them after the event."""

    kind = "closing"
    role = Role.CLOSING

    books: tuple[MarketOdds, ...]

    def as_price(self) -> Prices:
        return Prices(self.books)


class Feed(Struct, frozen=True):
    """A description of how a source's prices behave. The defaults are an archive's."""

    shelf_life: timedelta | None = None  # a quote that has not been seen for this long is withdrawn
    is_live: bool = False  # its prices keep coming, and do not appear all at once in an edition


ARCHIVE = Feed()
CURRENT = timedelta(hours=3)  # older prices beside newer ones would show edges that are long gone
FRESH = timedelta(minutes=30)  # the same for a sharp price, on which value rests
SAME_MOMENT = timedelta(minutes=5)  # feeds are not read at quite the same instant
NO_BOOKS = "[]"
_PLACE = attrgetter("bookmaker", "market")
_BOOKS = msgspec.json.Decoder(tuple[MarketOdds, ...])


class FeedQuotes(Struct, frozen=True, gc=False):
    """One feed's quotes for one event, from one change until the next. They stay JSON until they are needed."""

    origin: str
    feed: Feed
    rank: int
    body: str
    known_at: datetime  # when the change became known
    seen_at: datetime  # when the prices were last known to stand; for an edition, its own time

    @classmethod
    def of(cls, prices: Prices, at: datetime, origin: str = "", feed: Feed = ARCHIVE, rank: int = 0) -> "FeedQuotes":
        return cls(origin, feed, rank, encode(prices.books), at, at)

    @property
    def books(self) -> tuple[MarketOdds, ...]:
        return decode(self.body)

    @property
    def moved_at(self) -> datetime:
        """Return when the prices last changed. A poll that finds them unchanged makes them no newer."""
        return min(self.known_at, self.seen_at)

    @property
    def expires_at(self) -> datetime | None:
        return self.seen_at + self.feed.shelf_life if self.feed.shelf_life else None

    def as_of(self, instant: datetime) -> "FeedQuotes":
        """Return the quotes as they were known at an instant.

        Polls that found nothing new are not kept, so quotes seen before and after an instant count as seen at it.
        """
        if self.seen_at <= instant:
            return self
        return replace(self, seen_at=instant if self.feed.is_live else self.moved_at)


class Quote(Struct, frozen=True, gc=False):
    """A book that is on offer, with when and where it was seen."""

    book: MarketOdds
    seen_at: datetime
    expires_at: datetime | None
    origin: str
    moved_at: datetime  # when its feed last changed any price of the event


def standing_quotes(feeds: Sequence[FeedQuotes], now: datetime) -> list[Quote]:
    """Return the quotes that are on offer now.

    For each bookmaker and market, the feed that saw it last decides, and between equals the higher rank. That holds for
    a quote that is withdrawn or has expired too, so an older price from another feed never returns.
    """
    quotes: list[Quote] = []
    for feed in sorted(feeds, key=lambda feed: (feed.seen_at, feed.rank)):
        books, seen_at, expires_at, moved_at = feed.books, feed.seen_at, feed.expires_at, feed.moved_at
        if quotes:
            markets = set(map(_PLACE, books))
            quotes = [quote for quote in quotes if _PLACE(quote.book) not in markets]
        if expires_at is None or now < expires_at:
            quotes += [Quote(book, seen_at, expires_at, feed.origin, moved_at) for book in books if book.odds]
    return quotes


def latest(quotes: Sequence[Quote]) -> list[Quote]:
    """Leave out the quotes that are much older than the newest in their market, and sharp ones sooner than others."""
    in_order = sorted(quotes, key=lambda quote: quote.seen_at)
    if not quotes or in_order[-1].seen_at - in_order[0].seen_at <= FRESH:
        return list(quotes)
    newest = {quote.book.market: quote.seen_at for quote in in_order}
    newest_sharp = {quote.book.market: quote.seen_at for quote in in_order if is_sharp(quote.book.bookmaker)}
    return [
        quote
        for quote in quotes
        if newest[quote.book.market] - quote.seen_at <= CURRENT
        if not is_sharp(quote.book.bookmaker) or newest_sharp[quote.book.market] - quote.seen_at <= FRESH
    ]


def sighting_matters(before: datetime, after: datetime, others: Iterable[FeedQuotes], near_value: bool = True) -> bool:
    """Say whether seeing a feed's quotes again, unchanged, alters how they stand beside the other feeds' quotes.

    That they are now confirmed matters only where some offer is near value.
    """

    def standing(seen_at: datetime, other: FeedQuotes) -> tuple[int, bool]:
        gap = other.seen_at - seen_at
        return bisect_left((-CURRENT, -FRESH, FRESH, CURRENT), gap), near_value and other.moved_at > seen_at

    return any(standing(before, other) != standing(after, other) for other in others)


def compare(before: Sequence[MarketOdds], listed: Sequence[MarketOdds]) -> tuple[list[MarketOdds], list[MarketOdds]]:
    """Return the books that differ, and all the books as they now stand.

    An answer is the whole truth, so a market that it leaves out is withdrawn, and stands with no odds.
    """
    places = list(map(_PLACE, listed))
    if places == list(map(_PLACE, before)) and len(set(places)) == len(places):  # as in most polls
        return [new for old, new in zip(before, listed, strict=True) if new != old], list(listed)
    old = _by_market(before)
    new = {place: [MarketOdds(*place, None, ())] for place in old} | _by_market(listed)
    changed = [book for place, books in new.items() if books != old.get(place) for book in books]
    return changed, [book for books in new.values() for book in books]


def with_changes(before: Sequence[MarketOdds], changed: Sequence[MarketOdds]) -> list[MarketOdds]:
    return [book for books in (_by_market(before) | _by_market(changed)).values() for book in books]


def encode(books: Sequence[MarketOdds]) -> str:
    return msgspec.json.encode(books).decode()


@lru_cache(maxsize=2**10)  # storing, deciding and the next poll all ask for the same
def decode(body: str) -> tuple[MarketOdds, ...]:
    return _BOOKS.decode(body)


def _by_market(books: Iterable[MarketOdds]) -> dict[tuple[str, str], list[MarketOdds]]:
    """Group the books by bookmaker and market, as a bookmaker can quote several lines of one market."""
    grouped: dict[tuple[str, str], list[MarketOdds]] = {}
    for book in books:
        grouped.setdefault(_PLACE(book), []).append(book)
    return grouped
