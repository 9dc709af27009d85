"""Quotes: what each feed says that a bookmaker offers, and how long that can be believed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct

from betting.events.facts import Fact, Role


class MarketOdds(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One bookmaker's prices for all selections of a market, in the market's own order."""

    bookmaker: str
    market: str
    line: float | None
    odds: tuple[float, ...]  # none once the market is withdrawn
    depth: int = 0  # dollars on offer at an exchange, down to a power of ten so that it seldom changes; 0 if unknown


class Prices(Fact, frozen=True):
    """All that one answer of a feed lists for an event. It is stored as quotes, and not among the other facts."""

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
    """How a source's prices behave. The defaults are an archive's."""

    shelf_life: timedelta | None = None  # a quote that has not been seen for this long is withdrawn
    polled: bool = False  # its prices keep coming, and do not appear all at once in an edition
    leads: bool = False  # it has sharp prices and no offers, so the other feeds are read again when it moves


ARCHIVE = Feed()
_BOOKS = msgspec.json.Decoder(tuple[MarketOdds, ...])


@dataclass(frozen=True, slots=True)
class FeedQuotes:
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
        """How new its prices are. A poll that finds them unchanged makes them no newer."""
        return min(self.known_at, self.seen_at)

    @property
    def expires_at(self) -> datetime | None:
        return self.seen_at + self.feed.shelf_life if self.feed.shelf_life else None

    def as_of(self, instant: datetime) -> "FeedQuotes":
        """Polls that found nothing new are not kept, so quotes seen before and after an instant count as seen at it."""
        if self.seen_at <= instant:
            return self
        return replace(self, seen_at=instant if self.feed.polled else self.moved_at)


class Quote(Struct, frozen=True, gc=False):
    """A book that stands."""

    book: MarketOdds
    seen_at: datetime
    expires_at: datetime | None


def standing_quotes(feeds: Iterable[FeedQuotes], now: datetime) -> list[Quote]:
    """For each bookmaker and market, the feed that saw it last decides, and between equals the higher rank.

    That holds for a quote that is withdrawn or has expired too, so an older price from another feed never returns.
    """
    latest: dict[tuple[str, str], tuple[FeedQuotes, list[MarketOdds]]] = {}
    for feed in sorted(feeds, key=lambda feed: (feed.seen_at, feed.rank)):
        latest |= {key: (feed, books) for key, books in _by_market(feed.books).items()}
    quotes = []
    for feed, books in latest.values():
        expires_at = feed.expires_at
        if expires_at is None or now < expires_at:
            quotes += [Quote(book, feed.seen_at, expires_at) for book in books if book.odds]
    return quotes


def changes(before: Sequence[MarketOdds], listed: Sequence[MarketOdds]) -> list[MarketOdds]:
    """The books that differ. An answer is the whole truth, so a market that it leaves out is withdrawn."""
    old = _by_market(before)
    new = {key: [MarketOdds(*key, None, ())] for key in old} | _by_market(listed)
    return [book for key, books in new.items() if books != old.get(key) for book in books]


def with_changes(before: Sequence[MarketOdds], changed: Sequence[MarketOdds]) -> list[MarketOdds]:
    return [book for books in (_by_market(before) | _by_market(changed)).values() for book in books]


def encode(books: Sequence[MarketOdds]) -> str:
    return msgspec.json.encode(books).decode()


def decode(body: str) -> tuple[MarketOdds, ...]:
    return _BOOKS.decode(body)


def _by_market(books: Iterable[MarketOdds]) -> dict[tuple[str, str], list[MarketOdds]]:
    """A bookmaker can quote several lines of one market."""
    grouped: dict[tuple[str, str], list[MarketOdds]] = {}
    for book in books:
        grouped.setdefault((book.bookmaker, book.market), []).append(book)
    return grouped
