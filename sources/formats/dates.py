"""Dates and times as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from dateutil import parser

from betting.errors import Unreadable

DAY_AND_MONTH = re.compile(r"\s*(\d\d?)\D(\d\d?)\D")  # in either order
SPREADSHEET_EPOCH = date(1899, 12, 30)
LONGEST_DATE = 80  # characters


def days(cells: Iterable[str], day_first: bool = True) -> dict[str, date | None]:
    """Return a column's dates, by cell.

    Whether 01/02 has the day first follows from the others, or else from the default.
    """
    distinct = set(cells)
    pairs = [found.groups() for cell in distinct if (found := DAY_AND_MONTH.match(cell))]
    votes = sum((int(first) > 12) - (int(second) > 12) for first, second in pairs)
    _refuse_both_orders(distinct)
    found_days = {cell: _day(cell.strip(), votes > 0 if votes else day_first) for cell in distinct}
    # Publishers pad their dates with zeros, so 1/2/2026 was written by a spreadsheet, in an unknown country.
    loose = (cell for cell in sorted(distinct) if re.match(r"\s*(?!\d\d/\d\d)(\d\d?)/(?!\1/)\d\d?/", cell))
    if not votes and (cell := next(loose, None)):
        raise Unreadable(f"the date {cell[:20]!r} can be read in two ways; save the dates like 2026-01-31")
    converted = [day for cell, day in found_days.items() if day and re.match(r"\s*\d{4}", cell)]
    if len(converted) > 2 and votes == len(pairs) > 0 and all(day.day <= 12 for day in converted):
        raise Unreadable("a spreadsheet has taken the days up to the 12th for months; import the original file")
    return found_days


def _refuse_both_orders(cells: Iterable[str]) -> None:
    """Raise Unreadable if several dates have the day first and several the month.

    One date in the other order is a typing error. Several mean that 01/02 can be either.
    """
    numbers = [(cell.strip()[:20], found) for cell in sorted(cells) if (found := DAY_AND_MONTH.match(cell))]
    day_first = [cell for cell, found in numbers if int(found[2]) <= 12 < int(found[1]) <= 31]
    month_first = [cell for cell, found in numbers if int(found[1]) <= 12 < int(found[2]) <= 31]
    if len(day_first) > 1 and len(month_first) > 1:
        raise Unreadable(
            f"day and month are swapped between {day_first[0]!r} and {month_first[0]!r}; save the dates like 2026-01-31"
        )


def instants(cells: Iterable[str]) -> dict[str, datetime | None]:
    """Return a column's dates with times, by cell. One that names no offset is in UTC."""
    found = {cell: _iso_instant(cell) for cell in set(cells)}
    for cell, day in days(cell for cell, at in found.items() if at is None).items():
        clock, seconds = time_of_day(cell), re.search(r":\d\d:([0-5]\d)", cell)
        if day and clock:
            found[cell] = datetime.combine(day, clock.replace(second=int(seconds[1]) if seconds else 0), UTC)
    return found


def _iso_instant(cell: str) -> datetime | None:
    try:
        at = datetime.fromisoformat(cell)
    except ValueError:
        return None
    if ":" not in cell or not 1900 < at.year < 2200:
        return None
    return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)


@lru_cache(maxsize=2048)
def time_of_day(cell: str) -> time | None:
    found = re.search(r"(?<![\d:.+-])(\d\d?)[:.](\d\d)(?::\d\d)?(?:\s*([ap]m))?\s*$", cell, re.IGNORECASE)
    try:
        return parser.parse(f"{found[1]}:{found[2]} {found[3] or ''}").time() if found else None
    except ValueError:
        return None


@lru_cache(maxsize=2**14)
def _day(cell: str, day_first: bool) -> date | None:
    if len(cell) > LONGEST_DATE:  # the parser is very slow on long text
        return None
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        return SPREADSHEET_EPOCH + timedelta(int(cell[:5]))
    if len(re.findall(r"\d+|[^\W\d]+", cell)) < 3 and not re.fullmatch(r"\d{8}", cell):
        return None  # the parser would make up what is missing
    day_first = day_first and not re.match(r"\d{4}", cell)
    try:
        day = parser.parse(cell, default=datetime(1, 1, 1, tzinfo=UTC), dayfirst=day_first, ignoretz=True).date()
    except (ValueError, ArithmeticError):
        return None
    if (found := DAY_AND_MONTH.match(cell)) and int(found[1 if day_first else 2]) != day.day:
        return None  # the parser tries every order, and makes April 2032 of 32/04/26
    return day if 1900 < day.year < 2200 else None
