"""The rows of an Excel workbook's sheets. It is measured first, since a small one can unpack to any size."""

import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from xml.parsers import expat

from betting.errors import Unreadable
from sources.formats import limits
from sources.formats.files import read_member
from sources.formats.limits import TooLarge, check_count, check_size

ROW = "http://schemas.openxmlformats.org/spreadsheetml/2006/main row"
LONGEST_TAG = 200_000  # with its text; the XML parser holds all its attributes before they can be counted


def sheets(data: bytes) -> Iterator[Iterator[list[str]]]:
    from openpyxl.reader.excel import ExcelReader  # slow to import, and most tables are text
    from openpyxl.styles.stylesheet import apply_stylesheet

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    check_count(data.count(b"PK\x01\x02"), limits.WORKBOOK_PARTS, "parts")  # each has this mark in the zip's list
    with _as_workbook():
        # These are the steps of openpyxl's `load_workbook` that the cells need.
        reader: Any = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        reader.archive = parts = _MeasuredParts(reader.archive)
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        apply_stylesheet(reader.archive, reader.wb)
        check_count(len(reader.parser.sheets), limits.WORKBOOK_SHEETS, "sheets")
        reader.read_chartsheet = lambda *_: None  # a chart has no cells
        parts.opens_sheets = True
        reader.read_worksheets()
    return map(_rows, reader.wb.worksheets)


class _MeasuredParts:
    """A stand-in for the zip archive, which measures each part when openpyxl asks for it."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        check_size(sum(part.file_size for part in archive.infolist()), limits.FILE_BYTES)
        self._archive, self._markup = archive, _MarkupCount()
        self._sheets = Counter[str]()  # how often each has been opened
        self.opens_sheets = False

    def read(self, name: str) -> bytes:
        part = read_member(self._archive, name)
        self._markup.add(part, is_sheet=False)
        return part

    def open(self, name: str) -> io.BytesIO:
        if not self.opens_sheets:
            return io.BytesIO(self.read(name))
        self._sheets[name] += 1
        if self._sheets[name] > 2:  # once for its size, and once for its rows
            raise ValueError("several sheets share one part")
        part = read_member(self._archive, name)
        if self._sheets[name] == 1:
            self._markup.add(part, is_sheet=True)
        return io.BytesIO(part)


class _MarkupCount:
    """A count of XML elements and attributes, which raises TooLarge as soon as there are too many."""

    def __init__(self) -> None:
        self._total = self._held = self._held_bytes = 0
        self._before_row: tuple[int, int] | None = None  # what was held, and the place in the part

    def add(self, part: bytes, *, is_sheet: bool) -> None:
        """Count one part of the workbook. Only a sheet's rows are let go once they have been read."""
        if re.search(rb"<[^<]{%d}" % LONGEST_TAG, part):
            raise TooLarge(f"it has an XML tag of over {LONGEST_TAG:,} bytes")
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end if is_sheet else None
        parser.StartDoctypeDeclHandler = self._refuse_entities
        self._held_bytes, self._before_row = self._held_bytes + len(part), None
        parser.Parse(part, True)
        if self._held_bytes > limits.HELD_BYTES:
            raise TooLarge(f"it has over {limits.HELD_BYTES // limits.MB} MB of XML outside its rows")

    def _start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == ROW:
            self._before_row = self._held, self._parser.CurrentByteIndex
        self._total += 1 + len(attributes)
        self._held += 1 + len(attributes)
        check_count(self._total, limits.WORKBOOK_MARKUP, "XML elements and attributes")
        check_count(self._held, limits.HELD_MARKUP, "XML elements and attributes in one row, its texts and its styles")

    def _end(self, name: str) -> None:
        if name == ROW and self._before_row:
            held, place = self._before_row
            self._held, self._before_row = held + 1, None  # the emptied row stays in memory
            self._held_bytes -= self._parser.CurrentByteIndex - place

    def _refuse_entities(self, *_: object) -> None:
        raise ValueError("it has a DOCTYPE")


def _rows(sheet: Any) -> Iterator[list[str]]:
    with _as_workbook():
        sheet.reset_dimensions()  # the size that a sheet claims can be far too small, or billions of cells
        for row in sheet.values:
            yield ["" if cell is None else str(cell) for cell in row]


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except (MemoryError, Unreadable):
        raise
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise Unreadable(f"it is no workbook that can be read ({error})") from error
