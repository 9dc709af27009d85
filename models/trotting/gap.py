"""Hagstrand's network: a whole race in, and for each of 15 start numbers the per cent behind the winner out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple
from zlib import crc32

import numpy as np

from betting.pools.facts import Career, Chances, Race, Starter
from models.trotting.features import Array
from models.trotting.learner import Learner, Past
from models.trotting.scorer import softmax

SLOTS = 15
NO_TIME = 10.0  # per cent behind, for a horse that got no time and for an empty slot
HELD_OUT = 0.2  # the latest races, which decide when to stop
SHARPNESS = np.geomspace(0.02, 3, 20)  # log chance lost for each per cent behind


@dataclass(frozen=True, slots=True)
class Design:
    """The network's settings. The defaults are what the thesis's search found best for normalised inputs."""

    normalised: bool = True
    activation: str = "tanh"
    units: int = 1024


class Example(NamedTuple):
    inputs: Array
    gaps: Array
    slots: list[int]  # the runners'
    won: Array


@dataclass(frozen=True, slots=True)
class Network:
    design: Design
    lowest: Array
    span: Array
    weights: Sequence[Array] = ()
    sharpness: float = 1.0

    @classmethod
    def untrained(cls, examples: Sequence[Example], design: Design) -> "Network":
        inputs = np.stack([example.inputs for example in examples])
        lowest, span = inputs.min(axis=0), np.ptp(inputs, axis=0)
        if not design.normalised:
            return cls(design, np.zeros_like(lowest), np.ones_like(span))
        return cls(design, lowest, np.where(span > 0, span, np.inf).astype(np.float32))

    def arrays(self, examples: Sequence[Example]) -> tuple[Array, Array]:
        return self._scaled(np.stack([e.inputs for e in examples])), np.stack([e.gaps for e in examples])

    def gaps(self, inputs: Array, slots: Sequence[int]) -> Array:
        """Return each runner's gap. One with a number above 15 has no output, and is put last."""
        signal = self._scaled(inputs)
        for kernel, bias in zip(self.weights[:-2:2], self.weights[1:-2:2], strict=True):
            signal = _activated(signal @ kernel + bias, self.design.activation)
        gaps = signal @ self.weights[-2] + self.weights[-1]
        return np.array([gaps[slot] if slot < SLOTS else gaps.max() for slot in slots], np.float32)

    def chances(self, inputs: Array, slots: Sequence[int]) -> list[float]:
        return softmax(-self.sharpness * self.gaps(inputs, slots))

    def calibrated(self, examples: Sequence[Example]) -> "Network":
        """Return the network with the sharpness by which its gaps best tell the winners of these held-out races.

        The thesis only ranks, so this is what turns gaps into chances.
        """
        races = [(self.gaps(example.inputs, example.slots), example.won) for example in examples]
        best = max(SHARPNESS, key=lambda sharp: sum(np.log(softmax(-sharp * gaps)) @ won for gaps, won in races))
        return replace(self, sharpness=float(best))

    def _scaled(self, inputs: Array) -> Array:
        return (inputs - self.lowest) / self.span


def fit(examples: Sequence[Example], design: Design, trials: int = 0) -> Network:
    """Train and calibrate a network. With `trials`, a random search chooses the activation and the width."""
    from models.trotting import gap_training

    cut = len(examples) - max(1, round(HELD_OUT * len(examples)))
    network = Network.untrained(examples[:cut], design)
    data = network.arrays(examples[:cut]), network.arrays(examples[cut:])
    if trials:
        chosen, weights = gap_training.search(*data, trials)
        design = replace(design, **chosen)
    else:
        weights = gap_training.train(*data, design.activation, design.units)
    return replace(network, design=design, weights=weights).calibrated(examples[cut:])


class GapNetwork(Learner[Example]):
    network: Network | None = None

    def study(self, races: Sequence[Past]) -> list[Example]:
        return [example_of(past) for past in races if past.is_instructive and past.finish.winners]

    def train(self, examples: Sequence[Example]) -> None:
        self.network = fit(examples, Design())

    def tune(self, examples: Sequence[Example]) -> None:
        from models.trotting import gap_training

        assert self.network is not None
        network = self.network
        weights = gap_training.tune(network.weights, network.arrays(examples), network.design.activation)
        self.network = replace(network, weights=weights)

    def chances(self, race: Race, day: date, shares: Chances | None) -> Sequence[float]:
        slots = _slots(race)
        return self.network.chances(_inputs(race, shares), slots) if self.network else [1 / len(slots)] * len(slots)


def example_of(past: Past) -> Example:
    """Return a past race as a training example.

    Times are a kilometre's, so a handicap's extra metres are counted in.
    """
    metres = {runner.number: (past.race.distance or 1) + runner.handicap for runner in past.race.runners}
    times = {run.number: run.time * metres[run.number] for run in past.finish.runs if run.time and run.number in metres}
    gaps = np.full(SLOTS, NO_TIME, np.float32)
    for number, time in times.items():
        if number <= SLOTS:
            gaps[number - 1] = min(100 * (time / min(times.values()) - 1), NO_TIME)
    return Example(_inputs(past.race, past.shares), gaps, _slots(past.race), past.won)


def _slots(race: Race) -> list[int]:
    return [runner.number - 1 for runner in race.runners]


def _inputs(race: Race, shares: Chances | None) -> Array:
    horses = np.zeros((SLOTS, len(_horse(Starter(1, ""), race, 0))))
    for runner in race.runners:
        if runner.number <= SLOTS:
            horses[runner.number - 1] = _horse(runner, race, shares[runner.number] if shares else 1 / len(race.runners))
    return np.array([_code(race.track), race.distance, race.volte, *horses.flat], np.float32)


def _horse(runner: Starter, race: Race, share: float) -> list[float]:
    career = runner.career or Career()
    life, starts = career.life, max(career.life.starts, 1)
    years = (n for y in (career.this_year, career.last_year) for n in (y.starts, y.wins, y.seconds, y.thirds))
    return [
        life.earnings, life.earnings / starts, life.starts, 100 * life.wins / starts,
        100 * (life.wins + life.seconds + life.thirds) / starts, life.best or 0, *years, career.points,
        race.distance + runner.handicap, runner.post, *runner.barefoot, runner.shoes_changed,
        runner.american_sulky, runner.sulky_changed, runner.age, runner.at_home,
        _code(runner.driver), _code(runner.trainer), career.recent_odds or 0, 100 * share,
    ]  # fmt: skip


def _code(identity: str) -> int:
    """Turn an id into a number, as the thesis feeds ids in as numbers."""
    return crc32(identity.encode()) % 1_000_000


def _activated(signal: Array, activation: str) -> Array:
    return np.tanh(signal) if activation == "tanh" else (np.tanh(signal / 2) + 1) / 2
