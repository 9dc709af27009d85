from dataclasses import replace
from datetime import timedelta
from itertools import count, permutations
from random import Random

import numpy as np
import pytest

from betting.competitions.nba import PLAYOFFS, Box, BoxScore
from betting.events.facts import Schedule, Score
from betting.prices.quotes import Closing
from models.nba.features import Averages
from models.nba.form import Form
from models.nba.paper import PaperModel
from tests.kit.builders import books, event, utc

OPENING_NIGHT = utc("2024-10-22T23:00")
STRENGTH = {"A": 6, "B": 2, "C": 0, "D": -1, "E": -3, "F": -4}
BOX = Box(40, 88, 12, 34, 18, 22, 44, 10, 25, 7, 5, 13)
IDS = count(1)


def game(day, home, away, *facts):
    return event(*facts, id=next(IDS), start=OPENING_NIGHT + timedelta(day), home=home, away=away, competition="NBA")


def closed(margin, total):
    return Closing(books("handicap", -margin, Firm=(1.91, 1.91)) + books("total", total, Firm=(1.91, 1.91)))


def season(days=120, level=lambda day: 220, lines=True, tiredness=0.0):
    """Two games a night, whose lines are the truth."""
    dice, games, yesterday = Random(1), [], ()
    for day in range(days):
        tonight = dice.sample(list(STRENGTH), 4)
        for home, away in (tonight[:2], tonight[2:]):
            margin = 3 + STRENGTH[home] - STRENGTH[away] - tiredness * ((home in yesterday) - (away in yesterday))
            score = Score(*(round((level(day) + sign * margin) / 2 + dice.gauss(0, 9)) for sign in (1, -1)))
            games.append(game(day, home, away, score, BoxScore(BOX, BOX), *[closed(margin, level(day))] * lines))
        yesterday = tonight
    return games


def taught(games, model=None):
    model = model or Form()
    model.update(games, games[-1].start)
    return model


def miss(days, lines):
    form, pairs = taught(season(days, lines=lines)), permutations(STRENGTH, 2)
    return np.std([form.expected(game(days + 1, h, a))[0] - STRENGTH[h] + STRENGTH[a] for h, a in pairs])


def test_closing_lines_teach_the_teams_strengths_far_better_than_results_alone():
    assert 2 * miss(12, lines=True) < miss(12, lines=False)
    assert miss(120, lines=False) < 1.5


def test_totals_follow_the_leagues_scoring_level():
    form = taught(season(level=lambda day: 195 + day / 4))

    assert form.expected(game(120, "C", "D"))[1] == pytest.approx(225, abs=2.5)


def test_it_learns_what_playing_the_night_before_costs():
    form = taught(season(tiredness=2))

    def after(day):
        form.played["A"] = [game(day, "A", "B").day.toordinal()]
        return form.expected(game(120, "A", "B"))[0]

    assert after(118) - after(119) == pytest.approx(2, abs=0.7)


def test_a_fast_game_raises_the_next_total_though_its_score_was_the_same():
    def after(box):
        last = game(60, "A", "B", Score(110, 110), BoxScore(box, box), closed(7, 220))
        return taught([*season(60), last]).expected(game(62, "A", "C"))[1]

    assert after(Box(40, 108, 12, 34, 18, 22, 44, 10, 25, 7, 5, 13)) > after(BOX) + 0.2


def test_a_summer_draws_the_teams_together():
    form = taught(season())

    assert 5 < form.expected(game(365, "A", "F"))[0] - 3 < form.expected(game(123, "A", "F"))[0] - 4


def test_nobody_is_at_home_on_a_neutral_court():
    form, usual = taught(season()), game(123, "C", "D")
    neutral = game(123, "C", "D", Schedule(usual.day, usual.start, neutral=True))

    assert form.expected(usual)[0] - form.expected(neutral)[0] == pytest.approx(3, abs=0.7)


def test_nobody_is_expected_to_rest_in_the_playoffs_of_a_short_season():
    form, night = taught(season(40)), game(42, "A", "F")
    form.strength.mean[1 : form.strength.shared] = 1  # every hint counts
    playoff = game(42, "A", "F", Schedule(night.day, night.start, stage=PLAYOFFS))
    before = form.expected(night), form.expected(playoff)

    form.games[2024, "A"] = 81

    assert form.expected(night) != before[0]
    assert form.expected(playoff) == before[1]


def test_learning_night_by_night_equals_learning_at_once():
    games, nightly = season(30), Form()
    for place in range(0, len(games), 2):
        taught(games[place : place + 2], nightly)

    assert nightly.expected(game(31, "A", "New")) == taught(games).expected(game(31, "A", "New"))


def test_the_features_are_the_seasons_means_for_and_against_each_team_after_ten_games():
    averages, other = Averages(), Box(30, 80, 2, 20, 8, 10, 34, 8, 15, 3, 1, 19)
    for day in range(10):
        assert averages.features(game(day, "B", "A")) is None
        averages.add(game(day, "A", "B", BoxScore(BOX, other)))

    ours, theirs = [40, 12, 18, 44, 25, 7, 5, 13, 110], [30, 2, 8, 34, 15, 3, 1, 19, 70]
    assert averages.features(game(11, "B", "A")).tolist() == theirs + ours + ours + theirs
    assert averages.features(game(365, "B", "A")) is None


def test_a_learner_is_refitted_only_once_enough_new_games_are_in():
    games, model = season(), PaperModel("bagging")
    assert taught(games[:20], model).forecast([replace(games[20], known={})], OPENING_NIGHT) == {}

    first = taught(games[20:200], model).fitted

    assert first and taught(games[200:202], model).fitted is first
    assert taught(games[202:], model).fitted is not first
