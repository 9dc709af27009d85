"""Reading a row that nobody vouches for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from betting.events.reports import ParsedBatch

T = TypeVar("T")


@dataclass(slots=True)
class Row:
    """A table's row. A cell that cannot be read is counted, and costs only itself."""

    columns: Mapping[str, int]  # by lower-case name
    cells: Sequence[str]
    where: str  # such as "line 12"
    reading: ParsedBatch

    def __getitem__(self, column: str) -> str:
        """Return the cell, which is empty if there is no such column."""
        place = self.columns.get(column)
        return "" if place is None else self.cells[place].strip()

    def heading(self, column: str) -> str:
        """Return the column's name as the publisher writes it."""
        return column

    def value(self, column: str, convert: Callable[[str], T | None]) -> T | None:
        cell = self[column]
        value = convert(cell) if cell else None
        if cell and value is None:
            self.skip("cells that cannot be read", f"{self.heading(column)} {cell}")
        return value

    def skip(self, what: str, found: str = "") -> None:
        self.reading.skip(what, self.where + (f", {found[:40]!r}" if found else ""))
