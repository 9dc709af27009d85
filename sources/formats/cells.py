"""Reading a row that nobody vouches for."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from betting.events.reports import ParsedBatch

T = TypeVar("T")


class CellReader(ABC):
    """A cell that cannot be read is counted, and costs only itself."""

    reading: ParsedBatch

    @abstractmethod
    def cell(self, column: str) -> str:
        """Empty if there is none."""

    @abstractmethod
    def where(self) -> str:
        """The row's place, such as "line 12"."""

    def heading(self, column: str) -> str:
        """As the publisher writes it."""
        return column

    def value(self, column: str, convert: Callable[[str], T | None]) -> T | None:
        cell = self.cell(column)
        value = convert(cell) if cell else None
        if cell and value is None:
            self.skip("cells that cannot be read", f"{self.heading(column)} {cell}")
        return value

    def skip(self, what: str, found: str = "") -> None:
        self.reading.skip(what, self.where() + (f", {found[:40]!r}" if found else ""))
