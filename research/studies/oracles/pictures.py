"""Profit curves."""

from collections.abc import Mapping
from math import ceil
from pathlib import Path

import numpy as np

from models.football.oracles.genome import Floats
from research.chart_style import frame, new_figure

STAKE = 10  # as in the report
HOME_SIDES = "every home side"


def draw(path: Path, title: str, panels: Mapping[str, Mapping[str, Floats]], columns: int) -> None:
    """Draw panels of profit curves to a file.

    A curve is the profits of a unit on each match. Given a row for each seed, it has a band of their spread.
    """
    rows = ceil(len(panels) / columns)
    figure = new_figure(5.2 * columns, 3.5 * rows + 0.5)
    figure.suptitle(title, weight="bold")
    figure.supxlabel("Bets")
    figure.supylabel(f"Profit, at {STAKE} a bet and average prices")
    for place, (name, curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.axhline(0, color="grey", linewidth=0.6)
        for label, profits in curves.items():
            balances = STAKE * np.atleast_2d(profits).cumsum(axis=1)
            mean, spread = balances.mean(axis=0), balances.std(axis=0)
            if label == HOME_SIDES:
                axes.plot(mean, label=label, color="black", linestyle="--", linewidth=1, zorder=3)
            else:
                (line,) = axes.plot(mean, label=label, linewidth=1.2)
                axes.fill_between(range(len(mean)), mean - spread, mean + spread, color=line.get_color(), alpha=0.12)
        frame(axes, name)
        axes.legend(frameon=False, fontsize=8, ncols=ceil(len(curves) / 6))
    figure.savefig(path)
