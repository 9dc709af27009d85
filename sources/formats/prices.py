"""Telling a market's decimal odds from prices that are written in another style."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from betting.errors import Unreadable
from betting.events.reports import EventReport
from betting.prices.odds import is_price, overround
from betting.prices.quotes import Closing, Prices
from sources.formats.spreadsheets import number

LEAST_OVERROUND = 0.5  # American prices that are taken for decimal give 0.03 at most
FRACTION = re.compile(r"\d+\s*[/⁄-]\s*\d+|ev(en)?s?", re.IGNORECASE)
AMERICAN = "American prices, which must be saved as decimal odds"
FRACTIONAL = "fractional prices, which must be saved as decimal odds"
IMPOSSIBLE = "impossible or incomplete prices"


def are_odds(odds: Sequence[float]) -> bool:
    """Say whether these can be the decimal odds of all the selections of one market."""
    return all(map(is_price, odds)) and overround(odds) >= LEAST_OVERROUND


def decimal_odds(cells: Sequence[str]) -> tuple[float, ...] | None:
    """Return a market's odds, or None unless the cells hold decimal odds."""
    odds = tuple(number(cell) or 0.0 for cell in cells)
    return odds if are_odds(odds) else None


def price_fault(cells: Sequence[str]) -> str:
    """Name what is wrong with cells that hold no decimal odds."""
    if all(abs(number(cell) or 0) >= 100 for cell in cells):
        return AMERICAN
    return FRACTIONAL if any(FRACTION.fullmatch(cell.strip()) for cell in cells) else IMPOSSIBLE


def refuse_fractions(reports: Iterable[EventReport]) -> None:
    """Raise Unreadable if a file's prices are fractions that were worked out, such as 1.4 for 7/5.

    They have a huge margin as they stand, and a usual one with the stake added. So can a thin market at an exchange,
    which is why one market does not decide.
    """
    facts = (fact for report in reports for fact, _ in report.facts if isinstance(fact, Prices | Closing))
    sample = list(islice((book.odds for fact in facts for book in fact.books), 1000))
    odd = [odds for odds in sample if overround(odds) > 1.45 and 0.98 < overround([1 + each for each in odds]) < 1.2]
    if 2 * len(odd) > len(sample):
        example = ", ".join(f"{price:g}" for price in odd[0])
        raise Unreadable(f"its prices, such as {example}, seem to be fractional; add 1 to each to make decimal odds")
