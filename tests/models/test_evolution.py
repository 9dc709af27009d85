"""The genetic algorithm, and the report's predictor."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from numpy.random import default_rng

from models.football.oracles.evolution import (
    UNLIMITED,
    Adaptation,
    Adapted,
    Breeding,
    Evolved,
    Mutation,
    Scaling,
    cross,
    evolve,
    founders,
    mutate,
    wheel,
)
from models.football.oracles.genome import AWAY, DRAW, HOME
from models.football.oracles.rowan import THRESHOLDS, Expert, Judging, Matches, PointsFitness, Recipe, calls
from models.football.oracles.rowan import consult as consensus
from models.football.oracles.rowan import train as experts_of

SELF_ADAPTING = Breeding(scaling=Scaling.COMBINED, strengths=(1, 1), adaptation=Adaptation.LOG_NORMAL, bound=4)


def crowd(breeding, gene=None, size=40, teams=3):
    genes = default_rng(0).random((size, teams, 4)) if gene is None else np.full((size, teams, 4), gene)
    return founders(genes, THRESHOLDS, breeding)


def nearness(population):
    return 1 / (1 + ((population.genes - 0.7) ** 2).sum(axis=(1, 2)))


def league(results, teams=6, seasons=1):
    """In which every pair meets once for each of these results, in every season."""
    rows = product(permutations(range(teams), 2), results, range(seasons))
    return Matches(*np.array([(*pair, result, season) for pair, result, season in rows]).T)


def expert(*calling, weight=1.0, teams=(0, 1)):
    """Whose individuals each make one call, whoever plays."""
    thresholds = {HOME: (1, 0), DRAW: (0, 0), AWAY: (0, 1)}
    population = replace(crowd(Breeding(), 0.5, len(calling)), thresholds=np.array([thresholds[c] for c in calling]))
    return Expert(Evolved(population, np.zeros(len(calling)), []), np.array(teams), weight)


@pytest.mark.parametrize(
    ("scaling", "shares"),
    [
        (Scaling.NONE, [1, 2, 3]),
        (Scaling.LINEAR, [0, 1, 2]),
        (Scaling.POWER, [1, 8, 27]),
        (Scaling.EXPONENTIAL, np.exp([1, 2, 3])),
        (Scaling.COMBINED, np.exp([0, 1, 8])),
    ],
)
def test_the_wheel_is_shared_by_scaled_fitness(scaling, shares):
    assert wheel(np.array([1.0, 2, 3]), scaling) == pytest.approx(np.divide(shares, sum(shares)))


@pytest.mark.parametrize("scaling", Scaling.__members__.values())
def test_equals_share_the_wheel_equally_however_fit_they_are(scaling):
    assert wheel(np.full(4, 5000.0), scaling) == pytest.approx([0.25] * 4)


def test_a_child_takes_each_gene_from_either_parent():
    children = cross(crowd(Breeding(), 0.0), crowd(Breeding(), 1.0), default_rng(1))

    assert set(children.genes.ravel()) == {0, 1}
    assert children.genes.mean() == pytest.approx(0.5, abs=0.06)
    assert (np.ptp(children.genes, axis=2) == 1).mean() > 0.8  # within a team, too


@pytest.mark.parametrize(("mutation", "adaptation"), list(product(Mutation, Adaptation)))
def test_the_fittest_is_never_lost_and_is_bettered(mutation, adaptation):
    breeding = Breeding(mutation=mutation, adaptation=adaptation, scaling=Scaling.LINEAR, bound=2)
    population, dice, best = crowd(breeding), default_rng(1), []
    for _ in range(25):
        evolved = evolve(population, nearness, breeding, 1, dice)
        population = evolved.population
        best.append(evolved.fitness[0])

    assert best == sorted(best) and best[-1] > best[0]
    assert len(population) == 40 and evolved.fitness == pytest.approx(nearness(population))


def test_ifep_keeps_the_fitter_of_each_two_children():
    def far_away(population):
        return np.abs(population.genes).max(axis=(1, 2))

    breeding = Breeding(mutation=Mutation.IFEP, limits=UNLIMITED)
    leaping, resting = (
        evolve(crowd(breeding, gene), fitness, breeding, 1, default_rng(1)).cauchy_shares[0]
        for gene, fitness in ((0.0, far_away), (0.7, nearness))
    )

    assert leaping > 0.85 and resting < 0.15


def test_a_centroid_comes_closer_than_any_mutant():
    plain = Breeding(scaling=Scaling.LINEAR, limits=UNLIMITED)
    without, with_it = (
        evolve(crowd(breeding, teams=20), nearness, breeding, 40, default_rng(1)).fitness[0]
        for breeding in (plain, replace(plain, centroid=True))
    )

    assert with_it > 1.5 * without


@pytest.mark.parametrize("cauchy", [False, True])
def test_genes_and_strengths_stay_within_their_bounds(cauchy):
    population, dice = crowd(SELF_ADAPTING), default_rng(1)
    for _ in range(60):
        population = mutate(population, SELF_ADAPTING, dice, cauchy=cauchy)

    assert (population.strengths.min(), population.strengths.max()) == (0.25, 4)
    assert (population.genes.min(), population.genes.max()) == (0, 1)


@pytest.mark.parametrize("adaptation", [Adaptation.SIMPLE, Adaptation.LOG_NORMAL])
def test_only_the_chosen_strengths_adapt(adaptation):
    def adapted(which):
        breeding = Breeding(strengths=(1, 1), adaptation=adaptation, adapted=which)
        return mutate(crowd(breeding), breeding, default_rng(1), cauchy=False).strengths.T

    genes, thresholds = adapted(Adapted.THRESHOLDS)
    assert (genes == 1).all() and (thresholds != 1).all()
    genes, thresholds = adapted(Adapted.TOGETHER)
    assert (genes == thresholds).all() and (genes != 1).all()
    genes, thresholds = adapted(Adapted.SEPARATELY)
    assert (genes != thresholds).all()


@pytest.mark.parametrize("judging", Judging)
def test_fitness_is_the_reports_sum_taken_match_by_match(judging):
    dice, recipe = default_rng(2), Recipe(judging=judging, points=(4, 1, 0))
    matches = Matches(*dice.integers(0, 3, (4, 80)))
    population = replace(crowd(Breeding(), size=6), thresholds=dice.uniform(0.2, 0.6, (6, 2)))

    def by_hand(genes, thresholds):
        for home, away, result, season in zip(*vars(matches).values(), strict=True):
            ours, theirs = (genes[home, 0] - genes[away, 3] + 1) / 2, (genes[away, 2] - genes[home, 1] + 1) / 2
            difference, won = (ours - theirs + 1) / 2, recipe.points[result]
            called = 4 if difference > 1 - thresholds[0] else 0 if difference < thresholds[1] else 1
            yield 0.5 ** (2 - season) * (won * (called == won) if judging is Judging.REWARDS else 4 - abs(called - won))

    expected = [sum(by_hand(*individual)) for individual in zip(population.genes, population.thresholds, strict=True)]
    assert PointsFitness(matches.tally(matches.seasons, 0.5), recipe)(population) == pytest.approx(expected)


@pytest.mark.parametrize(("judging", "plateau"), [(Judging.ERRORS, DRAW), (Judging.REWARDS, HOME)])
def test_among_equal_teams_errors_end_on_the_median_result_and_rewards_on_the_home_side(judging, plateau):
    matches = league([HOME] * 4 + [DRAW] * 2 + [AWAY] * 3)

    (only,) = experts_of(matches, Recipe(breeding=SELF_ADAPTING, judging=judging), default_rng(1))

    assert set(calls(only.evolved.population[:1], matches.home, matches.away).ravel()) == {plateau}


def test_each_population_learns_its_own_period_and_the_weightier_one_decides():
    matches = league([HOME], seasons=4)
    matches = replace(matches, results=np.where(matches.seasons < 2, AWAY, HOME))

    def called(period_weight):
        recipe = Recipe(breeding=SELF_ADAPTING, populations=2, period_weight=period_weight)
        return set(consensus(experts_of(matches, recipe, default_rng(1)), 1, matches.home, matches.away))

    assert (called(0.5), called(2)) == ({HOME}, {AWAY})


def test_by_default_earlier_periods_can_outvote_the_latest():
    matches = league([HOME], seasons=3)
    matches = replace(matches, results=np.where(matches.seasons < 2, AWAY, HOME))

    experts = experts_of(matches, Recipe(breeding=SELF_ADAPTING, populations=3), default_rng(1))

    assert set(consensus(experts, 1, matches.home, matches.away)) == {AWAY}


@pytest.mark.parametrize(
    ("experts", "oracles", "call"),
    [
        ([expert(AWAY, HOME, HOME)], 1, AWAY),
        ([expert(AWAY, HOME, HOME)], 3, HOME),
        ([expert(AWAY, HOME, DRAW)], 3, AWAY),
        ([expert(HOME), expert(AWAY, weight=0.6), expert(AWAY, weight=0.6)], 1, AWAY),
        ([expert(HOME, teams=(0, 2)), expert(DRAW, weight=0.1)], 1, DRAW),
    ],
    ids=["the fittest", "a majority", "a tie", "weights add up", "an expert that never saw a team"],
)
def test_the_consensus_is_a_weighted_vote(experts, oracles, call):
    assert consensus(experts, oracles, np.array([0]), np.array([1])).tolist() == [call]
