"""Charts, sized for a phone."""

import io
import threading
from collections.abc import Sequence

from betting.summary import Point, curve_of
from betting.wagers import Bet

INK, FAINT = "#1565c0", "#8a8a8a"
_drawing = threading.Lock()  # matplotlib is not safe across threads


def profit_chart(bets: Sequence[Bet], title: str) -> bytes | None:
    return curve_chart(curve_of(bets), title)


def curve_chart(curve: Sequence[Point], title: str) -> bytes | None:
    """Actual profit against the expected, as a PNG. None until there are two results to draw."""
    if len(curve) < 2:
        return None
    counts = [0, *(point.bets for point in curve)]
    actual = [0, *(point.profit / 100 for point in curve)]
    expected = [0, *(point.claimed / 100 for point in curve)]
    return _draw(counts, actual, expected, title)


def warm_up() -> None:
    """The first chart pays for matplotlib's import and its fonts, so let it be one that nobody waits for."""
    _draw([0, 1], [0, 1], [0, 1], "")


def _draw(counts: Sequence[int], actual: Sequence[float], expected: Sequence[float], title: str) -> bytes:
    with _drawing:
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator, StrMethodFormatter

        figure = Figure(figsize=(4.8, 3.4), dpi=170)
        axes = figure.add_axes((0.16, 0.15, 0.8, 0.67))
        axes.axhline(0, color="black", linewidth=0.6)
        axes.plot(counts, expected, color=FAINT, linestyle="--", linewidth=1.8, label=f"Expected {expected[-1]:+,.0f}")
        axes.plot(counts, actual, color=INK, linewidth=1.8, label=f"Actual {actual[-1]:+,.0f}")
        axes.set(xlabel="Bets settled", xlim=(0, counts[-1]))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=True))
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)
        axes.legend(loc="lower left", bbox_to_anchor=(-0.03, 1), ncols=2, frameon=False, reverse=True)
        figure.text(0.16, 0.93, title, weight="bold", size=11, parse_math=False)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        return picture.getvalue()
