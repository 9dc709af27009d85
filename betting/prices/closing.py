"""The closing prices of an event."""

from datetime import datetime, timedelta

from betting.events.events import Event
from betting.prices.bookmakers import AVERAGE, POLYMARKET
from betting.prices.market_view import Books, sharp
from betting.prices.quotes import SAME_MOMENT, Closing, MarketOdds, latest

LAST_MINUTES = timedelta(minutes=20)


def closing_books(event: Event) -> Books:
    """Return the closing prices as a source gave them afterwards, or else the quotes of the last minutes."""
    if closing := event.get(Closing):
        return Books(closing.books)
    return Books([quote.book for quote in event.quotes if event.start - quote.seen_at <= LAST_MINUTES])


def books_to_beat(event: Event, taken_from: str, priced_at: datetime, *, provisional: bool = False) -> Books:
    """Return the close that a bookmaker's price of that instant is measured against.

    Until a source gives its own, that is the last sharp price, as the market's average. A quote is never its own
    closing price, so it has to be another bookmaker's, and newer than any that the bet was chosen by. Polymarket's
    close flatters the tips that were made against it, and so it counts only in a `provisional` close.
    """
    if closing := event.get(Closing):
        return Books(closing.books)
    left_out = {taken_from} if provisional else {taken_from, POLYMARKET}
    others = [quote for quote in event.quotes if quote.book.bookmaker not in left_out]
    later = [quote for quote in others if priced_at + SAME_MOMENT < quote.seen_at <= event.start]
    books = Books([quote.book for quote in latest(later)])
    views = {(book.market, book.line): sharp(books, book.market, book.line) for book in books}
    return Books(
        [MarketOdds(AVERAGE, *line, tuple(1 / chance for chance in view)) for line, view in views.items() if view]
    )
