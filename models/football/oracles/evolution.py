"""The genetic algorithm: roulette selection, uniform crossover, mutation and elitism. Its variants are settings."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, auto
from math import inf, sqrt

import numpy as np
from numpy.random import Generator

from models.football.oracles.genome import Floats, Population

Fitness = Callable[[Population], Floats]  # higher is better; never negative, unless the scaling is linear


class Scaling(Flag):
    NONE = 0
    LINEAR = auto()  # less the worst
    POWER = auto()  # cubed
    EXPONENTIAL = auto()
    COMBINED = LINEAR | POWER | EXPONENTIAL  # in that order


class Adaptation(Enum):
    """The way in which an individual's own mutation strengths mutate."""

    NONE = auto()
    SIMPLE = auto()  # a random number is added
    LOG_NORMAL = auto()  # Bäck and Schwefel's


class Adapted(Enum):
    THRESHOLDS = auto()  # the genes' strength stays as it began
    TOGETHER = auto()  # both strengths, by one random number
    SEPARATELY = auto()


class Mutation(Enum):
    GAUSSIAN = auto()
    CAUCHY = auto()
    IFEP = auto()  # one child by each, and the fitter lives


@dataclass(frozen=True, kw_only=True)
class Breeding:
    size: int = 100
    scaling: Scaling = Scaling.NONE
    mutation: Mutation = Mutation.GAUSSIAN
    strengths: tuple[float, float] = (0.1, 0.0)  # at first, for genes and thresholds; 0 holds the thresholds still
    adaptation: Adaptation = Adaptation.NONE
    adapted: Adapted = Adapted.SEPARATELY
    bound: float | None = None  # a strength stays within this factor of its first value
    limits: tuple[float, float] = (0.0, 1.0)  # of genes and thresholds
    linkage: float = 0.0  # the share of a mutation that a team's four genes have in common
    centroid: bool = False  # one child is the mean of all the parents, in which their mutations' noise cancels


UNLIMITED = -inf, inf


@dataclass(frozen=True)
class Evolved:
    population: Population  # the fittest first
    fitness: Floats
    cauchy_shares: list[float]  # of each epoch's mutated children


def founders(genes: Floats, thresholds: tuple[float, float], breeding: Breeding) -> Population:
    everyone = len(genes), 1
    return Population(genes, np.tile(thresholds, everyone), np.tile(breeding.strengths, everyone))


def evolve(population: Population, fitness_of: Fitness, breeding: Breeding, epochs: int, rng: Generator) -> Evolved:
    fitness, cauchy_shares = fitness_of(population), []
    for _ in range(epochs):
        chances = wheel(fitness, breeding.scaling)
        spared = population[fitness.argmax(axis=0, keepdims=True)]
        if breeding.centroid:
            spared += _centroid(population, chances)
        spins = rng.random((2, len(population) - len(spared)))
        mothers, fathers = chances.cumsum()[:-1].searchsorted(spins, side="right")
        children = cross(population[mothers], population[fathers], rng)
        population, fitness, cauchy_share = _next_generation(spared, children, fitness_of, breeding, rng)
        cauchy_shares.append(cauchy_share)
    ranking = np.argsort(-fitness, kind="stable")
    return Evolved(population[ranking], fitness[ranking], cauchy_shares)


def wheel(fitness: Floats, scaling: Scaling) -> Floats:
    """Return each individual's chance of being drawn as a parent."""
    if Scaling.LINEAR in scaling:
        fitness = fitness - fitness.min()
    if Scaling.POWER in scaling:
        fitness = fitness**3
    if Scaling.EXPONENTIAL in scaling:
        fitness = np.exp(fitness - fitness.max())  # the same shares, without an overflow
    total = fitness.sum()
    return fitness / total if total else np.full(len(fitness), 1 / len(fitness))


def cross(mothers: Population, fathers: Population, rng: Generator) -> Population:
    def mixed(hers: Floats, his: Floats) -> Floats:
        return np.where(rng.integers(2, size=hers.shape, dtype=bool), hers, his)

    return Population(
        mixed(mothers.genes, fathers.genes),
        mixed(mothers.thresholds, fathers.thresholds),
        mixed(mothers.strengths, fathers.strengths),
    )


def mutate(children: Population, breeding: Breeding, rng: Generator, *, cauchy: bool) -> Population:
    draw: Callable[[tuple[int, ...]], Floats] = rng.standard_cauchy if cauchy else rng.standard_normal
    strengths = _adapt(children.strengths, breeding, draw)
    steps = draw(children.genes.shape)
    if breeding.linkage:
        steps = (1 - breeding.linkage) * steps + breeding.linkage * draw((*steps.shape[:2], 1))
    genes = children.genes + steps * strengths[:, 0, None, None]
    thresholds = children.thresholds + draw(children.thresholds.shape) * strengths[:, 1, None]
    return Population(genes.clip(*breeding.limits), thresholds.clip(*breeding.limits), strengths)


def _adapt(strengths: Floats, breeding: Breeding, draw: Callable[[tuple[int, ...]], Floats]) -> Floats:
    if breeding.adaptation is Adaptation.NONE:
        return strengths
    own = draw((len(strengths), 2 if breeding.adapted is Adapted.SEPARATELY else 1))
    if breeding.adaptation is Adaptation.SIMPLE:
        adapted = strengths + own
    else:
        exponent = draw((1,)) / sqrt(2 * breeding.size) + own / sqrt(2 * sqrt(breeding.size))
        adapted = strengths * np.exp(exponent.clip(-5, 5))  # a Cauchy number can be of any size
    if breeding.adapted is Adapted.THRESHOLDS:
        adapted[:, 0] = strengths[:, 0]
    if breeding.bound:
        first = np.array(breeding.strengths)
        adapted = adapted.clip(first / breeding.bound, first * breeding.bound)
    return adapted


def _next_generation(
    spared: Population, children: Population, fitness_of: Fitness, breeding: Breeding, rng: Generator
) -> tuple[Population, Floats, float]:
    """Mutate the children, and return them with the spared, the fitness of all, and the children's Cauchy share."""
    cauchy = breeding.mutation is Mutation.CAUCHY
    population = spared + mutate(children, breeding, rng, cauchy=cauchy)
    if breeding.mutation is not Mutation.IFEP:
        return population, fitness_of(population), float(cauchy)
    living = np.arange(len(population))
    population += mutate(children, breeding, rng, cauchy=True)
    fitness = fitness_of(population)
    beaten = fitness[len(living) :] > fitness[len(spared) : len(living)]
    living[len(spared) :] += beaten * len(children)
    return population[living], fitness[living], float(beaten.mean())


def _centroid(population: Population, chances: Floats) -> Population:
    genes = chances @ population.genes.reshape(len(population), -1)
    row = chances[None]
    return Population(genes.reshape(1, -1, 4), row @ population.thresholds, row @ population.strengths)
