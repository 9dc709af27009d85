"""The oracles that we ship."""

import pickle
from copy import deepcopy
from datetime import timedelta
from itertools import permutations
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

from betting.events.facts import Score
from models.football.oracles.evolution import evolve, founders
from models.football.oracles.genome import PairResults, Population
from models.football.oracles.model import BREEDING, MEMORIES, MOST_EPOCHS, USUAL_THRESHOLDS, Oracles, ProperFitness
from tests.kit.builders import KICK_OFF, event

TEAMS = ["Ashwick", "Bramley", "Calder", "Dunmere", "Eastmoor", "Fenwick"]  # the strongest first
WIN, DRAW, LOSS = Score(1, 0), Score(0, 0), Score(0, 1)


def season(ending, teams=TEAMS, competition="E0", score=None):
    """Sixty days of matches, up to so many days ago. Of two teams, the earlier in the list does better."""
    matches = []
    for number, (home, away) in enumerate([*permutations(teams, 2)] * 2):
        gap = teams.index(away) - teams.index(home)
        result = score or (WIN if gap > 0 else DRAW if gap > -3 else LOSS)
        start = KICK_OFF - timedelta(ending + number * 7 % 60)
        matches.append(event(result, home=home, away=away, start=start, competition=competition))
    return matches


def trained(*rounds):
    model = Oracles()
    for results in rounds:
        model.update(results, KICK_OFF)
    return model


def said(model, home="Ashwick", away="Fenwick", competition="E0"):
    return model.forecast([event(home=home, away=away, competition=competition)], KICK_OFF).get(1)


@pytest.fixture(scope="module")
def model():
    return trained(season(100))


def test_it_calls_the_stronger_side_away_as_well_as_at_home(model):
    at_home, away = said(model), said(model, "Fenwick", "Ashwick")

    assert at_home.votes == ("home",) * 5 and away.votes == ("away",) * 5
    assert at_home.home > away.away > 0.5
    assert at_home.home + at_home.draw + at_home.away == pytest.approx(1)


def test_its_chances_are_the_frequencies_and_not_the_median_result():
    results = [WIN] * 7 + [DRAW] * 8 + [LOSS] * 5

    forecast = said(trained([match for score in results for match in season(10, score=score)]))

    assert (forecast.home, forecast.draw, forecast.away) == pytest.approx((0.35, 0.4, 0.25), abs=0.025)


def test_evolution_comes_close_to_the_exact_optimum():
    dice = np.random.default_rng(1)
    home, away = np.array([*permutations(range(8), 2)] * 3).T
    results = np.digitize((home - away) / 4 + dice.logistic(size=len(home)), [-0.2, 1])
    fitness = ProperFitness(PairResults.of(home, away, results, np.ones(len(home))), np.zeros(8), np.full(8, 0.2))
    blank = founders(np.zeros((BREEDING.size, 8, 4)), USUAL_THRESHOLDS, BREEDING)

    def loss(genome):
        return -fitness(Population(genome[2:].reshape(1, 8, 4), genome[None, :2], None))[0]

    exact = minimize(loss, np.zeros(34), options={"eps": 1e-4})
    reached, start = evolve(blank, fitness, BREEDING, MOST_EPOCHS, dice).fitness[0], fitness(blank)[0]

    assert (reached - start) / (-exact.fun - start) == pytest.approx(1, abs=0.01)


def test_home_form_carries_over_to_away_matches():
    only_at_home = [match for match in season(10) if match.away != "Ashwick"]
    model = trained(only_at_home)

    assert said(model, "Dunmere", "Ashwick").away > said(model, "Dunmere", "Calder").away + 0.05


def test_of_two_that_call_alike_the_one_whose_home_and_away_genes_agree_is_the_fitter():
    tally = PairResults.of(*np.array([[0], [1], [0]]), np.ones(1))
    genes = np.array([[[0.1, 0.1, 0.1, 0.1], [0] * 4], [[0.2, 0, 0, 0.2], [0] * 4]])

    fitness = ProperFitness(tally, np.zeros(2), np.ones(2))
    agreeing, differing = fitness(founders(genes, USUAL_THRESHOLDS, BREEDING))

    assert agreeing > differing + 0.1


def test_short_memories_are_the_first_to_see_a_turn_of_fortune():
    before = [match for days in (300, 360, 420, 480) for match in season(days)]

    forecast = said(trained(before, season(61, TEAMS[::-1]) + season(1, TEAMS[::-1])), "Fenwick", "Ashwick")

    votes = dict(zip(MEMORIES, forecast.votes, strict=True))
    assert (votes[120], votes[1000]) == ("home", "away")


def test_a_saved_population_evolves_on_as_if_it_had_never_been_put_away(model):
    kept, loaded = deepcopy(model), pickle.loads(pickle.dumps(model))
    upset = [event(LOSS, away="Fenwick", start=KICK_OFF - timedelta(days)) for days in (9, 6, 3)]
    for each in (kept, loaded):
        each.update(upset, KICK_OFF)

    assert said(kept) == said(loaded)
    assert 0.5 < said(loaded).home < said(model).home


def test_a_league_depends_neither_on_the_order_of_results_nor_on_other_leagues(model):
    results = season(100) + season(100, [f"{team} 04" for team in TEAMS], "D1")
    Random(1).shuffle(results)

    assert said(trained(results)) == said(model)


def test_a_promoted_team_enters_below_the_middle_and_one_result_moves_it_little(model):
    before = said(model, "Newcomer", "Calder")
    after = deepcopy(model)
    after.update([event(WIN, home="Newcomer", away="Calder", start=KICK_OFF - timedelta(3))], KICK_OFF)

    assert said(model, "Fenwick", "Calder").home < before.home < said(model, "Dunmere", "Calder").home
    assert 0 < said(after, "Newcomer", "Calder").home - before.home < 0.05


def test_a_relegated_team_enters_stronger_than_a_promoted_one():
    model = trained(season(100) + season(100, [f"{team} Town" for team in TEAMS], "E1"))

    assert said(model, "Fenwick", "Calder Town", "E1").home > said(model, "Newcomer", "Calder Town", "E1").home + 0.05


def test_a_league_needs_only_the_divisions_above_it(model):
    assert model.learns_from(["E1", "N1"]) == {"E0", "E1", "N1"}


def test_a_team_that_comes_back_after_a_season_away_is_a_newcomer():
    model = trained(season(400), season(100, TEAMS[1:]))

    assert said(model, "Ashwick", "Calder") == said(model, "Newcomer", "Calder")


def test_awarded_scores_teach_nothing_and_an_unknown_league_gets_no_forecast():
    assert said(trained(season(10, score=Score(3, 0, awarded=True)))) is None


def test_a_league_without_draws_still_leaves_them_a_chance():
    forecast = said(trained([match for score in (WIN, LOSS) * 20 for match in season(10, score=score)]))

    assert 0.01 < forecast.draw < 0.1
