"""Invented football leagues, as models and backtests see them."""

from datetime import timedelta
from itertools import permutations

import numpy as np

from betting.events.facts import ExpectedGoals, Schedule, Score
from betting.prices.quotes import Closing
from models.football.scores import OVER_UNDER, RESULTS, chances, score_matrices
from tests.kit.builders import KICK_OFF, books, event, history_of

TEAMS = {f"Team {number}": strength for number, strength in enumerate(np.linspace(0.4, -0.4, 10).tolist())}


def closing(home, away):
    """Fair closing prices for these expected goals."""
    matrix = score_matrices(np.array([[home, away]]))
    results, totals = (tuple((1 / chances(matrix, selections)[0]).tolist()) for selections in (RESULTS, OVER_UNDER))
    return Closing(books(Average=results) + books("total", 2.5, Average=totals))


def rates(home, away, teams=TEAMS):
    gap = teams[home] - teams[away]
    return float(np.exp(0.35 + gap)), float(np.exp(0.1 - gap))


def season(year, teams=TEAMS, league="E0", odds=False, xg=False):
    """A double round-robin from August, a match every three days."""
    dice, pairs, matches = np.random.default_rng(year), list(permutations(teams, 2)), []
    for number, place in enumerate(dice.permutation(len(pairs)).tolist()):
        (home, away), start = pairs[place], KICK_OFF.replace(year=year, month=8) + timedelta(3 * number)
        expected = rates(home, away, teams)
        facts = [Score(*dice.poisson(expected).tolist())]
        facts += [closing(*expected)] if odds else []
        facts += [ExpectedGoals(*(expected * dice.lognormal(0, 0.2, 2)).tolist())] if xg else []
        matches.append(event(*facts, id=year * 1000 + number, start=start, home=home, away=away, competition=league))
    return matches


def taught(model, matches):
    model.update(matches, matches[-1].start + timedelta(1))
    return model


def next_match(model, matches, home, away, *facts, days=7, league="E0", **odds):
    """The model's forecast of a match some days after the last of these, or None."""
    match = event(*facts, start=matches[-1].start + timedelta(days), home=home, away=away, competition=league, **odds)
    return model.forecast([match], match.start).get(match.id)


def history(number, start, *dated, home="Ashwick", away="Dunmere", league="E0"):
    """Listed a week ahead; `dated` are facts, each with the hours from the start at which it became known."""
    facts = [(Schedule(start.date(), start), -168), *dated]
    said = [(fact, start + timedelta(hours=hours), f"source at {hours}") for fact, hours in facts]
    return history_of(said, number, league, home, away)
