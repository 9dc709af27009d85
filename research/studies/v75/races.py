"""Single races: how well each forecaster orders the field (the thesis's section 4.1)."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from matplotlib.figure import Figure

from betting.pools.facts import Chances
from betting.pools.pickers import ranked
from models.trotting.gap import Network
from research.chart_style import frame, new_figure
from research.context import ResearchContext
from research.studies.v75.material import NORMALISED, RAW, Case, Forecasts
from research.tables import show

Placings = Sequence[tuple[int, int]]  # each finisher's place, and the one that was forecast

THESIS = {  # places right, winners, and the mean distance in places
    "random": ("6.8%", "6.6%", "4.53"),
    "post": ("8.3%", "", "3.78"),
    "win rate": ("12.4%", "24.3%", "2.99"),
    RAW: ("11.3%", "16.9%", ""),
    NORMALISED: ("13.4%", "24.4%", ""),
}
DESIGNS = {RAW: "tanh, 512", NORMALISED: "tanh, 1024"}
SHOWN, DRAWN = 6, 10  # places, in tables and in the chart


def report(context: ResearchContext, test: Sequence[Case], nets: Mapping[str, Network], forecasts: Forecasts) -> None:
    chosen = ([name, f"{net.design.activation}, {net.design.units}", DESIGNS[name]] for name, net in nets.items())
    show(context.console, "What keras-tuner chose: activation and units", ["", "Ours", "Thesis"], chosen)
    placed = {name: placings(test, chances) for name, chances in forecasts.items()}
    summaries = ([name, *_summary(name, pairs)] for name, pairs in placed.items())
    columns = "", "Right", "Thesis", "Winners", "Thesis", "Off by", "Thesis"
    show(context.console, "Single races: places right, winners found, and places off", columns, summaries)
    places = range(1, SHOWN + 1)
    for title, (measure, style) in MEASURES.items():
        rows = ([name, *(f"{measure(pairs, place):{style}}" for place in places)] for name, pairs in placed.items())
        show(context.console, title, ["", *map(str, places)], rows)
    _draw(placed).savefig(path := context.pictures / "v75-races.png")
    context.console.print(f"Chart: {path}")


def placings(test: Sequence[Case], chances: Mapping[str, Chances]) -> Placings:
    """Return each finisher's real and forecast place. A horse that was disqualified or pulled up has none."""
    return [
        (run.place, ranked(chances[case.past.race.id]).index(run.number) + 1)
        for case in test
        for run in case.past.finish.runs
        if run.place
    ]


def accuracy(pairs: Placings, place: int) -> float:
    return _mean([forecast == place for actual, forecast in pairs if actual == place])


def top(pairs: Placings, many: int) -> float:
    return _mean([forecast <= many for actual, forecast in pairs if actual == 1])


def distance(pairs: Placings, place: int) -> float:
    return _mean([abs(forecast - place) for actual, forecast in pairs if actual == place])


MEASURES: dict[str, tuple[Callable[[Placings, int], float], str]] = {
    "Accuracy by place": (accuracy, ".1%"),
    "Winner among the top x": (top, ".1%"),
    "Placing distance by place": (distance, ".2f"),
}


def _summary(name: str, pairs: Placings) -> list[str]:
    right, winners, off = THESIS.get(name, ("", "", ""))
    exact, distance = fmean(a == b for a, b in pairs), fmean(abs(a - b) for a, b in pairs)
    return [f"{exact:.1%}", right, f"{top(pairs, 1):.1%}", winners, f"{distance:.2f}", off]


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else float("nan")


def _draw(placed: Mapping[str, Placings]) -> Figure:
    figure, places = new_figure(13, 4.4), range(1, DRAWN + 1)
    for axes, (title, (measure, _)) in zip(figure.subplots(1, len(MEASURES)), MEASURES.items(), strict=True):
        for name, pairs in placed.items():
            axes.plot(places, [measure(pairs, place) for place in places], marker=".", label=name)
        frame(axes, title)
        axes.set(xticks=places, xlabel="x" if measure is top else "Place", ylim=(0, None))
        axes.yaxis.set_major_formatter("{x:.0f}" if measure is distance else "{x:.0%}")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(placed), frameon=False)
    return figure
