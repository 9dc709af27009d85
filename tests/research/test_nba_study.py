import io
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from joblib import parallel_config
from rich.console import Console

from betting.errors import UserError
from models.nba.paper import LEARNERS
from research.context import ResearchContext
from research.studies import nba
from research.studies.nba import trials
from research.studies.nba.games import Games
from research.studies.nba.scoring import best_reaches, showing, usual_best
from tests.kit.builders import utc
from tipster.simulation import Simulation

SMALL = {name: partial(learner, n_estimators=2) for name, learner in LEARNERS.items()}
SMALL["adaboost-rt"] = partial(SMALL["adaboost-rt"], patience=2)


def games(years, lined=lambda year: True, size=40):
    dice, seasons = np.random.default_rng(0), np.repeat(years, size)
    features = dice.normal(size=(len(seasons), 36))
    results = features[:, :2] * 5 + [0, 200] + dice.normal(size=(len(seasons), 2))
    closing = np.where([[lined(year)] for year in seasons], [0.5, 200.5], np.nan)
    return Games(seasons, features, results, closing, closing + 1, closing - 1)


def test_a_bet_wins_on_the_forecasts_side_of_the_line_and_a_push_is_no_bet():
    forecasts, lines, results = np.array([(6, 4, 9), (2, 4, 9), (2, 4, 1), (6, 4, 4), (4, 4, 9), (6, np.nan, 9)]).T

    shown = showing(forecasts, lines, results)

    assert (shown.won, shown.bets) == (2, 3)
    assert (shown.rmse, shown.line_rmse) == pytest.approx(((88 / 5) ** 0.5, (84 / 5) ** 0.5))


def test_the_best_coin_tossers_chances_agree_with_tossing_coins():
    best = np.random.default_rng(0).binomial(628, 0.5, (20_000, 16)).max(axis=1) / 628

    assert best_reaches(0.55, 628, 16) == pytest.approx((best >= 0.55).mean(), abs=0.007)
    assert usual_best(628, 16) == np.median(best)


def test_the_papers_split_is_used_where_it_is_held():
    held = games(range(2004, 2014), lambda year: year > 2006)

    assert held.tests() == [2011, 2012, 2013]
    assert held.training(2011) == [2006, 2007, 2008, 2009, 2010]
    assert games([2024, 2025, 2026]).tests() == [2026]


def test_a_seasons_results_play_no_part_in_its_forecasts():
    held = games([2020, 2021])
    other = replace(held, results=np.where(held.seasons[:, None] == 2021, 0, held.results))

    with parallel_config("sequential"):
        said, again = (trials.forecasts(table, [2021], iter, SMALL)["bagging"] for table in (held, other))

    assert np.array_equal(said, again) and said.std(axis=0).min() > 0.3


def context(folder, sport, now, **options):
    world = Simulation(folder, [sport], utc(now), **options)
    return ResearchContext(world.job_context, {"nba": sport}, Console(file=io.StringIO(), width=120), folder)


def test_with_nothing_to_be_had_the_study_says_what_it_needs(tmp_path, every_sport):
    with pytest.raises(UserError, match="two seasons of box scores"):
        nba.run(context(tmp_path, every_sport["nba"], "2026-04-16T12:00", sites=[]))


def test_on_other_seasons_the_study_says_so_and_reports_every_learner(tmp_path, every_sport):
    place = context(tmp_path, every_sport["nba"], "2026-04-16T12:00")

    with parallel_config("sequential"):
        nba.report(place, games(range(2018, 2025), size=30), SMALL)

    printed = place.console.file.getvalue()
    assert "not all held" in printed and "Trained on 2018-19 to 2022-23" in printed and "Coin-tossers" in printed
    assert all(printed.count(f"\n{name} ") == 4 for name in LEARNERS)
    assert (tmp_path / "nba.png").read_bytes().startswith(b"\x89PNG")
