"""Strategies go by plain names in the chat, and the experiments are behind one button."""

import pytest

from betting.records.strategy_wording import EXPERIMENTS, OURS, OVERLAP, describe, is_experiment
from betting.tips.strategies.singles import Backing, backing
from tests.kit.sports import in_editions
from tests.kit.stage import VALUE


@pytest.fixture
def tipped(stage):
    stage.sport.strategies.append(backing("form"))
    stage.subscribe()
    stage.fixture(odds=VALUE)
    stage.publish()
    return stage


def keys(reply):
    return {key.label: key.data for row in reply.buttons for key in row}


def test_every_strategy_has_a_name_and_a_sentence_of_its_own():
    running = {code: strategy for sport in in_editions().values() for code, strategy in sport.running.items()}

    assert {strategy.name for strategy in running.values()} == OURS.keys() | EXPERIMENTS.keys()
    assert len({describe(code).name for code in running}) == len(running)
    assert all(is_experiment(code) == isinstance(strategy, Backing) for code, strategy in running.items())
    assert describe("curling/old").name == "curling model old"


@pytest.mark.parametrize("command", ["/follow", "/record"])
def test_the_experiments_are_behind_one_button(tipped, command):
    first = tipped.ask(command)
    behind = tipped.press(keys(first)["Experiments ›"])

    assert "Football value tips" in keys(first) and "team ratings" not in str(first)
    assert "Football team ratings" in keys(behind) and "Football value tips" not in keys(behind)


def test_following_an_experiment_stays_on_their_screen_and_brings_it_into_the_record(tipped):
    assert "✅ Football team ratings" in keys(tipped.press("follow:on:football/form"))
    assert "Football team ratings" in tipped.text("/record")


@pytest.mark.parametrize("typed", ["football/daily", "daily", "Football daily picks", "picks"])
def test_a_record_is_found_by_its_code_or_its_name(tipped, typed):
    assert tipped.text(f"/record {typed}").startswith("Football daily picks\nEvery value tip")


def test_the_names_are_translated_and_the_overlap_is_said(tipped):
    assert OVERLAP in tipped.text("/record") and "one of: Football daily picks," in tipped.text("/record football")

    tipped.ask("/settings language sv")

    assert tipped.text("/record värdespel fotboll").startswith("Värdespel (Fotboll)")
