"""`form`, which knows nothing of the betting on the race itself, and `blend`, which joins it with the shares."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from betting.pools.facts import Chances, Race
from models.trotting.effects import Effects, Names, Priced, names_of
from models.trotting.features import ON_THE_CARD, Array, table
from models.trotting.formbook import Formbook, market_of
from models.trotting.learner import Learner, Past
from models.trotting.scorer import Lesson, Recipe, Scorer, softmax

# A past race's last odds tell of every runner, and its result of one, so the odds teach much faster.
TRUST_IN_ODDS = 0.9
TRUST_IN_EFFECTS = 0.5  # against the network
NETWORK = Recipe()
CORRECTION = Recipe(hidden=0, direct_penalty=300)  # the shares are nearly right as they stand


class Example(NamedTuple):
    features: Array
    targets: Array
    shares: Chances | None
    priced: Priced | None  # if every runner's last odds are known

    def lesson(self, columns: Sequence[int] | slice = slice(None)) -> Lesson:
        return Lesson(self.features[:, columns], np.zeros_like(self.targets), self.targets)


class Form(Learner[Example]):
    def __init__(self) -> None:
        super().__init__()
        self.book = Formbook()
        self.scorer: Scorer | None = None
        self.effects: Effects | None = None

    def study(self, races: Sequence[Past]) -> list[Example]:
        examples = [_example(past, self.book) for past in races if past.is_instructive]
        for past in races:
            self.book.enter(past.race, past.finish, past.day)
        return examples

    def train(self, examples: Sequence[Example]) -> None:
        self.scorer = Scorer.fit([example.lesson() for example in examples], NETWORK)
        self._fit_effects(examples)

    def tune(self, examples: Sequence[Example]) -> None:
        assert self.scorer is not None
        self.scorer = self.scorer.tuned([example.lesson() for example in examples])
        self._fit_effects(self.examples)

    def chances(self, race: Race, day: date, shares: Chances | None) -> Sequence[float]:
        return self.on_form(table(race, self.book, day), names_of(race))

    def on_form(self, features: Array, names: Names) -> list[float]:
        """Return the network's chances and the effects', averaged as logarithms."""
        if self.effects is None:
            return self.by_network(features)
        by_effects = self.effects.scores(features[:, ON_THE_CARD], names)
        return softmax(TRUST_IN_EFFECTS * by_effects + (1 - TRUST_IN_EFFECTS) * np.log(self.by_network(features)))

    def by_network(self, features: Array) -> list[float]:
        return self.scorer.chances(features) if self.scorer else [1 / len(features)] * len(features)

    def _fit_effects(self, examples: Iterable[Example]) -> None:
        if priced := [example.priced for example in examples if example.priced]:
            self.effects = Effects.fit(priced)


class Blend(Form):
    """The model that starts from the shares, and learns how to correct them. Until there are any, it is `form`."""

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
        return self.blended(table(race, self.book, day), names_of(race), shares)

    def blended(self, features: Array, names: Names, shares: Chances | None) -> list[float]:
        if shares is None:
            return self.on_form(features, names)
        return self.corrector.chances(*self._joined(features, shares)) if self.corrector else list(shares.values())

    def _lessons(self, examples: Sequence[Example]) -> list[Lesson]:
        return [Lesson(*self._joined(features, shares), targets) for features, targets, shares, _ in examples if shares]

    def _joined(self, features: Array, shares: Chances) -> tuple[Array, Array]:
        """Return the corrector's inputs, and the log shares that it starts from.

        The effects are left out: they are fitted to a past race's own odds, and would seem to know too much.
        """
        share = np.array(list(shares.values()), np.float32)
        logged = np.log(share)
        market = np.column_stack([share, logged, logged**2, np.log(self.by_network(features)) - logged])
        return np.column_stack([market - market.mean(axis=0), features]).astype(np.float32), logged


def _example(past: Past, book: Formbook) -> Example:
    features, market = table(past.race, book, past.day), market_of(past.race, past.finish)
    if market is None:
        return Example(features, past.won, past.shares, None)
    expected = np.array(list(market.values()), np.float32)
    targets = TRUST_IN_ODDS * expected + (1 - TRUST_IN_ODDS) * past.won if past.finish.winners else expected
    priced = Priced(past.day, features[:, ON_THE_CARD], names_of(past.race), np.log(expected))
    return Example(features, targets, past.shares, priced)
