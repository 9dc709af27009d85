"""The rows of an Excel workbook's sheets. It is measured first, since a small one can unpack to any size."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from xml.parsers import expat

from betting.errors import Unreadable
from sources.formats import limits
from sources.formats.files import read_member
from sources.formats.limits import TooLarge, check_count, check_size

LONGEST_TAG = 200_000  # with its text; the XML parser holds all its attributes before they can be counted


def sheets(data: bytes) -> Iterator[Iterator[list[str]]]:
    import openpyxl  # slow to import, and most tables are text

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    with _as_workbook():
        found = openpyxl.load_workbook(_measured(data), read_only=True, data_only=True, keep_links=False).worksheets
    return map(_rows, found)


def _measured(data: bytes) -> io.BytesIO:
    """Return a copy of what was measured, as openpyxl would unpack all of a part that understates its size."""
    check_count(data.count(b"PK\x01\x02"), limits.WORKBOOK_PARTS, "parts")  # each has this mark in the zip's list
    copy, markup = io.BytesIO(), _MarkupCount()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        check_size(sum(part.file_size for part in packed.infolist()), limits.FILE_BYTES)
        for name in dict.fromkeys(packed.namelist()):
            markup.add(part := read_member(packed, name))
            unpacked.writestr(name, part)
    return copy


class _MarkupCount:
    """Counts XML elements and attributes, and raises TooLarge as soon as there are too many."""

    def __init__(self) -> None:
        self._total = self._held = self._sheets = 0
        self._held_before_row: int | None = None

    def add(self, part: bytes) -> None:
        if re.search(rb"<[^<]{%d}" % LONGEST_TAG, part):
            raise TooLarge(f"it has an XML tag of over {LONGEST_TAG:,} bytes")
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = self._refuse_entities
        with suppress(expat.ExpatError):  # pictures are no XML, and openpyxl refuses what is broken
            parser.Parse(part, True)

    def _start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name.endswith(" row"):
            self._held_before_row = self._held
        elif name.endswith(" sheet"):
            self._sheets += 1
            check_count(self._sheets, limits.WORKBOOK_SHEETS, "sheets")
        self._total += 1 + len(attributes)
        self._held += 1 + len(attributes)
        check_count(self._total, limits.WORKBOOK_MARKUP, "XML elements and attributes")
        check_count(self._held, limits.HELD_MARKUP, "XML elements and attributes in one row, its texts and its styles")

    def _end(self, name: str) -> None:
        if name.endswith(" row") and self._held_before_row is not None:
            self._held, self._held_before_row = self._held_before_row + 1, None  # the emptied row stays in memory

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
