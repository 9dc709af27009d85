"""One small network that scores every horse alike, with a softmax over the field."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from models.trotting.features import Array

ABSENT = -1e4  # the offset of an empty place in a padded field
FARTHEST = 4  # standard deviations


class Lesson(NamedTuple):
    """One race to train a scorer on. Its arrays are by runner."""

    inputs: Array
    offsets: Array  # log chances to start from
    targets: Array


@dataclass(frozen=True, slots=True)
class Recipe:
    """A scorer's settings. Penalties are for a whole training set, so that they weigh less as it grows."""

    hidden: int = 16  # units beside the direct, linear path; with none it is a conditional logit
    direct_penalty: float = 100
    hidden_penalty: float = 14


@dataclass(frozen=True, slots=True)
class Scorer:
    recipe: Recipe
    spread: Array
    weights: Sequence[Array]
    races: int  # that it was fitted on

    @classmethod
    def fit(cls, lessons: Sequence[Lesson], recipe: Recipe) -> "Scorer":
        rows = np.concatenate([lesson.inputs for lesson in lessons])
        width, hidden = rows.shape[1], recipe.hidden
        inner = np.random.default_rng(0).normal(0, 0.5 / width**0.5, (width, hidden))
        weights = [part.astype(np.float32) for part in (np.zeros(width), inner, np.zeros(hidden), np.zeros(hidden))]
        untrained = cls(recipe, np.maximum(rows.std(axis=0), 0.02), weights, len(lessons))
        return untrained._trained(lessons, rate=0.02, steps=200 + len(lessons) // 4)

    def tuned(self, lessons: Sequence[Lesson]) -> "Scorer":
        """Return the scorer after a few small training steps on the latest races."""
        return self._trained(lessons, rate=0.0005, steps=8)

    def chances(self, inputs: Array, offsets: Array | float = 0) -> list[float]:
        direct, inner, bias, outer = self.weights
        rows = self._scaled(inputs)
        return softmax(rows @ direct + np.tanh(rows @ inner + bias) @ outer + offsets)

    def _trained(self, lessons: Sequence[Lesson], rate: float, steps: int) -> "Scorer":
        from models.trotting.descent import descend

        shape = len(lessons), max(len(lesson.targets) for lesson in lessons)
        inputs, targets = np.zeros((*shape, len(self.spread)), np.float32), np.zeros(shape, np.float32)
        offsets = np.full(shape, ABSENT, np.float32)
        for race, lesson in enumerate(lessons):
            field = race, slice(len(lesson.targets))
            inputs[field], offsets[field], targets[field] = self._scaled(lesson.inputs), lesson.offsets, lesson.targets
        penalties = self.recipe.direct_penalty / self.races, self.recipe.hidden_penalty / self.races
        return replace(self, weights=descend(self.weights, (inputs, offsets, targets), penalties, rate, steps))

    def _scaled(self, inputs: Array) -> Array:
        return np.clip(inputs / self.spread, -FARTHEST, FARTHEST)


def softmax(scores: Array) -> list[float]:
    """Turn scores into chances, leaving no runner with no chance at all."""
    weights = np.exp(np.maximum(scores.astype(float) - scores.max(), -9))
    return [float(chance) for chance in weights / weights.sum()]
