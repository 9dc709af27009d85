"""The paper's learners as models: one for the margin and one for the total, on the last five seasons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from betting.competitions.nba import SCATTER
from betting.competitions.rules import BASKETBALL
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from models.lines import Floats, forecast_of
from models.nba.boosting import AdaBoostR, AdaBoostRT
from models.nba.estimator import Learner
from models.nba.features import Averages
from models.nba.forests import Bagging, Coalescence, ForestNeighbors, MultiBoost, RandomForest, RandomProjections

LEARNERS: dict[str, Callable[..., Learner]] = {
    "bagging": Bagging,
    "coalescence": Coalescence,
    "random-forest": RandomForest,
    "random-projections": RandomProjections,
    "multiboost": MultiBoost,
    "knn": ForestNeighbors,
    "adaboost-r": AdaBoostR,
    "adaboost-rt": AdaBoostRT,
}
SEASONS = 5  # before the present one
FEWEST = 30  # games to learn from
STALE = 0.05  # the share of new games that brings a refit


@dataclass(frozen=True, slots=True)
class Example:
    season: int
    features: Floats
    margin: int
    total: int


def example_of(game: Event, averages: Averages) -> Example | None:
    """Return a game as a training example, or None if it cannot be one. `averages` must be from before the game."""
    features, score = averages.features(game), game.score
    if features is None or score is None:
        return None
    return Example(BASKETBALL.season_of(game.day), features, score.home - score.away, score.home + score.away)


@dataclass
class PaperModel:
    name: str
    averages: Averages = field(default_factory=Averages)
    examples: list[Example] = field(default_factory=list)
    unlearnt: int = 0
    fitted: list[Learner] = field(default_factory=list)  # for the margin and the total

    def update(self, results: Sequence[Event], now: datetime) -> None:
        for game in results:
            if example := example_of(game, self.averages):
                self.examples.append(example)
                self.unlearnt += 1
            self.averages.add(game)
        if len(self.examples) >= FEWEST and self.unlearnt > STALE * len(self.examples):
            self._fit()

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        known = {game.id: features for game in events if (features := self.averages.features(game)) is not None}
        if not (known and self.fitted):
            return {}
        margins, totals = (learner.predict(np.array(list(known.values()))) for learner in self.fitted)
        figures = zip(known, margins, totals, strict=True)
        return {game: forecast_of(margin, total, SCATTER) for game, margin, total in figures}

    def _fit(self) -> None:
        recent = sorted({example.season for example in self.examples})[-SEASONS - 1 :]
        self.examples, self.unlearnt = [example for example in self.examples if example.season in recent], 0
        table = np.array([example.features for example in self.examples])
        targets = np.array([(example.margin, example.total) for example in self.examples]).T
        self.fitted = [LEARNERS[self.name](random_state=0).fit(table, target) for target in targets]
