"""The one style of chart in backtests and studies."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot.charts.bankroll import AMBER, FAINT, INK

COLOURS = INK, AMBER, FAINT


def new_figure(width: float, height: float) -> Figure:
    """Return an empty figure of this size in inches."""
    return Figure(figsize=(width, height), dpi=120, layout="constrained")


def frame(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", weight="bold", size=11, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
