"""Tables as people save them: CSV with any common separator, or a workbook, under title rows and in any case."""

import csv
import io
import re
import sys
import warnings
import zipfile
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice, zip_longest
from math import isfinite
from typing import Any

from bs4.dammit import UnicodeDammit
from dateutil import parser

from betting.errors import Unreadable
from betting.reports import Reading
from sources.files import LARGEST, TooLarge

TITLE_ROWS = 30
MOST_ROWS, MOST_CELLS = 400_000, 12_000_000  # short rows and cells take far more memory than their bytes do
DAY_AND_MONTH = re.compile(r"\s*(\d\d?)\D(\d\d?)\D")  # in either order
SPREADSHEET_EPOCH = date(1899, 12, 30)

Row = tuple[int, list[str]]  # with its line's number


@dataclass(frozen=True, slots=True)
class Table:
    columns: dict[str, int]  # by lower-case name
    rows: list[Row]  # each at least as long as the header
    cut_short: bool = False  # the file ends in the middle of a row, which is left out

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in self.rows:
            yield line, {name: cells[place].strip() for name, place in self.columns.items()}

    def note_cut(self, reading: Reading) -> None:
        """Count the row that was left out, if there is one."""
        if self.cut_short:
            reading.skip("rows that are cut short", "the last line")


def text_of(data: bytes) -> str:
    """Of a page or a saved file, whose encoding has to be guessed."""
    if data in (b"", BOM_UTF8):  # the guesser takes an empty text for a failure, and logs that
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_table(data: bytes, required: Sequence[str], synonyms: Mapping[str, str] | None = None) -> Table:
    return next(read_tables(data, required, synonyms))


def read_tables(data: bytes, required: Sequence[str], synonyms: Mapping[str, str] | None = None) -> Iterator[Table]:
    """Each sheet whose header has the required columns, under those names or their lower-case synonyms."""
    finder = _TableFinder(required, synonyms or {})
    if data.startswith(b"PK\x03\x04"):
        yield from filter(None, map(finder.table_in, _sheets(data)))
    elif table := finder.table_in_csv(text := text_of(data)):
        yield table
    elif not data.strip():
        raise Unreadable("it is empty")
    elif text.lstrip().startswith("<"):
        raise Unreadable("it is a web page, not a table")
    if finder.missing:
        raise finder.no_column()


def table_of(rows: Iterable[list[str]], required: Sequence[str]) -> Table:
    """From rows that are split into cells already, such as a web page's."""
    finder = _TableFinder(required, {})
    if table := finder.table_in(rows):
        return table
    raise finder.no_column()


class _TableFinder:
    """Looks for a header with the required columns in one file, and reads the rows below it."""

    def __init__(self, required: Sequence[str], synonyms: Mapping[str, str]) -> None:
        self._wanted = {name.lower() for name in required}
        self._spellings = {squeezed(name): name for name in self._wanted} | dict(synonyms)
        self._required = required
        self.missing = list(required)  # from the row that has come nearest to being the header
        self._rows_held = self._cells_held = 0

    def no_column(self) -> Unreadable:
        return Unreadable(f"it has no column {', '.join(self.missing)}")

    def table_in_csv(self, text: str) -> Table | None:
        """By the first separator that gives a header."""
        for separator in ",;\t|":
            lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
            try:
                if table := self.table_in(lines, quoted=True, ended=text.endswith(("\n", "\r"))):
                    return table
            except csv.Error as error:
                raise Unreadable(f"it is not a table ({error})") from error
        return None

    def table_in(self, sheet: Iterable[list[str]], *, quoted: bool = False, ended: bool = True) -> Table | None:
        """Only text has `quoted` cells, or can lack the end of its last row."""
        rows = enumerate(sheet, 1)
        for _, header in islice(rows, TITLE_ROWS):
            names = self._names(header)
            missing = [name for name in self._required if name.lower() not in names]
            self.missing = min(self.missing, missing, key=len)
            if not missing:
                return _table(names, list(self._filled(names, rows, quoted)), ended)
        return None

    def _names(self, header: list[str]) -> list[str]:
        written = (cell.strip().removeprefix("\ufeff").lower() for cell in header)
        return [self._spellings.get(name) or self._spellings.get(squeezed(name), name) for name in written]

    def _filled(self, names: list[str], rows: Iterable[Row], quoted: bool) -> Iterator[Row]:
        """Files that were pasted together repeat their headers, and are one table only if those agree."""
        for line, cells in rows:
            if cells and self._names(cells[:1]) == names[:1] and self._wanted <= set(again := self._names(cells)):
                if any(ours != theirs for ours, theirs in zip_longest(names, again, fillvalue="")):
                    raise Unreadable(f"line {line} starts a table with other columns; save each in a file of its own")
            elif quoted and 0 < len(cells) < len(names) and "\n" in cells[-1]:
                raise Unreadable(f"line {line} opens a quotation mark that swallows the lines below")
            elif any(map(str.strip, cells)):
                self._rows_held += 1
                self._cells_held += max(len(cells), len(names))
                if self._rows_held > MOST_ROWS or self._cells_held > MOST_CELLS:
                    raise TooLarge(f"it has over {MOST_ROWS:,} rows or {MOST_CELLS:,} cells; split it")
                yield line, list(map(sys.intern, cells))  # most cells repeat others


def number(cell: str) -> float | None:
    """With a decimal point or comma. None if the cell holds no number."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if isfinite(value) else None


@lru_cache(maxsize=2**10)
def count(cell: str) -> int | None:
    """A whole number that is not negative, such as a score."""
    value = number(cell)
    return int(value) if value is not None and value >= 0 and value.is_integer() else None


def days(cells: Iterable[str], day_first: bool = True) -> dict[str, date | None]:
    """A column's dates, by cell. Whether 01/02 has the day first follows from the others, or else from the default."""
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
    """One date in the other order is a typing error. Several mean that 01/02 can be either."""
    numbers = [(cell.strip()[:20], found) for cell in sorted(cells) if (found := DAY_AND_MONTH.match(cell))]
    day_first = [cell for cell, found in numbers if int(found[2]) <= 12 < int(found[1]) <= 31]
    month_first = [cell for cell, found in numbers if int(found[1]) <= 12 < int(found[2]) <= 31]
    if len(day_first) > 1 and len(month_first) > 1:
        raise Unreadable(
            f"day and month are swapped between {day_first[0]!r} and {month_first[0]!r}; save the dates like 2026-01-31"
        )


def instants(cells: Iterable[str]) -> dict[str, datetime | None]:
    """A column's dates with times, by cell. One that names no offset is in UTC."""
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


def squeezed(name: str) -> str:
    return re.sub(r"[\s_]", "", name)


def _table(names: list[str], filled: list[Row], ended: bool) -> Table:
    columns = {name: place for place, name in reversed(list(enumerate(names))) if name}
    usual = min((len(cells) for _, cells in filled[:-1]), default=len(names))
    cut_short = not ended and bool(filled) and len(filled[-1][1]) < min(usual, len(names))
    whole = filled[:-1] if cut_short else filled
    for _, cells in whole:
        cells += [""] * (len(names) - len(cells))
    return Table(columns, whole, cut_short)


def _sheets(data: bytes) -> Iterator[Iterator[list[str]]]:
    import openpyxl  # slow to import, and most tables are text

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    with _as_workbook():
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    if unpacked > LARGEST:
        raise TooLarge(f"it is over {LARGEST // 2**20} MB once unpacked; save it as CSV")
    with _as_workbook():
        sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    return map(_sheet_rows, sheets)


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    with _as_workbook():
        sheet.reset_dimensions()  # the size that a sheet claims can be far too small, or billions of cells
        for row in sheet.values:
            yield ["" if cell is None else str(cell) for cell in row]


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise Unreadable(f"it is no workbook that can be read ({error})") from error
