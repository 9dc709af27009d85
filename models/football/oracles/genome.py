"""What an individual is made of, and the results that it is judged on. Arrays hold a whole population at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.int64]

HOME, DRAW, AWAY = range(3)


@dataclass(frozen=True)
class Population:
    genes: Floats  # (individual, team, gene): attack and defence at home, then away
    thresholds: Floats  # (individual, side): how readily it calls a home win, and an away win
    strengths: Floats  # (individual, part): of mutation, for the genes and for the thresholds

    def __len__(self) -> int:
        return len(self.genes)

    def __getitem__(self, which: Ints | slice) -> "Population":
        return Population(self.genes[which], self.thresholds[which], self.strengths[which])

    def __add__(self, other: "Population") -> "Population":
        return Population(
            np.concatenate([self.genes, other.genes]),
            np.concatenate([self.thresholds, other.thresholds]),
            np.concatenate([self.strengths, other.strengths]),
        )

    def sides(self) -> tuple[Floats, Floats]:
        """Return each team's strength at home, and away, as (individual, team).

        Each side's attack meets the other's defence, and the difference of the two decides. So only sums matter.
        """
        return self.genes[..., 0] + self.genes[..., 1], self.genes[..., 2] + self.genes[..., 3]

    def leads(self, home: Ints, away: Ints) -> Floats:
        """Return by how much the home side is the stronger, as (individual, match).

        Evolution spends its time on this array, so it is gathered by whole rows and in single precision.
        """
        at_home, on_the_road = (side.T.astype(np.float32, order="C") for side in self.sides())
        leads = at_home[home]
        leads -= on_the_road[away]
        return leads.T


@dataclass(frozen=True)
class PairResults:
    """Weighted results by pairing. An individual says the same of every meeting of a pair, so it is asked once."""

    home: Ints
    away: Ints
    results: Floats  # (result, pairing)

    @classmethod
    def of(cls, home: Ints, away: Ints, results: Ints, weights: Floats) -> "PairResults":
        teams = away.max() + 1
        pairings, places = np.unique(home * teams + away, return_inverse=True)
        counted = np.zeros((3, len(pairings)))
        np.add.at(counted, (results, places), weights)
        return cls(pairings // teams, pairings % teams, counted)
