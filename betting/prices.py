"""Bookmakers' prices: which are real offers, and what the market as a whole believes."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from statistics import median

from msgspec import Struct

from betting.bookmakers import AVERAGE, Kind, bookmaker
from betting.events import Event
from betting.facts import Fact, Role
from betting.markets import Pick, market_of
from betting.odds import overround, without_margin

OUTLIER = 1.25  # a price this far above the consensus is a data fault
REAL_BOOK = (0.99, 1.35)  # overrounds outside this range are data faults
TIGHT_BOOK = 1.04  # an exchange with a wider book has too little money in it to be believed
SHARP_SHARE = 0.8  # of the market's belief, by football's seasons before 2019/20
FAULT = 0.08  # two views of a probability that are this far apart mean a stale or mistyped price
SAME_MOMENT = timedelta(hours=3)  # older prices beside newer ones would show edges that are long gone
STALE = timedelta(days=1)


class Book(Struct, frozen=True, array_like=True, gc=False):
    """One bookmaker's prices for all selections of a market, in the market's own order."""

    bookmaker: str
    market: str
    line: float | None
    odds: tuple[float, ...]


class Prices(Fact, frozen=True):
    kind = "prices"
    role = Role.PRICE

    books: tuple[Book, ...]


class Closing(Fact, frozen=True):
    kind = "closing"
    role = Role.CLOSING

    books: tuple[Book, ...]

    def as_price(self) -> Prices:
        return Prices(self.books)


@dataclass(frozen=True, slots=True)
class Offer:
    """A price that a real bookmaker shows."""

    pick: Pick
    bookmaker: str
    odds: float
    at: datetime
    fair: float  # the pick's margin-free probability, by the consensus


def current_books(event: Event) -> dict[Book, datetime]:
    """The newest prices from all sources, each with the instant at which it was taken."""
    snapshots = sorted(event.versions(Prices), key=lambda known: known.at)
    if len(snapshots) == 1:
        return dict.fromkeys(snapshots[0].fact.books, snapshots[0].at)
    latest: dict[tuple[str, str], list[tuple[Book, datetime]]] = {}
    for snapshot in snapshots:
        if snapshots[-1].at - snapshot.at <= SAME_MOMENT:
            quoted: dict[tuple[str, str], list[tuple[Book, datetime]]] = {}
            for book in snapshot.fact.books:
                quoted.setdefault((book.bookmaker, book.market), []).append((book, snapshot.at))
            latest |= quoted
    return {book: at for books in latest.values() for book, at in books}


def closing_books(event: Event) -> Sequence[Book]:
    closing = event.get(Closing)
    return closing.books if closing else ()


def main_line(books: Iterable[Book], market: str) -> float | None:
    """The line that most firms quote."""
    lines = Counter(book.line for book in books if book.market == market)
    return lines.most_common(1)[0][0] if lines else None


def typical_odds(books: Iterable[Book], market: str, line: float | None = None) -> Sequence[float] | None:
    """The source's own average where it gives one, and else the bookmakers' median, in which a family counts once."""
    quoted = _quoted(books, market, line)
    if AVERAGE in quoted:
        return quoted[AVERAGE]
    offered = {bookmaker(name).family or name: odds for name, odds in quoted.items() if bookmaker(name).can_be_tipped}
    return [median(prices) for prices in zip(*offered.values(), strict=True)] or None


def consensus(books: Iterable[Book], market: str, line: float | None = None) -> tuple[float, ...] | None:
    """The whole market's margin-free probabilities."""
    odds = typical_odds(books, market, line)
    return without_margin(odds) if odds else None


def sharp(books: Iterable[Book], market: str, line: float | None = None) -> tuple[float, ...] | None:
    """Margin-free probabilities from where winners are welcome: a tight exchange book, or else a sharp bookmaker's."""
    quoted = _quoted(books, market, line)
    keen = [(bookmaker(name), odds) for name, odds in quoted.items() if bookmaker(name).kind is Kind.SHARP]
    tight = [odds for firm, odds in keen if firm.is_exchange and overround(odds) <= TIGHT_BOOK]
    odds = min(tight or [odds for firm, odds in keen if not firm.is_exchange], key=overround, default=None)
    return without_margin(odds) if odds else None


def belief(books: Collection[Book], market: str, line: float | None = None) -> tuple[float, ...] | None:
    """The best guess that the prices allow: mostly the sharp view, unless that is so far out as to be a fault."""
    broad, keen = consensus(books, market, line), sharp(books, market, line)
    if not (broad and keen):
        return broad or keen
    pairs = list(zip(broad, keen, strict=True))
    if any(abs(usual - own) > FAULT for usual, own in pairs):
        return broad
    return tuple(usual + SHARP_SHARE * (own - usual) for usual, own in pairs)


def offers(event: Event, market: str) -> Iterator[Offer]:
    """Every believable price that a bookmaker shows in this market."""
    taken = current_books(event)
    books = [book for book in taken if book.market == market]
    for line in dict.fromkeys(book.line for book in books):
        typical = typical_odds(books, market, line)
        if not typical:
            continue
        picks = [Pick(market, selection, line) for selection in market_of(market).selections]
        chances = without_margin(typical)
        for book in books:
            if book.line == line and bookmaker(book.bookmaker).can_be_tipped and _is_real(book.odds):
                for pick, odds, usual, fair in zip(picks, book.odds, typical, chances, strict=True):
                    if odds <= OUTLIER * usual:
                        yield Offer(pick, book.bookmaker, odds, taken[book], fair)


def best_offers(event: Event, market: str, bookmakers: Sequence[str] = ()) -> list[Offer]:
    """The best price for each pick, among these bookmakers if any are named."""
    best: dict[Pick, Offer] = {}
    for offer in offers(event, market):
        usable = not bookmakers or offer.bookmaker in bookmakers
        if usable and (offer.pick not in best or offer.odds > best[offer.pick].odds):
            best[offer.pick] = offer
    return list(best.values())


def _quoted(books: Iterable[Book], market: str, line: float | None) -> dict[str, tuple[float, ...]]:
    return {
        book.bookmaker: book.odds
        for book in books
        if book.market == market and book.line == line and _is_real(book.odds)
    }


@lru_cache(maxsize=2**14)
def _is_real(odds: tuple[float, ...]) -> bool:
    return REAL_BOOK[0] <= overround(odds) <= REAL_BOOK[1]
