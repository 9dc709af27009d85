from dataclasses import replace
from datetime import timedelta

import pytest

from jobs.model_store import ModelStore
from jobs.train import train
from tests.kit.builders import FRIDAY


def lessons(stage):
    """What each update has brought the saved model."""
    train(stage.job_context, stage.sport)
    return ModelStore(stage.job_context.home, "football").load("form").model.lessons


def test_new_results_update_the_saved_model_once(stage):
    stage.result("Ashwick", "Dunmere", 1, 0)

    assert lessons(stage) == lessons(stage) == [["Old Town"], ["Ashwick"]]


def test_a_result_from_before_the_last_update_brings_a_refit(stage):
    stage.result("Elder", "Dunmere", 1, 0, start=FRIDAY - timedelta(days=400))

    assert lessons(stage) == [["Elder", "Old Town"]]


def test_a_corrected_result_brings_a_refit(stage):
    stage.result("Ashwick", "Dunmere", 1, 0)
    lessons(stage)
    stage.result("Ashwick", "Dunmere", 1, 1)

    assert lessons(stage) == [["Old Town", "Ashwick"]]


def test_a_model_that_will_not_load_is_trained_again(stage):
    ModelStore(stage.job_context.home, "football").path("form").write_bytes(b"\x80\x05 torn")

    assert lessons(stage) == [["Old Town"]]


def test_with_too_little_history_it_says_how_much_is_needed(stage):
    done = train(stage.job_context, replace(stage.sport, minimum_history=100))

    assert done.summary == "tips begin at 100 results; 1 so far"


def test_a_broken_model_does_not_keep_the_others_from_training(stage):
    stage.result("Ashwick", "Dunmere", 1, 0)
    models = {"broken": lambda: 1 / 0, **stage.sport.models}
    strategies = [replace(stage.sport.strategies[0], model=name) for name in models]

    with pytest.raises(RuntimeError, match="broken: ZeroDivisionError"):
        train(stage.job_context, replace(stage.sport, models=models, strategies=strategies))

    assert ModelStore(stage.job_context.home, "football").load("form").model.lessons[-1] == ["Ashwick"]
