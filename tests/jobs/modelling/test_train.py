from dataclasses import replace
from datetime import timedelta
from math import inf

import pytest

from jobs.modelling.model_store import ModelStore
from jobs.modelling.train import train
from jobs.runtime import running, tasks
from storage.ingest.recorder import Recorder
from storage.status import job_state
from tests.kit.builders import FRIDAY, no_aliases
from tests.kit.rounds import SATURDAY, answer, parsed, single_race
from tests.kit.stage import Learner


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


def test_an_old_race_of_a_game_that_is_new_to_a_trotting_model_brings_a_refit(stage, every_sport):
    sport = replace(every_sport["trotting"], models={"blend": Learner}, minimum_history=1)

    def after(game):
        Recorder(stage.database, sport.name, no_aliases, live=False).record(parsed(game), stage.clock())
        return train(stage.job_context, sport).summary

    assert after(answer(start=SATURDAY - timedelta(7))) == "blend fitted on 1 result"
    assert after(single_race(start=SATURDAY - timedelta(14))) == "blend fitted on 2 results"
    assert after(single_race(start=SATURDAY - timedelta(7))) == "blend updated with 1 result"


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


def untrained(stage, needed=Learner):
    """A context in which only the second strategy is a default one, and no model has been trained."""
    daily = stage.sport.strategies[0]
    strategies = [replace(daily, model="other", default=False), replace(daily, model="needed")]
    sport = replace(stage.sport, models={"other": Learner, "needed": needed}, strategies=strategies)
    return replace(stage.job_context, sports=[sport])


def scheduled(context, name):
    return next(task for task in tasks.scheduled(context) if task.name == name)


def test_the_first_training_ends_with_the_default_strategies_models_and_stays_due_for_the_rest(stage):
    context = untrained(stage)
    task = scheduled(context, "train")
    with stage.database.read() as session:
        assert task.priority(session) == 0

    assert running.run(context, task).summary == "needed fitted on 1 result"
    with stage.database.read() as session:
        assert task.priority(session) == inf and running.is_due(session, task, stage.clock())
    assert running.run(context, task).summary == "other fitted on 1 result"


def test_the_train_command_trains_every_model_in_one_run(stage):
    context = untrained(stage)
    (task,) = tasks.of_job(context, "train")

    assert running.run(context, task).summary == "needed fitted on 1 result, other fitted on 1 result"


def test_a_broken_default_model_holds_back_no_other_model_and_no_other_sport(stage):
    context = untrained(stage, needed=lambda: 1 / 0)

    assert not running.run_now(context, [scheduled(context, "train")])
    with stage.database.read() as session:
        assert scheduled(context, "collect").priority(session) == inf
    assert ModelStore(context.home, "football").load("other")


def test_only_a_sports_first_collecting_gives_way(stage):
    task = scheduled(stage.job_context, "collect")
    with stage.database.read() as session:
        assert task.yields(session)
    running.run(stage.job_context, task)
    with stage.database.read() as session:
        assert not task.yields(session)


def test_forecasts_are_asked_for_before_the_next_model_is_trained(stage):
    with stage.database.write() as session:
        job_state.job_succeeded(session, job_state.job(session, "forecast", "football"), stage.clock())
        before = job_state.job(session, "forecast", "football").requests
    requests = []

    def other():
        with stage.database.read() as session:
            requests.append(job_state.job(session, "forecast", "football").requests)
        return Learner()

    context = untrained(stage)
    train(context, replace(context.sports[0], models={"needed": Learner, "other": other}))

    assert requests == [before + 1]
