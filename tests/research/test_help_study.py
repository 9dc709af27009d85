"""The shuffle test of HELP."""

import io
from dataclasses import replace

import numpy as np
import pytest
from rich.console import Console

from betting.errors import UserError
from research.context import ResearchContext
from research.studies import help as study
from research.studies.help.trial import pairs, trial
from tests.kit.builders import utc
from tests.kit.line_results import rounds
from tipster.simulation import Simulation


def test_a_planted_pattern_beats_every_shuffle_and_lasts_into_the_next_season():
    found = trial(rounds(range(2013, 2017), edge=0.2), 2014, shuffles=39)

    assert found.p == 1 / 40
    assert found.next_hits / found.next_games > 0.6


def test_in_noise_the_search_flatters_and_the_shuffles_show_it():
    trials = [trial(rounds(range(2013, 2017), seed), 2014, shuffles=9) for seed in range(8)]

    assert np.mean([each.best for each in trials]) > 0.55
    assert np.mean([each.p for each in trials]) == pytest.approx(0.55, abs=0.25)
    assert np.mean([each.next_hits / each.next_games for each in trials]) == pytest.approx(0.5, abs=0.03)


def test_a_tie_counts_against_the_model_and_p_has_an_exact_interval():
    found = replace(trial(rounds([2014, 2015]), 2014, shuffles=1), best=0.6, shuffled=np.repeat([0.6, 0.55], [50, 950]))

    assert found.p == 51 / 1001
    assert found.interval == pytest.approx((0.0373, 0.0654), abs=1e-4)


def test_only_seasons_in_a_row_make_a_pair():
    assert pairs(rounds([2010, 2011, 2012, 2014, 2016, 2017])) == [2010, 2011, 2016]


def lab_at(now, home, sport):
    world = Simulation(home, [sport], utc(now))
    return ResearchContext(world.job_context, {"afl": sport}, Console(file=io.StringIO(), width=80), home)


def test_the_study_fetches_the_workbook_and_shows_each_pair_beside_the_authors(tmp_path, every_sport):
    context = lab_at("2026-10-01", tmp_path, every_sport["afl"])

    study.run(context, shuffles=5)

    shown = context.console.file.getvalue()
    assert all(words in shown for words in ("60.8%", "2024-25", " of 132", "2025-26", "not held", "his seasons"))
    assert (tmp_path / "help-shuffles.png").read_bytes().startswith(b"\x89PNG")


def test_with_too_little_history_the_study_says_what_to_import(tmp_path, every_sport):
    with pytest.raises(UserError, match="afl-workbook"):
        study.run(lab_at("2024-04-01", tmp_path, every_sport["afl"]))
