"""The one style of table in backtests and studies."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

NONE = "-"


class ResultTable:
    """Figures, with names in the first column. The title and the caption are not wrapped to a narrow table's width."""

    def __init__(self, title: str, *columns: str, caption: str = "") -> None:
        self.title, self.caption = title, caption
        figures = (Column(column, justify="right", overflow="fold") for column in columns[1:])
        self._table = Table(
            columns[0], *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )

    def add_row(self, *cells: str) -> None:
        self._table.add_row(*cells)

    def add_section(self) -> None:
        self._table.add_section()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(f"\n{self.title}" if self.title else "", style="bold")
        yield self._table
        if self.caption:
            yield Text(self.caption)


def show(console: Console, title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = ResultTable(title, *columns)
    for row in rows:
        table.add_row(*row)
    console.print(table)
