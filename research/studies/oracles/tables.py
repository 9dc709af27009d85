"""What the study prints."""

from collections.abc import Mapping, Sequence

import numpy as np
from rich.console import Console

from betting.forecasts.oracles import Gate
from betting.records.record import mean_of
from betting.tips.strategies.slip import GATE
from models.football.oracles.genome import AWAY, DRAW, HOME, Floats, Ints
from models.football.oracles.rowan import Judging, calls
from research.studies.oracles.experiments import FINAL, LONG, Experiment, Variant
from research.studies.oracles.shipped import Shipped
from research.studies.oracles.splits import Card
from research.studies.oracles.trials import Trial
from research.tables import GAP, show

NAIVE = {"every home side": HOME, "every draw": DRAW, "every away side": AWAY}
GATES = dict.fromkeys([Gate(3, 3), Gate(5, 5), Gate(10, 20), GATE, Gate(15, 20)])


def naive(console: Console, card: Card, shipped: Shipped) -> None:
    backed: dict[str, Ints | int] = {**NAIVE, "the shipped oracles": shipped.calls(card)}
    rows = []
    for label, called in backed.items():
        rows.append([label, f"{np.mean(called == card.results):.1%}", str(mean_of(card.profits(called)))])
    title, caption = "Naive betting, and the oracles that we ship", "The report: backing the home sides pays."
    show(console, title, ["", "Right", "Yield, 95% interval"], rows, caption)


def experiment(console: Console, tried: Experiment, trial: Trial) -> None:
    headings = [heading for judging in Judging for heading in (f"Yield by {judging.value}", "H/D/A %")]
    rows = []
    for label, variant in tried.variants.items():
        cells = []
        for judging in Judging:
            called = trial.calls(variant, judging)
            shares = "/".join(f"{100 * np.mean(called == result):.0f}" for result in NAIVE.values())
            cells += [_spread(trial.split.card.profits(called)), shares]
        rows.append([label, *cells])
    show(console, tried.title, ["", *headings], rows, f"The report: {tried.claim}.")


def inside(console: Console, trial: Trial) -> None:
    rows = []
    for recipe, epochs in ((FINAL, slice(0, 10)), (FINAL, slice(30, 40)), (LONG, slice(490, 500))):
        shares = ([run[0].evolved.cauchy_shares[epochs] for run in trial.runs(recipe, j)] for j in Judging)
        label = f"Cauchy's children, epochs {epochs.start + 1} to {epochs.stop}"
        rows.append([label, *(f"{np.mean(share):.0%}" for share in shares)])
    fives = (
        np.array([calls(run[0].evolved.population[:5], *trial.split.pairs) for run in trial.runs(FINAL, judging)])
        for judging in Judging
    )
    rows.append(["The five fittest are unanimous", *(f"{np.mean(np.ptp(five, axis=1) == 0):.0%}" for five in fives)])
    caption = "The report: Gaussian children outnumber Cauchy's throughout."
    show(console, "Inside the final variant", ["", *(f"By {judging.value}" for judging in Judging)], rows, caption)


def periods(console: Console, title: str, trials: Sequence[Trial], shipped: Shipped) -> None:
    rows: dict[str, list[Floats]] = {}
    for trial in trials:
        card = trial.split.card
        evolved = [trial.profits(Variant(FINAL), judging).mean(axis=0) for judging in Judging]
        naively = map(card.profits, NAIVE.values())
        rows[trial.split.tested.split()[0]] = [*naively, *evolved, card.profits(shipped.calls(card))]
    if len(rows) > 1:
        rows["all later"] = [np.concatenate(column) for column in zip(*list(rows.values())[1:], strict=True)]
    yields = ([label, f"{len(row[0]):,}", *(f"{each.mean():+.1%}" for each in row)] for label, row in rows.items())
    caption = "The final variant's mean yields. A row tests two seasons, after up to twelve of training."
    columns = "From", "Bets", "Home", "Draw", "Away", "By errors", "By rewards", "Shipped"
    show(console, title, columns, yields, caption)


def genes(console: Console, trial: Trial, shipped: Mapping[str, Floats]) -> None:
    split, training = trial.split, trial.split.training
    evolved = trial.runs(FINAL, Judging.REWARDS)[0][0].evolved.population.genes[0]
    last = training.seasons == training.seasons.max()
    points = sum(
        np.bincount(side[last], np.take(won, training.results[last]), len(split.teams))
        for side, won in ((training.home, (3, 1, 0)), (training.away, (0, 1, 3)))
    )
    teams = sorted((n for n, team in enumerate(split.teams) if team in shipped), key=lambda n: -np.take(points, n))
    ours, earned = np.array([shipped[split.teams[team]] for team in teams]), np.take(points, teams)
    rows: list[Sequence[str]] = []
    for team, won, own in zip(teams, earned, ours, strict=True):
        theirs = " ".join(f"{gene:.2f}" for gene in evolved[team])
        rows.append([split.teams[team], f"{won:.0f}", theirs, " ".join(f"{gene:+.2f}" for gene in own)])
    fits = (np.corrcoef(genome.sum(axis=1), earned)[0, 1] for genome in (evolved[teams], ours))
    rows += GAP, ["Correlation", "", *(f"{fit:+.2f}" for fit in fits)]
    caption = (
        "Home attack and defence, then away. The final variant is judged by rewards, from the first seed. "
        "The correlation is of the genes' sum with the last season's points."
    )
    columns = "", "Points", "The final variant's", "The lone shipped oracle's"
    show(console, "Genes when training ends", columns, rows, caption)


def gates(console: Console, title: str, card: Card, shipped: Shipped) -> None:
    five = shipped.calls(card)
    ways = {"always five": five, "always one": shipped.calls(card, alone=True)}
    ways |= {f"gate: {gate}{' (shipped)' * (gate == GATE)}": shipped.through(gate, card) for gate in GATES}
    rows = []
    for label, called in ways.items():
        profits = card.profits(called)
        gain = "" if called is five else str(mean_of(profits - card.profits(five)))
        rows.append([label, f"{np.mean(called == card.results):.1%}", f"{profits.mean():+.1%}", gain])
    caption = (
        f"{len(five):,} calls. The five are unanimous on {shipped.unanimity(card):.0%}, "
        f"and the lone oracle differs from their majority on {np.mean(ways['always one'] != five):.1%}."
    )
    show(console, title, ["Consulted", "Right", "Yield", "Beside five, 95% interval"], rows, caption)


def _spread(profits: Floats) -> str:
    yields = profits.mean(axis=1)
    return f"{yields.mean():+.1%} ± {yields.std(ddof=1):.1%}"
