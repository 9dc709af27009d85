"""An effect for each horse, driver and trainer, beside the card's figures: a ridge regression on past win odds.

All are fitted at once, so a horse gets no credit for its driver, and more for being backed in a strong field.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from betting.pools.facts import Race
from models.trotting.features import Array

HALF_LIFE = 60  # days
OLDEST = 8 * HALF_LIFE
# Each penalty is the number of fresh starts that it takes to earn half of an effect.
PENALTIES = {"horse": 1.0, "driver": 3.0, "trainer": 3.0}
SLOPE_PENALTY = 10.0

Names = tuple[tuple[str, str, str], ...]  # each runner's horse, driver and trainer


class Priced(NamedTuple):
    """A past race with the chances that its last odds gave. Its arrays are by runner."""

    day: date
    inputs: Array  # as differences from the field's mean
    names: Names
    log_chances: Array


def names_of(race: Race) -> Names:
    return tuple((runner.horse, runner.driver, runner.trainer) for runner in race.runners)


@dataclass(frozen=True, slots=True)
class Effects:
    slopes: Array
    effects: dict[tuple[str, str], float]  # by role and name

    @classmethod
    def fit(cls, races: Sequence[Priced]) -> "Effects":
        from models.trotting.ridge import solve

        latest = max(race.day for race in races)
        races = [race for race in races if (latest - race.day).days <= OLDEST]
        sizes, places = [len(race.names) for race in races], dict[tuple[str, str], int]()
        who = [
            [places.setdefault(key, len(places)) for key in zip(PENALTIES, names, strict=True)]
            for race in races
            for names in race.names
        ]
        inputs = np.concatenate([race.inputs for race in races])
        spread = np.maximum(inputs.std(axis=0), 0.02)
        found = solve(
            inputs / spread,
            who=np.array(who, np.int32),
            races=np.repeat(np.arange(len(races), dtype=np.int32), sizes),
            targets=np.concatenate([race.log_chances for race in races]),
            weights=np.repeat([0.5 ** ((latest - race.day).days / HALF_LIFE) for race in races], sizes),
            penalties=np.array([SLOPE_PENALTY] * len(spread) + [PENALTIES[role] for role, _ in places]),
        )
        return cls(found[: len(spread)] / spread, dict(zip(places, found[len(spread) :].tolist(), strict=True)))

    def scores(self, inputs: Array, names: Names) -> Array:
        """Return log chances, but for a constant. Someone who has not been seen has no effect."""
        own = [sum(self.effects.get(key, 0) for key in zip(PENALTIES, each, strict=True)) for each in names]
        return np.array(inputs @ self.slopes + own)
