"""The shuffles' bests, beside the real one and the author's."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.ticker import PercentFormatter

from bot.charts.bankroll import AMBER, FAINT, INK
from research.chart_style import frame, new_figure
from research.studies.help.trial import AUTHORS, Trial

ACROSS = 4
BAR = 2  # games wide, as bars that held uneven numbers of possible scores would look ragged


def draw(trials: Sequence[Trial], path: Path) -> None:
    across = min(len(trials), ACROSS)
    down = ceil(len(trials) / across)
    figure = new_figure(max(3.2 * across, 8), 2.1 * down + 1.4)
    for place, each in enumerate(trials, 1):
        axes = figure.add_subplot(down, across, place, sharex=figure.axes[0] if figure.axes else None)
        hits = np.rint(each.shuffled * each.games)
        edges = np.arange(hits.min() - 0.5, hits.max() + BAR, BAR) / each.games
        axes.hist(each.shuffled, edges.tolist(), color=FAINT, alpha=0.6, label="Best in shuffled results")
        axes.axvline(each.best, color=INK, linewidth=2, label="Best in the real results")
        axes.axvline(AUTHORS, color=AMBER, linestyle="--", label=f"The author's {AUTHORS:.1%} (2008-09)")
        frame(axes, f"{each.name}: {each.best:.1%}, p = {each.p:.3f}")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5])
        axes.set_yticks([])
        axes.spines["left"].set_visible(False)
    figure.suptitle("HELP: the share of line results that the search's best subset calls rightly")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path)
