"""`study oracles`."""

import io
from datetime import date

import numpy as np
import pytest
from rich.console import Console

from benchmarks._seasons import seasons
from betting.errors import UserError
from betting.forecasts.oracles import Gate
from jobs.runtime.context import JobContext
from models.football.oracles.genome import AWAY, HOME
from models.football.oracles.rowan import Judging
from research.context import ResearchContext
from research.studies import oracles
from research.studies.oracles import splits
from research.studies.oracles.experiments import EXPERIMENTS, FINAL, Variant
from research.studies.oracles.splits import Card, Match
from research.studies.oracles.trials import gated, trial
from tests.kit.builders import utc
from tipster.simulation import Simulation

ODDS = 2.0, 3.5, 4.0


def match(day, home="Ashwick", away="Dunmere", result=HOME, odds=ODDS, league="E0"):
    return Match(0, league, date.fromisoformat(day), home, away, result, odds)


def offline(tmp_path, database, every_sport):
    job_context = JobContext(home=tmp_path, database=database, clock=lambda: utc("2026-08-01"), sports=[], client=None)
    return ResearchContext(job_context, every_sport)


def test_with_nothing_held_it_fetches_what_is_served_and_says_which_seasons_it_used(tmp_path, every_sport):
    world, printed = Simulation(tmp_path, [every_sport["football"]], utc("2026-08-01")), io.StringIO()
    context = ResearchContext(world.job_context, every_sport, Console(file=printed, width=300), tmp_path)

    oracles.repeat(context, EXPERIMENTS[-3:-2], seeds=2)

    text = printed.getvalue()
    assert "not all to be had" in text and "trained on 2024/25 (240 matches) and tested on 2025/26" in text
    for part in ("every draw", "13 losses in 20", "Bundesliga: yield", "Ashwick", "Does the gate help"):
        assert part in text
    assert "+nan" not in text and " nan" not in text
    assert [path.read_bytes()[:4] for path in tmp_path.glob("oracles-*.png")] == [b"\x89PNG"] * 3
    world.database.close()


def test_with_nothing_held_or_served_it_says_what_to_import(tmp_path, database, every_sport):
    with pytest.raises(UserError, match="import football-data"):
        oracles.run(offline(tmp_path, database, every_sport))


def test_a_source_that_is_turned_off_is_not_fetched_from(tmp_path, every_sport, caplog):
    world = Simulation(tmp_path, [every_sport["football"]], utc("2026-08-01"))
    context = ResearchContext(world.job_context, every_sport, sources_off=("football-data",))

    with pytest.raises(UserError, match="import football-data"):
        oracles.run(context)

    assert context.histories(every_sport["football"]) == [] and "TIPSTER_SOURCES_OFF" in caplog.text
    world.database.close()


def test_training_ends_before_the_test_and_teams_that_it_never_saw_are_left_out():
    matches = [
        match("1993-05-01"),
        match("1993-08-14"),
        match("2005-05-15"),
        match("2005-08-13"),
        match("2005-08-14", home="Wigan"),
        match("2005-08-20", odds=None),
        match("2005-08-21", league="D1"),
        match("2007-02-11"),
        match("2007-02-12"),
    ]

    split = splits.the_reports(matches)

    assert split.training.seasons.tolist() == [1993, 2004]
    assert [str(match.day) for match in split.card.matches] == ["2005-08-13", "2007-02-11"]
    assert split.left_out == ["Wigan"]


def test_a_right_call_wins_its_odds_and_a_wrong_one_loses_its_stake():
    card = Card([match("2020-01-01"), match("2020-01-02", result=AWAY)])

    assert card.profits(np.array([[HOME, HOME], [AWAY, AWAY]])).tolist() == [[1, -1], [-1, 3]]


def test_the_gate_learns_of_losses_only_when_their_day_is_over_and_forgets_them_in_summer():
    card = Card([match(day) for day in ["2020-01-01"] * 3 + ["2020-01-02", "2020-08-01"]])

    calls = gated(Gate(2, 2), card, one=np.full(5, HOME), five=np.full(5, AWAY))

    assert calls.tolist() == [AWAY, AWAY, AWAY, HOME, AWAY]


def test_on_the_reports_split_it_learns_to_back_the_home_sides_which_paid_9_per_cent(recorded):
    split = splits.the_reports(splits.played(seasons("E0", range(1993, 2007))))
    tried = trial(split, [FINAL], seeds=3)

    assert (len(split.card.matches), split.left_out) == (558, ["Reading", "Wigan"])
    assert split.card.profits(HOME).mean() == pytest.approx(0.093, abs=0.001)
    assert (tried.calls(Variant(FINAL), Judging.REWARDS) == HOME).mean() > 0.95
