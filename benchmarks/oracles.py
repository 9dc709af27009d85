"""The report's run beside the same algorithm in DEAP; and a day's training of the oracles that we ship."""

import pickle
import random
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
from deap import base, creator, tools

from benchmarks import Figure, fastest
from benchmarks._seasons import seasons
from betting.events.events import END_OF_TIME
from models.football.oracles.genome import Population
from models.football.oracles.model import Oracles
from models.football.oracles.rowan import THRESHOLDS, PointsFitness, Recipe, train
from research.studies.oracles import splits
from sources.football.football_data.leagues import MAIN, codes_of

RECIPE = Recipe()  # 100 individuals and 40 epochs
SATURDAY = date(2025, 3, 15)


def measure() -> Iterator[Figure]:
    split = splits.the_reports(splits.played(seasons("E0", range(1993, 2007))))
    ours, theirs = [], []
    our_time = fastest(lambda: ours.append(_ours(split, len(ours))), 5, time.process_time)
    their_time = fastest(lambda: theirs.append(_deap(split, len(theirs))), 5, time.process_time)
    yield Figure("the report's run", 1000 * our_time, "ms")
    yield Figure("the report's run, against DEAP", their_time / our_time, at_least=10)
    yield Figure("the fitness that it reaches, against DEAP's", np.mean(ours) / np.mean(theirs), at_least=0.98)
    yield from _training()


def _ours(split, seed):
    return train(split.training, RECIPE, np.random.default_rng(seed))[0].evolved.fitness[0]


def _deap(split, seed):
    """With DEAP's own operators, and our NumPy fitness for each individual: it too asks each pairing only once."""
    random.seed(seed)
    if not hasattr(creator, "Oracle"):
        creator.create("Fittest", base.Fitness, weights=(1.0,))
        creator.create("Oracle", list, fitness=creator.Fittest)
    breeding, thresholds = RECIPE.breeding, np.array([THRESHOLDS])
    fitness = PointsFitness(split.training.tally(split.training.seasons, RECIPE.season_weight), RECIPE)

    def judged(genes):
        genes = np.clip(genes, *breeding.limits)
        individual = creator.Oracle(genes.tolist())
        individual.fitness.values = (float(fitness(Population(genes.reshape(1, -1, 4), thresholds, thresholds))[0]),)
        return individual

    population = [judged([random.random() for _ in range(4 * len(split.teams))]) for _ in range(breeding.size)]
    for _ in range(RECIPE.epochs):
        parents = [list(parent) for parent in tools.selRoulette(population, breeding.size)]
        pairs = zip(parents[::2], parents[1::2], strict=True)
        children = [child for pair in pairs for child in tools.cxUniform(*pair, 0.5)][1:]
        mutated = (tools.mutGaussian(child, 0, breeding.strengths[0], 1)[0] for child in children)
        population = [*tools.selBest(population, 1), *map(judged, mutated)]
    return tools.selBest(population, 1)[0].fitness.values[0]


def _training() -> Iterator[Figure]:
    """Six seasons of the Championship, which is as large as any league, stand in for each of the 22."""
    played = [history.as_of(END_OF_TIME) for history in seasons("E1", range(2019, 2025))]
    events = [replace(event, competition=league) for event in played for league in codes_of(MAIN)]
    model = Oracles()

    def update(results):
        loaded = pickle.loads(saved)
        loaded.update(results, END_OF_TIME)
        pickle.dumps(loaded)

    history = [event for event in events if event.day < SATURDAY - timedelta(1)]
    first = fastest(lambda: model.update(history, END_OF_TIME), 1, time.process_time)
    yield Figure("oracle: a first fit of 22 leagues", first, "s")
    saved, day = pickle.dumps(model), [event for event in events if event.day == SATURDAY]
    name = f"oracle: a Saturday's update of 22 leagues ({len(day)} results)"
    yield Figure(name, fastest(lambda: update(day), 3, time.process_time), "s", at_most=60)
