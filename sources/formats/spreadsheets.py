"""Tables as people save them: CSV with any common separator, or a workbook, under title rows and in any case."""

import csv
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, zip_longest
from math import inf, isfinite

from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from sources.formats import limits
from sources.formats.cells import Row
from sources.formats.limits import TABLE_ROWS, check_count, check_size
from sources.formats.workbooks import sheets

TITLE_ROWS = 30
LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")  # io.StringIO would take four bytes for each character

Line = tuple[int, list[str]]  # its number, and its cells


@dataclass(frozen=True, slots=True)
class Table:
    columns: dict[str, int]  # by lower-case name
    rows: list[Line]  # each at least as long as the header
    cut_short: bool = False  # the file ends in the middle of a row, which is left out

    def records(self, reading: ParsedBatch) -> Iterator[Row]:
        return (Row(self.columns, cells, f"line {line}", reading) for line, cells in self.rows)

    def column(self, name: str) -> set[str]:
        """Return a column's distinct cells, or none if there is no such column."""
        place = self.columns.get(name)
        return set() if place is None else {cells[place].strip() for _, cells in self.rows}

    def note_cut(self, reading: ParsedBatch) -> None:
        """Count the row that was left out, if there is one."""
        if self.cut_short:
            reading.skip("rows that are cut short", "the last line")


def text_of(data: bytes) -> str:
    """Return the text of a page or a saved file, whose encoding has to be guessed."""
    from bs4.dammit import UnicodeDammit  # slow to import, and most processes parse nothing

    if data in (b"", BOM_UTF8):  # the guesser takes an empty text for a failure, and logs that
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_table(
    data: bytes, required: Sequence[str], synonyms: Mapping[str, str] | None = None, most_rows: int = TABLE_ROWS
) -> Table:
    return next(read_tables(data, required, synonyms, most_rows))


def read_tables(
    data: bytes, required: Sequence[str], synonyms: Mapping[str, str] | None = None, most_rows: int = TABLE_ROWS
) -> Iterator[Table]:
    """Yield each sheet whose header has the required columns, under those names or their lower-case synonyms."""
    finder = _TableFinder(required, synonyms or {}, most_rows)
    if data.startswith(b"PK\x03\x04"):
        yield from filter(None, map(finder.table_in, sheets(data)))
    elif table := finder.table_in_csv(text := text_of(data)):
        yield table
    elif not data.strip():
        raise Unreadable("it is empty")
    elif text.lstrip().startswith("<"):
        raise Unreadable("it is a web page, not a table")
    if finder.missing:
        raise finder.no_column()


def table_of(rows: Iterable[list[str]], required: Sequence[str]) -> Table:
    """Return the table in rows that are split into cells already, such as a web page's."""
    finder = _TableFinder(required, {})
    if table := finder.table_in(rows):
        return table
    raise finder.no_column()


class _TableFinder:
    """A reader that looks for a header with the required columns in one file, and reads the rows below it."""

    def __init__(self, required: Sequence[str], synonyms: Mapping[str, str], most_rows: int = TABLE_ROWS) -> None:
        self._wanted = {name.lower() for name in required}
        self._spellings = {squeezed(name): name for name in self._wanted} | dict(synonyms)
        self._required = required
        self.missing = list(required)  # from the row that has come nearest to being the header
        self._most_rows = most_rows
        self._rows = self._cells = self._characters = 0

    def no_column(self) -> Unreadable:
        return Unreadable(f"it has no column {', '.join(self.missing)}")

    def table_in_csv(self, text: str) -> Table | None:
        """Return the table in a CSV text, split by the first separator that gives a header, or None if none does."""
        for separator in ",;\t|":
            check_count(text.count(separator), limits.TABLE_CELLS, "cells")  # one row can hold them all
            lines = csv.reader((line[0] for line in LINE.finditer(text)), delimiter=separator, skipinitialspace=True)
            try:
                if table := self.table_in(lines, quoted=True, ended=text.endswith(("\n", "\r"))):
                    return table
            except csv.Error as error:
                raise Unreadable(f"it is not a table ({error})") from error
        return None

    def table_in(self, sheet: Iterable[list[str]], *, quoted: bool = False, ended: bool = True) -> Table | None:
        """Return the table in a sheet, or None if it has no fitting header.

        Only text has `quoted` cells, or can lack the end of its last row.
        """
        rows = enumerate(sheet, 1)
        for _, header in islice(rows, TITLE_ROWS):
            if sum(map(len, header[: limits.TABLE_COLUMNS])) > limits.MB:
                continue  # it is no header, and may be a web page or JSON on one line
            names = self._names(header[: limits.TABLE_COLUMNS])
            missing = [name for name in self._required if name.lower() not in names]
            self.missing = min(self.missing, missing, key=len)
            if not missing:
                check_count(len(header), limits.TABLE_COLUMNS, "columns")
                return _table(names, list(self._filled(names, rows, quoted)), ended)
        return None

    def _names(self, header: list[str]) -> list[str]:
        written = (cell.strip().removeprefix("\ufeff").lower() for cell in header)
        return [self._spellings.get(name) or self._spellings.get(squeezed(name), name) for name in written]

    def _filled(self, names: list[str], rows: Iterable[Line], quoted: bool) -> Iterator[Line]:
        """Yield the rows that are neither empty nor a repeated header.

        Files that were pasted together repeat their headers, and are one table only if those agree.
        """
        for line, cells in rows:
            self._count(cells, len(names))
            if cells and self._names(cells[:1]) == names[:1] and self._wanted <= set(again := self._names(cells)):
                if any(ours != theirs for ours, theirs in zip_longest(names, again, fillvalue="")):
                    raise Unreadable(f"line {line} starts a table with other columns; save each in a file of its own")
            elif quoted and 0 < len(cells) < len(names) and "\n" in cells[-1]:
                raise Unreadable(f"line {line} opens a quotation mark that swallows the lines below")
            elif any(map(str.strip, cells)):
                self._rows += 1
                check_count(self._rows, self._most_rows, "rows")
                yield line, list(map(sys.intern, cells))  # most cells repeat others

    def _count(self, cells: list[str], width: int) -> None:
        """Count a row's cells and characters, and raise TooLarge if the file has too many.

        Empty rows count too, as a workbook can claim any number. It can also repeat one long text in every cell.
        """
        self._cells += max(len(cells), width if cells else 1)
        check_count(self._cells, limits.TABLE_CELLS, "cells")
        self._characters += sum(map(len, cells))
        check_size(self._characters, limits.FILE_BYTES)


def number(cell: str) -> float | None:
    """Return a cell's number, written with a decimal point or comma, or None if it holds none."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if isfinite(value) else None


@lru_cache(maxsize=2**10)
def count(cell: str, below: float = inf) -> int | None:
    """Return a whole number that is not negative, such as a score, or else None."""
    value = number(cell)
    return int(value) if value is not None and 0 <= value < below and value.is_integer() else None


def squeezed(name: str) -> str:
    return re.sub(r"[\s_]", "", name)


def _table(names: list[str], filled: list[Line], ended: bool) -> Table:
    columns = {name: place for place, name in reversed(list(enumerate(names))) if name}
    usual = min((len(cells) for _, cells in filled[:-1]), default=len(names))
    cut_short = not ended and bool(filled) and len(filled[-1][1]) < min(usual, len(names))
    whole = filled[:-1] if cut_short else filled
    for _, cells in whole:
        cells += [""] * (len(names) - len(cells))
    return Table(columns, whole, cut_short)
