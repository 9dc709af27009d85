"""A backtest's picture: the bankroll, and calibration."""

import io
from collections.abc import Mapping, Sequence
from itertools import accumulate

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from betting.bets.money import START
from betting.bets.wagers import Bet
from betting.records.calibration import Band
from betting.records.record import decided
from bot.charts.bankroll import FAINT
from research.chart_style import COLOURS, frame, new_figure
from research.scorecard import Scorecard

FEWEST = 10  # claims, for a band to be drawn


def backtest_chart(strategy: str, model: str, card: Scorecard) -> bytes:
    figure = new_figure(12, 4.8)
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    _draw_bankroll(left, strategy, decided(card.bets))
    ours, market = card.calibrations()
    _draw_calibration(right, "Calibration", {model: ours, "market": market})
    return _png(figure)


def calibration_chart(panels: Mapping[str, Mapping[str, Mapping[str, Band]]]) -> bytes:
    """Return a PNG of calibration panels side by side. `panels` holds the bands by title, and then by forecaster."""
    figure = new_figure(5.2 * len(panels), 5)
    for place, (title, forecasters) in enumerate(panels.items(), 1):
        _draw_calibration(figure.add_subplot(1, len(panels), place), title, forecasters)
    return _png(figure)


def _draw_bankroll(axes: Axes, strategy: str, bets: Sequence[Bet]) -> None:
    frame(axes, f"Bankroll of {strategy}: {len(bets):,} bets, play money")
    if not bets:
        _say(axes, "No bets at real prices were settled")
        return
    days = date2num([bets[0].placed_at, *(bet.wager.last_start for bet in bets)])  # type: ignore[no-untyped-call]
    gains = {
        "Actual": [float(bet.profit) for bet in bets],
        "Expected by the closing prices": [bet.stake * ((bet.outcome and bet.outcome.clv) or 0) for bet in bets],
        "Expected when tipped": [bet.stake * bet.wager.edge for bet in bets],
    }
    for (name, steps), colour, style in zip(gains.items(), COLOURS, ("-", "--", ":"), strict=True):
        if any(steps):
            levels = [level / 100 for level in accumulate(steps, initial=float(START))]
            axes.plot(days, levels, style, color=colour, drawstyle="steps-post", label=f"{name}: {levels[-1]:,.0f}")
    axes.axhline(START / 100, color="black", linewidth=0.6)
    ticks = AutoDateLocator()  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=ticks, major_formatter=ConciseDateFormatter(ticks))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=3, frameon=False, fontsize=9)


def _draw_calibration(axes: Axes, title: str, forecasters: Mapping[str, Mapping[str, Band]]) -> None:
    frame(axes, title)
    full = {name: [band for band in bands.values() if band.count >= FEWEST] for name, bands in forecasters.items()}
    if not any(full.values()):
        _say(axes, "Too few results")
        return
    axes.plot((0, 1), (0, 1), color="black", linewidth=0.6)
    for (name, bands), colour, marker in zip(full.items(), COLOURS, "oxs", strict=False):
        if bands:
            said, happened, margins = zip(*((band.said, band.happened, band.margin) for band in bands), strict=True)
            axes.errorbar(said, happened, margins, color=colour, marker=marker, linewidth=1, markersize=5, label=name)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Chance given", ylabel="Came true (bars: 95% of luck)")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper left", frameon=False)


def _say(axes: Axes, words: str) -> None:
    axes.text(0.5, 0.5, words, ha="center", color=FAINT, transform=axes.transAxes)
    axes.set(xticks=[], yticks=[])


def _png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
