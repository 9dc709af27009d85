"""What the books of one market say, once the faulty ones are set aside: the consensus, and the sharp reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import sub
from statistics import fmean, median

from betting.prices.bookmakers import AVERAGE, Kind, bookmaker
from betting.prices.odds import overround, without_margin
from betting.prices.quotes import MarketOdds

REAL_BOOK = (0.99, 1.35)  # overrounds outside this range are data faults
FAULT = 0.08  # two views of a probability that are this far apart mean a stale or mistyped price
CLEAR_FAVOURITE = 0.05  # between two sides' chances; in a closer match, a mirrored book looks like any other
TIGHT, WIDE = 1.02, 1.04  # overrounds: up to the first a sharp book can be trusted in full, and at the second not
AGREE = 0.01  # between a sharp book's chances and the others'
DEPTHS = {100_000: 1.0, 10_000: 0.5}  # dollars on offer, and the support that they give a lone book

Chances = tuple[float, ...]


@dataclass(frozen=True, slots=True)
class SharpPrice:
    """The sharp price: where winners are welcome, at exchanges with a tight book and at sharp bookmakers."""

    chances: Chances
    firms: tuple[str, ...]
    trust: float  # at 1 it needs no help; at 0 it is weighed with the consensus and `form`

    @property
    def name(self) -> str:
        return " + ".join(self.firms)


@dataclass(frozen=True, slots=True)
class MarketView:
    typical: Sequence[float] | None  # odds: the source's own average, or else the bookmakers' median
    consensus: Chances | None  # the same without their margin
    reference: SharpPrice | None
    is_disputed: bool  # the sharp price and the consensus cannot both be right, and too few books say which is


def market_view(books: Iterable[MarketOdds], market: str, line: float | None = None) -> MarketView:
    return _market_view(tuple([book for book in books if book.market == market and book.line == line]))


@lru_cache(maxsize=2**14)
def is_real(odds: tuple[float, ...]) -> bool:
    return REAL_BOOK[0] <= overround(odds) <= REAL_BOOK[1]


@lru_cache(maxsize=2**11)  # one market is asked about by the model, each strategy and the judge
def _market_view(books: tuple[MarketOdds, ...]) -> MarketView:
    real = [book for book in books if is_real(book.odds) and not _is_empty_exchange(book)]
    views = [without_margin(book.odds) for book in _one_of_each_family(real)]
    if len(views) >= 3:
        middle = tuple(map(median, zip(*views, strict=True)))
        real = [book for book in real if not is_fault(without_margin(book.odds), middle)]
    typical, reference = _typical(real), _reference(real)
    consensus = without_margin(typical) if typical else None
    is_disputed = bool(consensus and reference and is_fault(reference.chances, consensus))
    return MarketView(typical, consensus, reference, is_disputed)


def _is_empty_exchange(book: MarketOdds) -> bool:
    return bookmaker(book.bookmaker).is_exchange and round(overround(book.odds), 3) > WIDE


def _one_of_each_family(books: Iterable[MarketOdds]) -> list[MarketOdds]:
    return list({bookmaker(book.bookmaker).family or book.bookmaker: book for book in books}.values())


def is_fault(own: Chances, usual: Chances) -> bool:
    """It is far from the others, or it has the first side's price for the last side's."""
    lead, own_lead = usual[0] - usual[-1], own[0] - own[-1]
    mirrors = abs(lead) >= CLEAR_FAVOURITE and abs(own_lead + lead) < abs(lead) / 2
    return mirrors or _distance(own, usual) > FAULT


def _distance(one: Chances, other: Chances) -> float:
    return float(max(map(abs, map(sub, one, other))))


def _typical(books: Sequence[MarketOdds]) -> Sequence[float] | None:
    for book in books:
        if book.bookmaker == AVERAGE:
            return book.odds
    offered = _one_of_each_family(book for book in books if bookmaker(book.bookmaker).can_be_tipped)
    return [median(prices) for prices in zip(*(book.odds for book in offered), strict=True)] or None


def _reference(books: Sequence[MarketOdds]) -> SharpPrice | None:
    """It is trusted as far as its book is tight, and is borne out by other sharp books or by its depth."""
    sharp = [book for book in books if bookmaker(book.bookmaker).kind is Kind.SHARP]
    if not sharp:
        return None
    views = [without_margin(book.odds) for book in sharp]
    chances = tuple(map(fmean, zip(*views, strict=True)))
    tightness = (WIDE - min(overround(book.odds) for book in sharp)) / (WIDE - TIGHT)
    agreeing = [book for book, view in zip(sharp, views, strict=True) if _distance(view, chances) <= AGREE]
    by_depth = [support for book in agreeing for depth, support in DEPTHS.items() if book.depth >= depth]
    support = (len(agreeing) - 1) / 2 + max(by_depth, default=0)
    firms = tuple(sorted(book.bookmaker for book in sharp))
    return SharpPrice(chances, firms, min(max(tightness, 0), 1) * min(max(support, 0), 1))
