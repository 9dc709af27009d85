"""Training the report's variants, and betting their calls."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from joblib import Parallel, delayed

from betting.forecasts.oracles import Gate, GateState, SettledCall
from models.football.oracles.genome import Floats, Ints
from models.football.oracles.rowan import Expert, Judging, Matches, Recipe, consult, train
from research.studies.oracles.experiments import Variant
from research.studies.oracles.splits import Card, Split


@dataclass(frozen=True)
class Trial:
    """One split, with the experts that each recipe evolved on it: under each judging, and from each seed."""

    split: Split
    experts: dict[Recipe, list[list[Expert]]]

    def runs(self, recipe: Recipe, judging: Judging) -> list[list[Expert]]:
        return self.experts[replace(recipe, judging=judging)]

    def calls(self, variant: Variant, judging: Judging) -> Ints:
        """Return a variant's calls, by seed and match."""
        rows = []
        for experts in self.runs(variant.recipe, judging):
            one, many = (consult(experts, oracles, *self.split.pairs) for oracles in (1, variant.oracles))
            rows.append(gated(variant.gate, self.split.card, one, many) if variant.gate else many)
        return np.array(rows)

    def profits(self, variant: Variant, judging: Judging) -> Floats:
        return self.split.card.profits(self.calls(variant, judging))


def trial(
    split: Split,
    recipes: Iterable[Recipe],
    seeds: int,
    track: Callable[[Sequence[Recipe]], Iterable[Recipe]] = iter,
) -> Trial:
    judged = list(dict.fromkeys(replace(recipe, judging=judging) for recipe in recipes for judging in Judging))
    runs = Parallel()(delayed(_runs)(split.training, recipe, seeds) for recipe in track(judged))
    return Trial(split, dict(zip(judged, runs, strict=True)))


def gated(gate: Gate, card: Card, one: Ints, five: Ints) -> Ints:
    """Return the calls that the gate lets through. It learns of a day's results when the day is over."""
    calls = five.copy()
    for _, season in groupby(enumerate(card.matches), lambda row: row[1].season):
        state = GateState()
        for day, rows in groupby(season, lambda row: row[1].day):
            places = [place for place, _ in rows]
            calls[places] = (one if state.alone else five)[places]
            state = gate.after((SettledCall(day, day, lost) for lost in calls[places] != card.results[places]), state)
    return calls


def _runs(training: Matches, recipe: Recipe, seeds: int) -> list[list[Expert]]:
    return [train(training, recipe, np.random.default_rng(seed)) for seed in range(seeds)]
