"""What the market as a whole believes, by its quotes."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from betting.events.events import Event
from betting.prices.bookmakers import AVERAGE, Kind, bookmaker
from betting.prices.market_view import Chances, market_view
from betting.prices.quotes import Closing, FeedQuotes, MarketOdds, Quote

SHARP_SHARE = 0.8  # of the market's belief, where the sharp book is thin; by football's seasons before 2019/20
CURRENT = timedelta(hours=3)  # older prices beside newer ones would show edges that are long gone
FRESH = timedelta(minutes=30)  # the same for a sharp price, on which value rests
SAME_MOMENT = timedelta(minutes=5)  # feeds are not read at quite the same instant
LAST_MINUTES = timedelta(minutes=20)


def current_quotes(event: Event) -> list[Quote]:
    """Those that say what the market believes now: in each market, none that is much older than the newest."""
    return event.quotes if len(event.feeds) == 1 else _latest(event.quotes)


def current_books(event: Event) -> list[MarketOdds]:
    return [quote.book for quote in current_quotes(event)]


def closing_books(event: Event) -> Sequence[MarketOdds]:
    """As a source gave them afterwards, or else the quotes of the last minutes."""
    if closing := event.get(Closing):
        return closing.books
    return [quote.book for quote in event.quotes if event.start - quote.seen_at <= LAST_MINUTES]


def books_to_beat(event: Event, taken_from: str, priced_at: datetime) -> Sequence[MarketOdds]:
    """The close that a bookmaker's price of that instant is measured against.

    Until a source gives its own, that is the last sharp price, as the market's average. A quote is never its own
    closing price, so it has to be another bookmaker's, and newer than any that the bet was chosen by.
    """
    if closing := event.get(Closing):
        return closing.books
    later = [quote for quote in event.quotes if priced_at + SAME_MOMENT < quote.seen_at <= event.start]
    books = [quote.book for quote in _latest(later) if quote.book.bookmaker != taken_from]
    views = {(book.market, book.line): sharp(books, book.market, book.line) for book in books}
    return [MarketOdds(AVERAGE, *line, tuple(1 / chance for chance in view)) for line, view in views.items() if view]


def main_line(books: Iterable[MarketOdds], market: str) -> float | None:
    """The line that most firms quote."""
    lines = Counter(book.line for book in books if book.market == market)
    return lines.most_common(1)[0][0] if lines else None


def typical_odds(books: Iterable[MarketOdds], market: str, line: float | None = None) -> Sequence[float] | None:
    return market_view(books, market, line).typical


def consensus(books: Iterable[MarketOdds], market: str, line: float | None = None) -> Chances | None:
    """The whole market's margin-free probabilities."""
    return market_view(books, market, line).consensus


def sharp(books: Iterable[MarketOdds], market: str, line: float | None = None) -> Chances | None:
    reference = market_view(books, market, line).reference
    return reference.chances if reference else None


def fair_probabilities(books: Collection[MarketOdds], market: str, line: float | None = None) -> Chances | None:
    """The best guess that the prices allow: the sharp view, with some of the consensus as far as its book is thin."""
    said = market_view(books, market, line)
    broad, reference = said.consensus, said.reference
    if reference is None or said.is_disputed:
        return broad
    if broad is None:
        return reference.chances
    share = SHARP_SHARE + reference.trust * (1 - SHARP_SHARE)
    return tuple(usual + share * (own - usual) for usual, own in zip(broad, reference.chances, strict=True))


def trust(books: Collection[MarketOdds], market: str, line: float | None = None) -> float:
    """In the sharp price, from 0 to 1."""
    said = market_view(books, market, line)
    return said.reference.trust if said.reference and not said.is_disputed else 0.0


def is_outdated(seen_at: datetime, feeds: Iterable[FeedQuotes]) -> bool:
    """Prices that were seen then may be gone: a feed has moved since, or has been read much later."""
    return any(feed.moved_at - seen_at > SAME_MOMENT or feed.seen_at - seen_at > FRESH for feed in feeds)


def is_sharp(quote: Quote) -> bool:
    return bookmaker(quote.book.bookmaker).kind is Kind.SHARP


def _latest(quotes: Sequence[Quote]) -> list[Quote]:
    in_order = sorted(quotes, key=lambda quote: quote.seen_at)
    newest = {quote.book.market: quote.seen_at for quote in in_order}
    newest_sharp = {quote.book.market: quote.seen_at for quote in in_order if is_sharp(quote)}
    return [
        quote
        for quote in quotes
        if newest[quote.book.market] - quote.seen_at <= CURRENT
        if not is_sharp(quote) or newest_sharp[quote.book.market] - quote.seen_at <= FRESH
    ]
