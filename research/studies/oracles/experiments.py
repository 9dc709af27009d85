"""The report's experiments, as settings. Where our copy does not give the values that it tried, they are ours."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from betting.forecasts.oracles import Gate
from models.football.oracles.evolution import Adaptation, Adapted, Breeding, Mutation, Scaling
from models.football.oracles.rowan import Recipe


@dataclass(frozen=True)
class Variant:
    recipe: Recipe
    oracles: int = 1
    gate: Gate | None = None  # between these oracles and one


@dataclass(frozen=True)
class Experiment:
    title: str
    claim: str  # what the report found
    variants: Mapping[str, Variant]


def _bred(recipe: Recipe, **settings: Any) -> Recipe:
    return replace(recipe, breeding=replace(recipe.breeding, **settings))


def _experiment(title: str, claim: str, recipes: Mapping[str, Recipe]) -> Experiment:
    return Experiment(title, claim, {label: Variant(recipe) for label, recipe in recipes.items()})


BASIC = Recipe(breeding=Breeding())
_THRESHOLDS = _bred(BASIC, adaptation=Adaptation.SIMPLE, adapted=Adapted.THRESHOLDS, strengths=(0.1, 1))
_SIMPLE = _bred(BASIC, adaptation=Adaptation.SIMPLE, scaling=Scaling.COMBINED, strengths=(1, 1))
_LOG_NORMAL = _bred(_SIMPLE, adaptation=Adaptation.LOG_NORMAL)
_BOUNDED = _bred(_LOG_NORMAL, bound=4)
FINAL = _bred(_BOUNDED, mutation=Mutation.IFEP)
LONG = replace(FINAL, epochs=500)

_STRENGTHS = 0.1, 0.5, 1
_GATES = [*(Gate(x, x) for x in (2, 3, 5)), *(Gate(x, 20) for x in (8, 10, 13)), Gate(20, 40)]
_LOST = "our copy ends before these results"

EXPERIMENTS = [
    _experiment(
        "Epochs, with 50 individuals",
        "40 do best, and all trail the home sides",
        {str(n): replace(_bred(BASIC, size=50), epochs=n) for n in (10, 40, 100)},
    ),
    _experiment("Population size", "100 do best", {str(n): _bred(BASIC, size=n) for n in (20, 40, 100, 200)}),
    _experiment(
        "Fitness scaling",
        "no gain, though combined is the best of them",
        {name.lower(): _bred(BASIC, scaling=scaling) for name, scaling in Scaling.__members__.items()},
    ),
    _experiment(
        "Self-adapting thresholds",
        "a clear gain, most from strength 1; scaling steadies it",
        {f"strength {s}": _bred(_THRESHOLDS, strengths=(0.1, s)) for s in _STRENGTHS}
        | {"strength 1, scaled": _bred(_THRESHOLDS, scaling=Scaling.COMBINED)},
    ),
    _experiment(
        "Self-adapting genes too",
        "all alike; separate rates do a little better",
        {adapted.name.lower(): _bred(_SIMPLE, adapted=adapted) for adapted in Adapted},
    ),
    _experiment(
        "Log-normal self-adaptation",
        "almost the same as the simple kind",
        {f"strength {s}": _bred(_LOG_NORMAL, strengths=(s, s)) for s in _STRENGTHS},
    ),
    _experiment(
        "Bounded strengths",
        "with a bound of 4, every run backs the home sides",
        {f"within {n} times": _bred(_BOUNDED, bound=n) for n in (2, 4, 8)},
    ),
    _experiment(
        "Cauchy mutation",
        "no gain on Gaussian",
        {f"strength {s}": _bred(_BOUNDED, mutation=Mutation.CAUCHY, strengths=(s, s)) for s in _STRENGTHS},
    ),
    _experiment(
        "Improved fast EP",
        "the same as Gaussian: every home side",
        {"Gaussian": _BOUNDED, "IFEP": FINAL, "IFEP, 500 epochs": LONG},
    ),
    _experiment(
        "Points for a home win",
        "2 do badly; 4 or more are the same as 3",
        {str(n): replace(FINAL, points=(n, 1, 0)) for n in (2, 3, 4)},
    ),
    Experiment(
        "Oracles consulted",
        "more than one lose less at first, and end worse",
        {str(n): Variant(FINAL, n) for n in (1, 3, 5, 9)},
    ),
    Experiment("The gate between five oracles and one", _LOST, {str(g): Variant(FINAL, 5, g) for g in _GATES}),
    _experiment("Populations, with equal votes", _LOST, {str(n): replace(FINAL, populations=n) for n in (1, 3, 4, 6)}),
    _experiment(
        "Weight of an earlier period, of six",
        _LOST,
        {str(w): replace(FINAL, populations=6, period_weight=w) for w in (0.5, 0.75, 1, 1.5)},
    ),
]
