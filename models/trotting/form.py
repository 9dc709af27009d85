"""`form`, which knows nothing of the betting on the race itself, and `blend`, which joins it with the shares."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from betting.pools.facts import Chances, Race
from models.trotting.features import Array, table
from models.trotting.formbook import Formbook, market_of
from models.trotting.learner import Learner, Past
from models.trotting.scorer import Lesson, Recipe, Scorer

# A past race's last odds tell of every runner, and its result of one, so the odds teach much faster.
TRUST_IN_ODDS = 0.9
NETWORK = Recipe()
CORRECTION = Recipe(hidden=0, direct_penalty=300)  # the shares are nearly right as they stand


class Example(NamedTuple):
    features: Array
    targets: Array
    shares: Chances | None

    def lesson(self, columns: Sequence[int] | slice = slice(None)) -> Lesson:
        return Lesson(self.features[:, columns], np.zeros_like(self.targets), self.targets)


class Form(Learner[Example]):
    def __init__(self) -> None:
        super().__init__()
        self.book = Formbook()
        self.scorer: Scorer | None = None

    def study(self, races: Sequence[Past]) -> list[Example]:
        examples = [
            Example(table(past.race, self.book, past.day), _targets(past), past.shares)
            for past in races
            if past.is_instructive
        ]
        for past in races:
            self.book.enter(past.race, past.finish, past.day)
        return examples

    def train(self, examples: Sequence[Example]) -> None:
        self.scorer = Scorer.fit([example.lesson() for example in examples], NETWORK)

    def tune(self, examples: Sequence[Example]) -> None:
        assert self.scorer is not None
        self.scorer = self.scorer.tuned([example.lesson() for example in examples])

    def chances(self, race: Race, day: date, shares: Chances | None) -> Sequence[float]:
        return self.on_form(table(race, self.book, day))

    def on_form(self, features: Array) -> list[float]:
        return self.scorer.chances(features) if self.scorer else [1 / len(features)] * len(features)


class Blend(Form):
    """It starts from the shares, and learns how to correct them. Until there are any, it is `form`."""

    corrector: Scorer | None = None

    def train(self, examples: Sequence[Example]) -> None:
        super().train(examples)
        if lessons := self._lessons(examples):
            self.corrector = Scorer.fit(lessons, CORRECTION)

    def tune(self, examples: Sequence[Example]) -> None:
        super().tune(examples)
        if self.corrector and (lessons := self._lessons(examples)):
            self.corrector = self.corrector.tuned(lessons)

    def chances(self, race: Race, day: date, shares: Chances | None) -> Sequence[float]:
        return self.blended(table(race, self.book, day), shares)

    def blended(self, features: Array, shares: Chances | None) -> list[float]:
        if shares is None:
            return self.on_form(features)
        return self.corrector.chances(*self._joined(features, shares)) if self.corrector else list(shares.values())

    def _lessons(self, examples: Sequence[Example]) -> list[Lesson]:
        return [Lesson(*self._joined(features, shares), targets) for features, targets, shares in examples if shares]

    def _joined(self, features: Array, shares: Chances) -> tuple[Array, Array]:
        share = np.array(list(shares.values()), np.float32)
        logged = np.log(share)
        market = np.column_stack([share, logged, logged**2, np.log(self.on_form(features)) - logged])
        return np.column_stack([market - market.mean(axis=0), features]).astype(np.float32), logged


def _targets(past: Past) -> Array:
    market = market_of(past.race, past.finish)
    expected = np.array(list(market.values())) if market else past.won
    return (TRUST_IN_ODDS * expected + (1 - TRUST_IN_ODDS) * past.won).astype(np.float32)
