"""The study's picture: the share of bets won, and AdaBoostRT's collapse."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from research.chart_style import COLOURS, frame, new_figure
from research.studies.nba.games import BETS
from research.studies.nba.scoring import BREAK_EVEN, CLAIMED, Showing
from research.studies.nba.trials import SUBSETS, Sweep

Showings = Mapping[str, Mapping[str, Showing]]  # by bet, then by forecaster


def draw(path: Path, periods: Mapping[str, Showings], sweeps: Sequence[Sweep], line_spread: float) -> None:
    figure = new_figure(14, 5.4)
    *panels, last = figure.subplots(1, 3)
    for axes, bet in zip(panels, BETS, strict=True):
        _draw_shares(axes, bet, {period: showings[bet] for period, showings in periods.items()})
    _draw_collapse(last, [sweep for sweep in sweeps if sweep.bet == "margin"], line_spread)
    for axes in figure.axes:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2, frameon=False)
    figure.savefig(path)


def _draw_shares(axes: Axes, bet: str, periods: Mapping[str, Mapping[str, Showing]]) -> None:
    names = list(dict.fromkeys(name for showings in periods.values() for name in showings))
    for shift, (period, showings), colour in zip((-0.15, 0.15), periods.items(), COLOURS, strict=False):
        places = [names.index(name) + shift for name in showings]
        axes.hlines(places, *zip(*(shown.interval for shown in showings.values()), strict=True), color=colour)
        axes.plot([shown.share for shown in showings.values()], places, "o", color=colour, label=period)
    axes.axvline(BREAK_EVEN, color="black", linewidth=1, label="break-even at -110")
    axes.axvline(CLAIMED, color="black", linewidth=1, linestyle=":", label="the paper's best")
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.xaxis.set(major_locator=MaxNLocator(steps=[1, 2, 5, 10]), major_formatter=PercentFormatter(1, decimals=0))
    frame(axes, f"Bets on the {bet}")
    axes.set(xlabel="Won against the closing line, with 95% intervals")


def _draw_collapse(axes: Axes, sweeps: Sequence[Sweep], line_spread: float) -> None:
    for subset, colour in zip(SUBSETS, COLOURS, strict=True):
        points = [(sweep.phi, sweep.spread) for sweep in sweeps if sweep.subset == subset]
        axes.plot(*zip(*points, strict=True), "o-", color=colour, label=f"{subset} features")
    axes.axhline(line_spread, color="black", linewidth=1, label="the closing line")
    frame(axes, "AdaBoostRT on margins")
    axes.set(xlabel="Threshold φ", ylabel="Standard deviation of forecasts, points")
