"""A league's table as a picture, sized for a phone."""

import io
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from betting.competitions.league_tables import LeagueTable, Standing
from bot.charts.bankroll import FAINT, INK, drawing
from bot.views.league_tables import as_of_line, chance, promoted
from services.wording import numbers
from services.wording.language import _, pgettext, speaking

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DANGER, STRIPE, FOLLOWED = "#d84315", "#f4f4f4", "#fff3c4"
UNIT, ROW = 0.048, 0.235  # inches; all across the picture is measured in units
HEADING = 3.4  # rows
FIGURES, SHADED = 74, 12.5  # units: where the chances begin, and the width of each
LONGEST_NAME = 19

Column = tuple[str, float, Callable[[Standing], str]]  # its heading, its right edge, and its cells
Chance = tuple[str, str, Callable[[Standing], float | None]]  # its heading, its colour, and its cells


@lru_cache(maxsize=32)  # a table changes once a round, and everyone asks for the same few
def table_picture(table: LeagueTable, title: str, followed: frozenset[str], language: str) -> bytes:
    """Draw a league's table as a PNG, with the followed teams marked."""
    with drawing, speaking(language):
        from matplotlib.figure import Figure

        count, chances = len(table.standings), _chances(table)
        width = FIGURES + SHADED * len(chances) + 1
        figure = Figure(figsize=(UNIT * width, ROW * (count + HEADING + 0.3)), dpi=190)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(count - 0.2, -HEADING - 0.5))
        axes.set_axis_off()
        _write(axes, 2, -2.9, title, weight="bold", size=12)
        _write(axes, width - 2, -2.0, as_of_line(table), ha="right", color=FAINT, size=7.5)
        columns = _columns(table, chances)
        for heading, edge, _cell in columns:
            _write(axes, edge, -1, heading, ha="right", weight="bold", size=8)
        for place, row in enumerate(table.standings):
            _shade(axes, place, 0, width, FOLLOWED if row.team in followed else "white" if place % 2 else STRIPE)
            for number, (_heading, colour, share) in enumerate(chances):
                _shade(axes, place, FIGURES + SHADED * number, SHADED, colour, 0.55 * (share(row) or 0))
            _write(axes, 5.5, place, str(place + 1), ha="right", color=FAINT)
            _write(axes, 7.5, place, row.team if len(row.team) <= LONGEST_NAME else row.team[: LONGEST_NAME - 1] + "…")
            for _heading, edge, cell in columns:
                _write(axes, edge, place, cell(row), ha="right", color=FAINT if "<" in cell(row) else "black")
        if table.splits:
            axes.axhline(count // 2 - 0.5, color=FAINT, linewidth=0.8, linestyle="--")
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        return picture.getvalue()


def _chances(table: LeagueTable) -> list[Chance]:
    if not table.simulations:
        return []
    chances: list[Chance] = [(_("First"), INK, lambda row: row.first), (_("Last 3"), DANGER, lambda row: row.bottom)]
    if table.standings[0].top is not None and promoted(table) != 1:
        chances.insert(1, (pgettext("promoted", "Up") if promoted(table) else _("Top 4"), INK, lambda row: row.top))
    return chances


def _columns(table: LeagueTable, chances: list[Chance]) -> list[Column]:
    columns: list[Column] = [
        (pgettext("matches played", "P"), 44, lambda row: str(row.played)),
        (pgettext("goal difference", "GD"), 53, lambda row: f"{row.scored - row.conceded:+}".replace("+0", "0")),
        (pgettext("points", "Pts"), 60.5, lambda row: str(row.points)),
    ]
    if table.standings[0].rating is not None:
        columns.append((_("Rating"), 72.5, lambda row: numbers.local(f"{row.rating:+z.2f}")))
    spare = FIGURES - 1.5 - columns[-1][1]
    columns = [(heading, edge + spare, cell) for heading, edge, cell in columns]
    for number, (heading, _colour, share) in enumerate(chances, 1):
        columns.append((heading, FIGURES + SHADED * number - 1.5, partial(_chance_cell, share)))
    return columns


def _chance_cell(share: Callable[[Standing], float | None], row: Standing) -> str:
    return chance(share(row) or 0)


def _shade(axes: "Axes", place: int, left: float, width: float, colour: str, strength: float = 1) -> None:
    from matplotlib.patches import Rectangle

    if strength:
        axes.add_artist(Rectangle((left, place - 0.5), width, 1, color=colour, alpha=strength, linewidth=0))


def _write(axes: "Axes", x: float, y: float, text: str, **style: str | float) -> None:
    axes.text(x, y, text, {"size": 9, "va": "center_baseline", **style}, parse_math=False)
