"""The report's own predictor: hard calls, judged in league points, by a council of evolved individuals."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from models.football.oracles.evolution import Breeding, Evolved, evolve, founders
from models.football.oracles.genome import AWAY, DRAW, HOME, Floats, Ints, PairResults, Population

Flags = NDArray[np.bool_]

THRESHOLDS = 0.5, 0.25  # about the shares of home wins and of away wins
WHISPER = 1e-6  # of a vote: enough to break a tie


class Judging(Enum):
    """The two ways in which the report describes its fitness."""

    ERRORS = "errors"  # section 2.1: the gap between the points called and the points won, to be minimised
    REWARDS = "rewards"  # section 3.8: a right call earns its points


@dataclass(frozen=True, kw_only=True)
class Recipe:
    breeding: Breeding = field(default_factory=Breeding)
    epochs: int = 40
    judging: Judging = Judging.ERRORS
    points: tuple[float, float, float] = (3, 1, 0)  # of a home win, a draw and an away win
    season_weight: float = 0.5  # of a season, beside the next
    populations: int = 1  # each is an expert on its own run of seasons
    period_weight: float = 1  # of a population's votes, beside the next period's; at 0.5 the latest outvotes all


@dataclass(frozen=True)
class Matches:
    home: Ints  # teams are numbered from 0
    away: Ints
    results: Ints
    seasons: Ints

    def tally(self, seasons: Ints, season_weight: float) -> PairResults:
        own = np.isin(self.seasons, seasons)
        weights = season_weight ** (seasons.max() - self.seasons[own])
        return PairResults.of(self.home[own], self.away[own], self.results[own], weights)


class PointsFitness:
    """The report's fitness, in league points.

    Errors count by how far they fall short of the worst one, so that the fitter have more of the wheel.
    """

    def __init__(self, tally: PairResults, recipe: Recipe) -> None:
        errors = np.abs(np.subtract.outer(recipe.points, recipe.points))
        worth = np.diag(recipe.points) if recipe.judging is Judging.REWARDS else errors.max() - errors
        home, draw, away = worth @ tally.results
        self._tally, self._all_draws, self._home, self._away = tally, draw.sum(), home - draw, away - draw

    def __call__(self, population: Population) -> Floats:
        home_wins, away_wins = _wins(population, self._tally.home, self._tally.away)
        gained = np.einsum("ip,p", home_wins, self._home) + np.einsum("ip,p", away_wins, self._away)  # `@` would copy
        return np.asarray(self._all_draws + gained).clip(0)


@dataclass(frozen=True)
class Expert:
    evolved: Evolved
    teams: Ints  # that played in its period
    weight: float


def train(matches: Matches, recipe: Recipe, rng: Generator) -> list[Expert]:
    """Evolve an expert on each period, and return them with the latest period's first."""
    seasons, teams = np.unique(matches.seasons)[::-1], max(matches.home.max(), matches.away.max()) + 1
    experts = []
    for age, period in enumerate(np.array_split(seasons, min(recipe.populations, len(seasons)))):
        tally = matches.tally(period, recipe.season_weight)
        population = founders(rng.random((recipe.breeding.size, teams, 4)), THRESHOLDS, recipe.breeding)
        evolved = evolve(population, PointsFitness(tally, recipe), recipe.breeding, recipe.epochs, rng)
        experts.append(Expert(evolved, np.union1d(tally.home, tally.away), recipe.period_weight**age))
    return experts


def consult(experts: list[Expert], oracles: int, home: Ints, away: Ints) -> Ints:
    """Return each match's call by the weighted vote of each expert's fittest individuals.

    A tie goes to the latest expert's fittest. An expert that has not seen both teams is heard only if none has.
    """
    votes = np.zeros((len(home), 3))
    for expert in experts:
        knows = np.isin(home, expert.teams) & np.isin(away, expert.teams)
        ballots = np.eye(3)[calls(expert.evolved.population[:oracles], home, away)]
        votes += ballots.sum(axis=0) * expert.weight * np.where(knows, 1, WHISPER)[:, None]
    votes += WHISPER**2 * np.eye(3)[calls(experts[0].evolved.population[:1], home, away)[0]]
    return np.asarray(votes.argmax(axis=1))


def calls(population: Population, home: Ints, away: Ints) -> Ints:
    """Return the results that are called, by individual and match."""
    home_wins, away_wins = _wins(population, home, away)
    return np.where(home_wins, HOME, np.where(away_wins, AWAY, DRAW))


def _wins(population: Population, home: Ints, away: Ints) -> tuple[Flags, Flags]:
    """Say which matches each individual calls home wins, and which away wins.

    The report scales a lead to between 0 and 1, and calls a home win above 1 less the home threshold.
    """
    leads, (for_home, for_away) = population.leads(home, away), population.thresholds.T[:, :, None]
    home_wins = leads > 4 * (0.5 - for_home)
    return home_wins, (leads < 4 * (for_away - 0.5)) & ~home_wins
