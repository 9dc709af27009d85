"""The AFL's models."""

from dataclasses import replace
from datetime import timedelta
from random import Random

import numpy as np
import pytest

from betting.events.facts import Schedule, Score
from betting.prices.markets import Pick
from betting.prices.quotes import Closing, Prices
from models.afl.blend import WEIGHT, blend
from models.afl.form import Form
from models.afl.help import Help, choose
from models.afl.rounds import LineAndPrice, extend, line_and_price
from models.afl.search import Scorer, founders, search
from models.afl.windows import WINDOWS, Stretch
from tests.kit.builders import FRIDAY, books, event, utc
from tests.kit.line_results import plain_scores, rounds

GROUNDS = {"A": "MCG", "B": "MCG", "C": "Perth Stadium", "D": "Perth Stadium"}


def game(day, home="A", away="B", *facts, stage="", venue=None, id=1):
    start = utc(day) if isinstance(day, str) else day
    schedule = Schedule(start.date(), start, venue or GROUNDS.get(home, "MCG"), stage)
    return event(schedule, *facts, id=id, start=start, home=home, away=away, competition="AFL")


def lined(line, price=None, kind=Prices):
    winner = books("winner", Bet365=(price, round(1 / (1.05 - 1 / price), 2))) if price else ()
    return kind(winner + books("handicap", line, Bet365=(1.9, 1.9)))


def season(expected, closing=True):
    """Each game ends, and closes, as `expected(home, away)` says."""
    dice, games = Random(1), []
    for day in range(200):
        home, away = dice.sample(sorted(GROUNDS), 2)
        margin = expected(home, away)
        facts = [Score(100 + margin, 100), *[lined(-margin, kind=Closing)] * closing]
        games.append(game(utc("2025-03-01") + timedelta(day), home, away, *facts))
    return games


def margin(model, upcoming):
    return model.forecast([upcoming], FRIDAY)[upcoming.id].margins.mean


def trained(model, results):
    model.update(results, FRIDAY)
    return model


@pytest.mark.parametrize("closing", [True, False])
def test_form_finds_the_better_team_with_lines_or_from_results_alone(closing):
    form = trained(Form(), season(lambda home, away: 30 * ((home == "A") - (away == "A")), closing))

    assert margin(form, game("2025-09-20")) == pytest.approx(30, abs=4)
    assert margin(form, game("2026-03-20")) < 0.8 * margin(form, game("2025-09-20"))


def test_form_learns_more_from_a_closing_line_than_from_the_result():
    history = season(lambda home, away: 0)
    upset = game("2025-09-19", "A", "B", Score(60, 100), lined(-40, kind=Closing))

    before, after = (margin(trained(Form(), results), game("2025-09-20")) for results in (history, [*history, upset]))

    assert after > before + 1


def test_form_learns_what_a_journey_costs_and_charges_it_to_whoever_travels():
    form = trained(Form(), season(lambda home, away: 15 * (GROUNDS[home] != GROUNDS[away])))

    assert margin(form, game("2025-09-20", "A", "B")) == pytest.approx(0, abs=2)
    assert margin(form, game("2025-09-20", "A", "C")) == pytest.approx(15, abs=2)
    assert margin(form, game("2025-09-20", "A", "C", venue="Perth Stadium")) == pytest.approx(-15, abs=3)


def test_a_club_that_joins_the_league_starts_as_an_outsider():
    assert margin(trained(Form(), season(lambda home, away: 0)), game("2026-03-20", "A", "New")) > 30


def test_blend_is_form_with_no_line_and_all_but_the_line_near_the_start():
    form = trained(Form(), season(lambda home, away: 0)).forecast([game(FRIDAY)], FRIDAY)[1]
    ours = form.margins.mean
    early, late = (
        blend(form, game(FRIDAY + wait, "A", "B", lined(-12.5))).margins.mean
        for wait in (timedelta(4), timedelta(hours=1))
    )

    assert blend(form, game(FRIDAY)).margins.mean == pytest.approx(ours)
    assert early == pytest.approx(12.5 + WEIGHT * (ours - 12.5), abs=0.1)
    assert late == pytest.approx(12.5, abs=0.1)


def played(day, home, away, stage=""):
    return game(day, home, away, Score(90, 80), lined(-5.5, 1.7), stage=stage)


def test_rounds_follow_the_order_of_play_whatever_they_are_called():
    results = [
        played("2025-03-07", "A", "B", "0"),
        played("2025-03-13", "C", "D", "1"),
        played("2025-03-15", "A", "E", "1"),
        played("2025-03-22", "B", "F", "1"),  # a split round
        played("2025-08-23", "C", "A", "24"),
        played("2025-08-27", "C", "E", "0"),  # made up at last
    ]

    assert ["".join(sorted(each.teams)) for each in extend([], results)] == ["AB", "ABCDEF", "AC", "CE"]


def test_with_no_numbers_a_round_ends_when_a_team_plays_again_or_its_week_is_over():
    days = {"2020-08-01": "AB", "2020-08-04": "CD", "2020-08-05": "AC", "2020-08-13": "BD"}

    assert [len(each.covers) for each in extend([], [played(day, *pair) for day, pair in days.items()])] == [2, 1, 1]


@pytest.mark.parametrize(
    ("score", "line", "covers"), [((90, 80), -12.5, [-1]), ((80, 80), 2.5, [1]), ((90, 80), -10, [])]
)
def test_the_home_side_covers_when_its_margin_and_line_are_above_0_and_a_push_is_no_result(score, line, covers):
    assert extend([], [game("2025-04-05", "A", "B", Score(*score), lined(line, 1.8))])[0].covers == covers


def test_helps_price_and_line_are_of_one_moment():
    closing = lined(-20.5, 1.3, Closing)

    assert line_and_price(game(FRIDAY, "A", "B", lined(-5.5, 1.7), closing)) == LineAndPrice(-5.5, 1.7)
    assert line_and_price(game(FRIDAY, "A", "B", closing)) == LineAndPrice(-20.5, 1.3)
    assert line_and_price(game(FRIDAY, "A", "B", lined(-5.5), closing)) is None


@pytest.fixture(scope="module")
def stretch():
    return Stretch.of(rounds(range(2011, 2016)), range(2014, 2016))


@pytest.mark.parametrize("window", [6, 29, 52])
def test_each_of_the_47_windows_is_a_straight_line_through_its_last_rounds(stretch, window):
    x, y = (each[90 - window : 90][stretch.covers[90 - window : 90] != 0] for each in (stretch.chances, stretch.covers))

    assert list(WINDOWS) == list(range(6, 53))
    assert stretch.opinions()[90, 0, window - 6] == pytest.approx(
        np.polyval(np.polyfit(x, y, 1), stretch.chances[90, 0])
    )


@pytest.mark.parametrize("years", [range(2011, 2016), range(2014, 2016)], ids=["with a past", "with none"])
def test_the_fast_scores_are_those_of_a_plain_lstsq_loop(years):
    stretch = Stretch.of(rounds(years), range(2014, 2016))
    subsets = founders(12, np.random.default_rng(0), (1, 47))

    assert Scorer(stretch)(subsets).tolist() == plain_scores(stretch, subsets)


def test_the_search_beats_as_many_subsets_drawn_at_random(stretch):
    seeds = [np.random.default_rng(seed) for seed in range(8)]
    found = [search(stretch, dice) for dice in seeds]
    drawn = [Scorer(stretch)(founders(1000, dice)).max() for dice in seeds]

    assert sum(each.hits for each in found) > sum(drawn)
    assert [each.hits for each in found] == plain_scores(stretch, [each.subset for each in found])


def test_a_shuffle_keeps_the_past_the_prices_and_the_number_of_home_covers(stretch):
    shuffled = stretch.shuffled(np.random.default_rng(0))

    assert (shuffled.covers != stretch.covers).any()
    assert (shuffled.covers[: stretch.first] == stretch.covers[: stretch.first]).all()
    assert (abs(shuffled.covers) == abs(stretch.covers)).all() and shuffled.covers.sum() == stretch.covers.sum()


def test_a_seasons_subset_owes_nothing_to_that_season():
    earlier = rounds(range(2012, 2016))
    subsets = [choose(earlier + rounds([2016], seed), 2016)[1].subset.tolist() for seed in (1, 2)]

    assert subsets[0] == subsets[1] != choose(rounds(range(2012, 2016), seed=3), 2016)[1].subset.tolist()


def test_the_live_model_makes_the_calls_that_the_search_scores():
    history = rounds(range(2012, 2017))
    subset, hits = choose(history, 2016)[1].subset, 0
    for place in range(len(history) - 27, len(history)):
        now = history[place]
        day = utc(str(now.first_day))
        games = [game(day, "A", "B", lined(-0.5, price), id=n) for n, price in enumerate(now.prices)]
        forecasts = Help(history[:place], {2016: subset}).forecast(games, day)
        chances = [forecasts[each.id].prospect(Pick("handicap", "home", -0.5)).chance for each in games]
        hits += sum((chance - 0.5) * cover > 0 for chance, cover in zip(chances, now.covers, strict=True))

    assert hits == Scorer(Stretch.of(history, range(2016, 2017)))(subset[None])[0]


def test_thursdays_result_does_not_change_sundays_forecast():
    model, sunday = Help(rounds(range(2024, 2026))), game("2026-03-15", "C", "D", lined(-5.5, 1.7))
    before = margin(model, sunday)

    assert margin(trained(model, [played("2026-03-12", "A", "B")]), sunday) == before
    assert margin(model, replace(sunday, home="A")) != before


def test_help_says_nothing_without_a_line_or_an_earlier_season():
    assert not Help(rounds(range(2024, 2026))).forecast([game("2026-03-15")], FRIDAY)
    assert not Help(rounds([2025])).forecast([game("2025-09-27", "A", "B", lined(-5.5, 1.7))], FRIDAY)
    assert not Help().forecast([game("2025-09-27", "A", "B", lined(-5.5, 1.7))], FRIDAY)
