"""Rowan's experiments with evolved oracles; then other periods, the Bundesliga, and the oracles that we ship."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from joblib import parallel_config

from betting.competitions.competition import competition_of
from betting.competitions.rules import FOOTBALL
from betting.errors import UserError
from betting.events.events import EventHistory
from models.football.oracles.genome import HOME, Floats
from models.football.oracles.rowan import Judging
from research.context import ResearchContext
from research.studies.oracles import pictures, shipped, splits, tables
from research.studies.oracles.experiments import BASIC, EXPERIMENTS, FINAL, LONG, Experiment, Variant
from research.studies.oracles.pictures import HOME_SIDES
from research.studies.oracles.shipped import Shipped
from research.studies.oracles.splits import LEAGUES, Match, Split
from research.studies.oracles.trials import Trial, trial
from sources.football.football_data.source import PastSeasons

SEEDS = 5
UNTUNED = 2019  # the first season on which nothing of the shipped oracles was tuned
READINGS = (
    "The report describes its fitness in two ways, so each experiment is run with both. By errors: the gap between "
    "the points called and those won is minimised (section 2.1). By rewards: a right call earns its points "
    "(section 3.8). H/D/A is how often a home win, a draw and an away win are called. The final variant is the "
    "report's last: IFEP, with combined scaling and log-normal self-adaptation within a bound of 4."
)


@dataclass(frozen=True)
class Material:
    """The matches and splits that the study works on."""

    histories: list[EventHistory]
    matches: list[Match]
    periods: dict[str, list[Split]]  # by league
    main: Split  # for the experiments


def run(context: ResearchContext) -> None:
    with parallel_config(n_jobs=-1):
        repeat(context, EXPERIMENTS, SEEDS)


def repeat(context: ResearchContext, experiments: Sequence[Experiment], seeds: int) -> None:
    held, console = gather(context), context.console
    console.print(_setting(held, seeds), READINGS, "", sep="\n\n")
    recipes = [BASIC, FINAL, LONG, *(variant.recipe for tried in experiments for variant in tried.variants.values())]
    main = trial(held.main, recipes, seeds, context.track("Evolving the report's variants"))
    ours = shipped.walked(context, held.histories, min(split[0].card.matches[0].day for split in held.periods.values()))
    tables.naive(console, held.main.card, ours)
    for tried in experiments:
        tables.experiment(console, tried, main)
    tables.inside(console, main)
    tables.genes(console, main, shipped.genes(held.histories, held.main))
    for league, periods in held.periods.items():
        name = competition_of(league).name
        trials = [trial(split, [FINAL], seeds) for split in context.track(f"Evolving on the {name}")(periods)]
        tables.periods(console, f"{name}: yield in each period", trials, ours)
    for when in ("before", "from"):
        card = ours.card([match for match in held.matches if (match.season < UNTUNED) == (when == "before")])
        if card.matches:
            title = f"Does the gate help the shipped oracles? Every call {when} {FOOTBALL.season_name(UNTUNED)}"
            tables.gates(console, title, card, ours)
    console.print("\nPictures: " + ", ".join(_draw(context, held, main, experiments, ours)), soft_wrap=True)


def gather(context: ResearchContext) -> Material:
    """Return the material of the report's leagues, fetched if need be, or else of the league of which most is held."""
    football = context.sports["football"]
    histories = context.histories(football)
    matches = splits.played(histories)
    if wanted := splits.missing(matches, context.jobs.clock().date()):
        context.fetch(football, PastSeasons(wanted))
        histories = context.histories(football)
        matches = splits.played(histories)
    largest = [league for league, _ in Counter(match.league for match in matches).most_common(1)]
    for leagues in (LEAGUES, largest):
        if periods := {league: found for league in leagues if (found := splits.periods(matches, league))}:
            first = next(iter(periods.values()))
            main = splits.the_reports(matches, first[0].league) or max(first, key=_size)
            own = [history for history in histories if history.competition in periods]
            return Material(own, [match for match in matches if match.league in periods], periods, main)
    raise UserError(
        "The study needs two seasons of one league, the second with prices, and could not fetch them. "
        "Add some with: tipster import football-data FOLDER"
    )


def _size(split: Split) -> int:
    return len(split.training.results) * len(split.card.matches)


def _setting(held: Material, seeds: int) -> str:
    split, seasons = held.main, set(held.main.training.seasons.tolist())
    whole = split.league == LEAGUES[0] and seasons == set(range(splits.FIRST_TRAINED, splits.FIRST_TESTED))
    opening = "The report's split" if whole else "The report's seasons are not all to be had, so this uses those held"
    without = f", without the teams that training never saw: {', '.join(split.left_out)}" if split.left_out else ""
    return (
        f"{opening}: {competition_of(split.league).name}, trained on {split.trained} "
        f"({len(split.training.results):,} matches) and tested on {split.tested}, to {split.card.matches[-1].day}"
        f"{without} ({len(split.card.matches):,} matches; the report has 559). Every call is backed at the average "
        f"price, where the report takes the highest. A variant's yield is the mean ± the standard deviation of {seeds} "
        "seeds."
    )


def _draw(
    context: ResearchContext, held: Material, main: Trial, experiments: Sequence[Experiment], ours: Shipped
) -> list[str]:
    card, drawn = main.split.card, []

    def picture(name: str, title: str, panels: dict[str, dict[str, Floats]], columns: int) -> None:
        drawn.append(str(context.pictures / f"oracles-{name}.png"))
        pictures.draw(context.pictures / f"oracles-{name}.png", title, panels, columns)

    home = {HOME_SIDES: card.profits(HOME)}
    overview = {"Naive betting": {label: card.profits(result) for label, result in tables.NAIVE.items()}}
    for name, recipe in (("basic", BASIC), ("final", FINAL)):
        judged = {f"judged by {judging.value}": main.profits(Variant(recipe), judging) for judging in Judging}
        overview[f"The report's {name} variant"] = home | judged
    overview["The oracles that we ship"] = home | {"five oracles": card.profits(ours.calls(card))}
    for league, periods in held.periods.items():
        curves = [(split.card.profits(HOME), split.card.profits(ours.calls(split.card))) for split in periods]
        naive, oracles = np.concatenate(curves, axis=1)
        overview[f"{competition_of(league).name}, every period"] = {HOME_SIDES: naive, "five shipped oracles": oracles}
    setting = f"{competition_of(main.split.league).name}, {main.split.tested}"
    picture("profit", f"Evolved oracles: {setting}", overview, columns=2)
    for judging in Judging:
        panels = {e.title: home | {n: main.profits(v, judging) for n, v in e.variants.items()} for e in experiments}
        picture(f"by-{judging.value}", f"The experiments, judged by {judging.value}: {setting}", panels, columns=3)
    return drawn
