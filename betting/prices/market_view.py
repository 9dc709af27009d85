"""What the books of one market say, once the faulty ones are set aside: the consensus, and the sharp reference."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import repeat
from math import dist, fsum
from operator import sub
from typing import Any

from msgspec import Struct

from betting.prices.bookmakers import AVERAGE, Bookmaker, Kind, bookmaker, is_sharp
from betting.prices.odds import overround, without_margin
from betting.prices.quotes import MarketOdds

REAL_BOOK = (0.99, 1.35)  # overrounds outside this range are data faults
FAULT = 0.08  # two views of a probability that are this far apart mean a stale or mistyped price
CLEAR_FAVOURITE = 0.05  # between two sides' chances; in a closer match, a mirrored book looks like any other
WIDE = 1.04  # an exchange with a larger overround has too little money in it
BROAD = 3  # families of soft bookmakers, or a source's average, make a consensus that can be learnt from

Chances = tuple[float, ...]


class SharpPrice(Struct, frozen=True, gc=False):
    """The price where winners are welcome: at exchanges with a tight book, and at sharp bookmakers."""

    chances: Chances
    firms: tuple[str, ...]

    @property
    def name(self) -> str:
        return " + ".join(self.firms)


class MarketView(Struct, frozen=True, gc=False):
    typical: Sequence[float] | None  # odds: the source's own average, or else the bookmakers' median
    consensus: Chances | None  # the same without their margin
    reference: SharpPrice | None
    is_disputed: bool  # the sharp price and the consensus cannot both be right, and too few books say which is
    is_broad: bool


NO_VIEW = MarketView(None, None, None, is_disputed=False, is_broad=False)


class Books(tuple[MarketOdds, ...]):
    """Some bookmakers' books for one event. It remembers the view of each market, as many ask for the same."""

    @cached_property
    def views(self) -> dict[tuple[str, float | None], MarketView]:
        return {}

    @cached_property
    def offered(self) -> dict[tuple[str, float | None], Any]:
        """Return the cache in which `offers.market_offers` keeps its work."""
        return {}

    @cached_property
    def sharp_ceilings(self) -> dict[tuple[str, float | None], Chances]:
        """Return each selection's highest chance in any sharp book, by market and line. No sharp price is higher."""
        found: dict[tuple[str, float | None], Chances] = {}
        for book in self:
            if is_sharp(book.bookmaker) and (chances := chances_of(book)):
                found[book.market, book.line] = tuple(map(max, chances, found.get((book.market, book.line), chances)))
        return found


def market_view(books: Iterable[MarketOdds], market: str, line: float | None = None) -> MarketView:
    views = books.views if isinstance(books, Books) else {}
    if (market, line) not in views:
        views[market, line] = _market_view([book for book in books if book.market == market and book.line == line])
    return views[market, line]


def consensus(books: Iterable[MarketOdds], market: str, line: float | None = None) -> Chances | None:
    """Return the whole market's margin-free probabilities."""
    return market_view(books, market, line).consensus


def sharp(books: Iterable[MarketOdds], market: str, line: float | None = None) -> Chances | None:
    reference = market_view(books, market, line).reference
    return reference.chances if reference else None


def fair_probabilities(books: Iterable[MarketOdds], market: str, line: float | None = None) -> Chances | None:
    """Return the best guess that the prices allow: the sharp price if it is undisputed, or else the consensus."""
    view = market_view(books, market, line)
    return view.reference.chances if view.reference and not view.is_disputed else view.consensus


def main_line(books: Iterable[MarketOdds], market: str) -> float | None:
    """Return the line that most firms quote."""
    lines = [book.line for book in books if book.market == market]
    return max(lines, key=lines.count, default=None)


class _Opinion(Struct, frozen=True, gc=False):
    """One real book, with the chances that it implies."""

    book: MarketOdds
    firm: Bookmaker
    family: str
    chances: Chances
    margin: float


@lru_cache(maxsize=2**15)  # from one poll to the next, few books change
def _opinion(book: MarketOdds) -> _Opinion | None:
    firm, margin = bookmaker(book.bookmaker), overround(book.odds)
    if not REAL_BOOK[0] <= margin <= REAL_BOOK[1] or (firm.is_exchange and round(margin, 3) > WIDE):
        return None
    return _Opinion(book, firm, firm.family or firm.name, without_margin(book.odds), margin)


def chances_of(book: MarketOdds) -> Chances | None:
    """Return a book's margin-free chances, or None if its margin is a data fault or an empty exchange's."""
    opinion = _opinion(book)
    return opinion.chances if opinion else None


def _market_view(books: Sequence[MarketOdds]) -> MarketView:
    real = list(filter(None, map(_opinion, books)))
    if not real:
        return NO_VIEW
    by_family = {each.family: each.chances for each in real}
    if len(by_family) >= 3:
        middle = _medians(by_family.values())
        if not _are_all_near([each.chances for each in real], middle):
            real = [each for each in real if not is_fault(each.chances, middle)]
    typical, reference = _typical(real), _reference([each for each in real if each.firm.kind is Kind.SHARP])
    broad = without_margin(typical) if typical else None
    is_disputed = bool(broad and reference and is_fault(reference.chances, broad))
    soft = {each.family for each in real if each.firm.kind is not Kind.SHARP}
    return MarketView(typical, broad, reference, is_disputed, len(soft) >= BROAD or AVERAGE in soft)


def is_fault(own: Chances, usual: Chances) -> bool:
    """Say whether a book is far from the usual chances, or has the first side's price for the last side's."""
    lead, own_lead = usual[0] - usual[-1], own[0] - own[-1]
    mirrors = abs(lead) >= CLEAR_FAVOURITE and abs(own_lead + lead) < abs(lead) / 2
    return mirrors or distance(own, usual) > FAULT


def _are_all_near(books: Sequence[Chances], usual: Chances) -> bool:
    """Say whether every book is near the usual chances. That is common, and quicker to test than `is_fault` on each."""
    return max(map(dist, books, repeat(usual))) < min(CLEAR_FAVOURITE, FAULT)


def distance(one: Chances, other: Chances) -> float:
    return float(max(map(abs, map(sub, one, other))))


def _medians(rows: Collection[Sequence[float]]) -> tuple[float, ...]:
    low, high = (len(rows) - 1) // 2, len(rows) // 2
    return tuple([(column[low] + column[high]) / 2 for column in map(sorted, zip(*rows, strict=True))])


def _typical(books: Sequence[_Opinion]) -> Sequence[float] | None:
    for each in books:
        if each.firm.kind is Kind.AVERAGE:
            return each.book.odds
    return _medians({each.family: each.book.odds for each in books if not each.firm.commission}.values()) or None


def _reference(books: Sequence[_Opinion]) -> SharpPrice | None:
    """Return the mean of the sharp books. A family counts once, by its tightest book."""
    if len(books) < 2:
        return SharpPrice(books[0].chances, (books[0].firm.name,)) if books else None
    counted = {each.family: each for each in sorted(books, key=lambda each: -each.margin)}.values()
    columns = zip(*[each.chances for each in counted], strict=True)
    firms = tuple(sorted([each.firm.name for each in counted]))
    return SharpPrice(tuple([fsum(column) / len(counted) for column in columns]), firms)
