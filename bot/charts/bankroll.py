"""Charts, sized for a phone."""

import io
import threading
from collections.abc import Sequence
from typing import Final, NamedTuple

from betting.records.summary import Point
from services.wording.language import _
from services.wording.numbers import local, whole

INK, FAINT, AMBER = "#1565c0", "#8a8a8a", "#e07b00"
LEGEND: Final = "lower left"  # not shown
drawing = threading.Lock()  # matplotlib is not safe across threads


class _Line(NamedTuple):
    label: str
    hundredths: Sequence[int]
    colour: str
    style: str


def profit_chart(curve: Sequence[Point], title: str, *, simulated: bool = False, claimed: bool = True) -> bytes | None:
    """Draw the profit beside what the closing prices expected and we `claimed`, once there are two results."""
    if len(curve) < 2:
        return None
    lines = [_Line(_("Actual"), [point.profit for point in curve], INK, "-")]
    if any(point.at_close for point in curve):
        lines.append(_Line(_("Closing prices expected"), [point.at_close for point in curve], AMBER, "-."))
    if claimed:
        lines.append(_Line(_("We expected"), [point.claimed for point in curve], FAINT, "--"))
    return _draw([point.bets for point in curve], lines, _("{title} (simulated)", title=title) if simulated else title)


def warm_up() -> None:
    """Draw a chart that nobody waits for, as the first one pays for matplotlib's import and its fonts."""
    _draw([1], [_Line("", [100], INK, "-")], "")


def _draw(counts: Sequence[int], lines: Sequence[_Line], title: str) -> bytes:
    with drawing:
        from matplotlib.figure import Figure
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        figure = Figure(figsize=(4.8, 3.7), dpi=170)
        axes = figure.add_axes((0.16, 0.14, 0.8, 0.63))
        axes.axhline(0, color="black", linewidth=0.6)
        for line in reversed(lines):  # so that the first is on top
            values = [0, *(amount / 100 for amount in line.hundredths)]
            label = f"{line.label} {local(f'{round(values[-1]):+,}')}"
            axes.plot([0, *counts], values, color=line.colour, linestyle=line.style, linewidth=1.8, label=label)
        axes.set(xlabel=_("Bets settled"), xlim=(0, counts[-1]))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=True))
            axis.set_major_formatter(FuncFormatter(lambda value, _place: whole(value)))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)
        axes.legend(loc=LEGEND, bbox_to_anchor=(-0.16, 1), ncols=2, frameon=False, reverse=True, fontsize=9)
        figure.text(0.05, 0.93, title, weight="bold", size=11, parse_math=False)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        return picture.getvalue()
