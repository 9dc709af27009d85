"""What the market as a whole believes, by its quotes."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from statistics import median

from betting.bookmakers import AVERAGE, Kind, bookmaker
from betting.events import Event
from betting.odds import overround, without_margin
from betting.quotes import Book, Closing

REAL_BOOK = (0.99, 1.35)  # overrounds outside this range are data faults
TIGHT_BOOK = 1.04  # an exchange with a wider book has too little money in it to be believed
SHARP_SHARE = 0.8  # of the market's belief, by football's seasons before 2019/20
FAULT = 0.08  # two views of a probability that are this far apart mean a stale or mistyped price
CURRENT = timedelta(hours=3)  # older prices beside newer ones would show edges that are long gone
SAME_MOMENT = timedelta(minutes=5)  # feeds are not read at quite the same instant
LAST_MINUTES = timedelta(minutes=20)


def current_books(event: Event) -> list[Book]:
    """The quotes that say what the market believes now: in each market, none that is much older than the newest."""
    if len(event.feeds) == 1:
        return [quote.book for quote in event.quotes]
    newest = {quote.book.market: quote.seen_at for quote in sorted(event.quotes, key=lambda quote: quote.seen_at)}
    return [quote.book for quote in event.quotes if newest[quote.book.market] - quote.seen_at <= CURRENT]


def closing_books(event: Event) -> Sequence[Book]:
    """As a source gave them afterwards, or else the quotes of the last minutes."""
    if closing := event.get(Closing):
        return closing.books
    return [quote.book for quote in event.quotes if event.start - quote.seen_at <= LAST_MINUTES]


def books_to_beat(event: Event, taken_from: str, priced_at: datetime) -> Sequence[Book]:
    """The close that a bookmaker's price of that instant is measured against.

    Until a source gives its own, that is the last sharp price, as the market's average. A quote is never its own
    closing price, so it has to be another bookmaker's, and newer than any that the bet was chosen by.
    """
    if closing := event.get(Closing):
        return closing.books
    later = [quote.book for quote in event.quotes if priced_at + SAME_MOMENT < quote.seen_at <= event.start]
    later = [book for book in later if book.bookmaker != taken_from]
    lines = dict.fromkeys((book.market, book.line) for book in later)
    return [Book(AVERAGE, *line, odds) for line in lines if (odds := _sharp_odds(later, *line))]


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
    odds = _sharp_odds(books, market, line)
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


def _sharp_odds(books: Iterable[Book], market: str, line: float | None) -> tuple[float, ...] | None:
    quoted = _quoted(books, market, line)
    keen = [(bookmaker(name), odds) for name, odds in quoted.items() if bookmaker(name).kind is Kind.SHARP]
    tight = [odds for firm, odds in keen if firm.is_exchange and overround(odds) <= TIGHT_BOOK]
    return min(tight or [odds for firm, odds in keen if not firm.is_exchange], key=overround, default=None)


def _quoted(books: Iterable[Book], market: str, line: float | None) -> dict[str, tuple[float, ...]]:
    return {
        book.bookmaker: book.odds
        for book in books
        if book.market == market and book.line == line and is_real(book.odds)
    }


@lru_cache(maxsize=2**14)
def is_real(odds: tuple[float, ...]) -> bool:
    return REAL_BOOK[0] <= overround(odds) <= REAL_BOOK[1]
