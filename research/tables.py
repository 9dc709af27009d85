"""The one style of table in backtests and studies."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from betting.competitions.rules import MatchRules

NONE = "-"
GAP: Sequence[str] = ()  # in place of a row, it ends a section


def show(
    console: Console, title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], caption: str = ""
) -> None:
    """Print figures, with names in the first column. The title and the caption may be wider than the table."""
    figures = (Column(column, justify="right", overflow="fold") for column in columns[1:])
    table = Table(columns[0], *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in rows:
        if row:
            table.add_row(*row)
        else:
            table.add_section()
    console.print(Text(f"\n{title}", style="bold"), table)
    if caption:
        console.print(Text(caption))


def span(rules: MatchRules, seasons: Sequence[int]) -> str:
    """Name a run of seasons, as in "2006-07 to 2010-11"."""
    return " to ".join(dict.fromkeys(rules.season_name(year) for year in (min(seasons), max(seasons))))
