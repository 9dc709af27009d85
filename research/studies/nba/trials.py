"""Fitting the learners, on every core."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from models.lines import Floats
from models.nba.estimator import Learner
from models.nba.forests import VariableRandomTree
from models.nba.paper import LEARNERS
from research.studies.nba.games import BETS, Games
from research.studies.nba.scoring import Showing, showing

Track = Callable[[Sequence[Any]], Iterable[Any]]
Contenders = Mapping[str, Callable[..., Learner]]

CONTENDERS: Contenders = {"one pruned tree": VariableRandomTree, **LEARNERS}
SUBSETS = 5, 8, 10
THRESHOLDS = {"margin": (0.1, 0.24, 0.5, 0.8, 0.9, 1.0, 1.5), "total": (0.04, 0.06, 0.08, 0.12, 0.16, 0.23, 0.24)}


@dataclass(frozen=True, slots=True)
class Sweep:
    """The result of AdaBoostRT at one setting."""

    bet: str
    phi: float
    subset: int
    recruited: int
    spread: float  # the standard deviation of its forecasts
    showing: Showing | None


def forecasts(games: Games, tests: Sequence[int], track: Track, contenders: Contenders) -> dict[str, Floats]:
    """Return each learner's forecasts of the test seasons, by game and bet.

    Each season is forecast from the five before it.
    """
    splits = [(games.of(games.training(year)), games.of([year]).features) for year in tests]
    made = _spread([(_forecast, learner, *split) for learner in contenders.values() for split in splits], track)
    return {name: np.concatenate(made[n * len(tests) : (n + 1) * len(tests)]) for n, name in enumerate(contenders)}


def sweeps(games: Games, test: int, track: Track, booster: Callable[..., Learner]) -> list[Sweep]:
    past, tested = games.of(games.training(test)), games.of([test])
    settings = [(bet, phi, subset) for bet in BETS for phi in THRESHOLDS[bet] for subset in SUBSETS]
    return _spread([(_sweep, booster, *setting, past, tested) for setting in settings], track)


def _spread(calls: Sequence[tuple[Any, ...]], track: Track) -> list[Any]:
    done = Parallel(n_jobs=-1, return_as="generator")(delayed(work)(*given) for work, *given in calls)
    return [result for result, _ in zip(done, track(calls), strict=True)]


def _forecast(learner: Callable[..., Learner], past: Games, features: Floats) -> Floats:
    fitted = (learner(random_state=0).fit(past.features, results) for results in past.results.T)
    return np.column_stack([one.predict(features) for one in fitted])


def _sweep(booster: Callable[..., Learner], bet: str, phi: float, subset: int, past: Games, tested: Games) -> Sweep:
    column = BETS.index(bet)
    learner = booster(phi=phi, max_features=subset, random_state=0).fit(past.features, past.results[:, column])
    said = learner.predict(tested.features)
    shown = showing(said, tested.closing[:, column], tested.results[:, column])
    return Sweep(bet, phi, subset, len(learner.votes_), float(said.std()), shown)
