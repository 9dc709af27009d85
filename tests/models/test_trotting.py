import pickle
import subprocess
import sys
from datetime import timedelta
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

from betting.pools.facts import Card, Finish, LastOdds, Race, Run, Shares, Starter
from models.trotting import gap
from models.trotting.effects import Effects, Priced
from models.trotting.features import NAMES, table
from models.trotting.form import Blend, Form
from models.trotting.formbook import Formbook
from models.trotting.learner import Past, by_number, unseen_races
from models.trotting.scorer import Lesson, Recipe, Scorer
from tests.kit.builders import event
from tests.kit.rounds import SATURDAY, answer, facts_of, pool_round, single_race

DAY = SATURDAY.date()
DUEL = Race("r", (Starter(1, "", "a", "star", "x"), Starter(2, "", "b", "novice", "y")), "Granåsen", distance=2000)


@cache
def run(days_ago):
    return event(*facts_of(answer(start=SATURDAY - timedelta(days_ago))).values(), id=days_ago, competition="V75")


def trained(model):
    model.update([run(days_ago) for days_ago in (21, 14, 7)], SATURDAY)
    return model


def test_a_driver_who_wins_lifts_a_horse_that_has_never_been_seen():
    book = Formbook()
    book.enter(DUEL, Finish((1,), (Run(1, 1, odds=1.2), Run(2, 2, odds=5))), DAY)
    others = replace(DUEL, starters=tuple(replace(s, horse=f"new {s.number}") for s in DUEL.starters))

    first = dict(zip(NAMES, table(others, book, DAY)[0], strict=True))

    assert first["driver: wins"] > 0 and first["driver: backing"] > 0 and first["trainer: finish"] > 0
    assert first["horse: wins"] == first["horse with driver: wins"] == 0


def test_a_horses_record_at_one_track_says_nothing_at_another():
    book, column = Formbook(), NAMES.index("horse at track: wins")
    book.enter(DUEL, Finish((1,)), DAY)

    assert table(DUEL, book, DAY)[0, column] > 0 == table(replace(DUEL, track="Ekhammar"), book, DAY)[0, column]


def test_a_race_is_learnt_once_and_from_features_that_lack_its_own_result():
    model = Form()

    model.update([run(7), run(7)], SATURDAY)

    assert len(model.examples) == 7
    assert not any(example.features[:, NAMES.index("horse: finish")].any() for example in model.examples)


def priced(days_ago):
    game = single_race(minutes=-2, start=SATURDAY - timedelta(days_ago))
    return event(*facts_of(game).values(), id=100 + days_ago, competition="vinnare")


def test_last_odds_with_no_result_teach_who_is_backed_and_nothing_of_who_wins():
    model, races = Form(), [priced(7 * weeks) for weeks in range(1, 6)]

    model.update(races, SATURDAY)

    race, odds = races[0].get(Card).races[0], races[0].get(LastOdds).odds
    chances, features = by_number(race, model.chances(race, DAY, None)), table(race, model.book, DAY)
    assert chances[min(odds, key=odds.get)] > 2 * chances[max(odds, key=odds.get)]
    assert features[:, NAMES.index("horse: backing")].any() and not features[:, NAMES.index("horse: finish")].any()
    assert gap.GapNetwork().study(list(unseen_races(races[0], set()))) == []


def test_a_leg_that_is_also_held_as_a_single_race_is_learnt_from_its_round():
    model = Form()

    model.update([priced(7), run(7)], SATURDAY)

    assert len(model.examples) == 7 and all(example.shares for example in model.examples)


def test_the_effects_tell_a_horse_from_its_driver_and_trust_recent_odds_most():
    def duel(first, second, lead, day=DAY):
        names = tuple((horse, driver, "stable") for horse, driver in (first, second))
        return [Priced(day, np.zeros((2, 1)), names, np.array([lead - 5, -5]))] * 200

    good, poor = ("good", "star"), ("poor", "novice")
    swapped = duel(("good", "novice"), ("poor", "star"), 0.5)
    long_ago = duel(good, poor, -1.5, DAY - timedelta(470))

    effects = Effects.fit(duel(good, poor, 1.5) + swapped + long_ago)

    names = ("good", "new", "x"), ("poor", "new", "x"), ("new", "star", "x"), ("new", "novice", "x")
    assert effects.scores(np.zeros((4, 1)), names) == pytest.approx([0.5, -0.5, 0.25, -0.25], abs=0.02)


def test_new_results_fine_tune_until_a_week_has_passed():
    model = trained(Form())
    before = model.scorer

    model.update([run(4)], SATURDAY + timedelta(6))
    tuned = model.scorer
    model.update([run(3)], SATURDAY + timedelta(7))

    assert (before.races, tuned.races, model.scorer.races) == (21, 21, 35)
    assert 0 < np.abs(tuned.weights[0] - before.weights[0]).max() < 0.01


def test_the_hidden_layer_learns_what_a_conditional_logit_cannot():
    inputs = np.random.default_rng(0).normal(size=(300, 6, 2)).astype(np.float32)
    winners = np.abs(inputs[:, :, 0]).argmin(axis=1)
    lessons = [Lesson(x, np.zeros(6), np.eye(6)[won]) for x, won in zip(inputs, winners, strict=True)]

    def chance(hidden):
        scorer = Scorer.fit(lessons[:200], Recipe(hidden, 1, 0.1))
        return np.mean([scorer.chances(lesson.inputs) @ lesson.targets for lesson in lessons[200:]])

    assert chance(hidden=0) < 0.2 < 0.4 < chance(hidden=8)


def test_blend_follows_the_shares_and_is_form_until_there_are_any():
    blend, card = trained(Blend()), facts_of(answer(-1))[Card]
    plunge = Shares(tuple({race.runners[-1].number: 9000} for race in card.races))

    (backed,) = blend.forecast([pool_round(card, plunge)], SATURDAY).values()

    assert all(leg[race.runners[-1].number] > 0.8 for leg, race in zip(backed.legs, card.races, strict=True))
    assert blend.forecast([pool_round(card)], SATURDAY) == trained(Form()).forecast([pool_round(card)], SATURDAY)


def test_a_saved_model_scores_a_card_without_tensorflow():
    program = (
        "import pickle, sys; model, card, now = pickle.load(sys.stdin.buffer);"
        "assert model.forecast([card], now) and 'tensorflow' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps((trained(Blend()), run(7), SATURDAY)), check=True
    )


def test_a_gap_is_the_per_cent_behind_the_winner_with_a_handicaps_metres_counted():
    race = replace(DUEL, starters=(*DUEL.starters, Starter(3, "", handicap=20)))
    finish = Finish((1,), (Run(1, 1, 75.0), Run(2, galloped=True), Run(3, 2, 75.0)))

    assert gap.example_of(Past(race, finish, DAY, None)).gaps[:4] == pytest.approx([0, gap.NO_TIME, 1, gap.NO_TIME])


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
def test_saved_weights_give_the_gaps_that_keras_does(activation):
    from models.trotting.gap_training import _build

    inputs = np.random.default_rng(0).random((1, 4), np.float32)
    model = _build((inputs, np.ones((1, gap.SLOTS))), activation, 8)
    network = gap.Network(gap.Design(activation=activation), np.zeros(4), np.ones(4), model.get_weights())

    assert network.gaps(inputs[0], range(gap.SLOTS)) == pytest.approx(model(inputs).numpy()[0], abs=1e-5)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:keras_tuner")
def test_the_search_returns_a_design_from_the_thesiss_grid():
    from models.trotting.gap_training import CHOICES, search

    data = np.zeros((2, 1), np.float32), np.zeros((2, gap.SLOTS), np.float32)

    found, weights = search(data, data, trials=1)

    assert len(weights[-2]) == found["units"]
    assert found.keys() == CHOICES.keys() and all(found[name] in values for name, values in CHOICES.items())
