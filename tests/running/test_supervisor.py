"""The bot's supervisor, with small scripts in place of the jobs."""

import os
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from betting.errors import UserError
from jobs.runtime import locks, price_watch, running
from jobs.runtime.children import supervised
from jobs.runtime.context import JobResult
from jobs.runtime.running import Task
from storage.status import health, job_state
from tests.kit.bot_api import eventually
from tests.kit.faults import full_disk

SLEEP = "time.sleep(600)"


def task(name, sport="football", **more):
    return Task(name, sport, JobResult, lambda session, now: "always new", **more)


@contextmanager
def scheduled(job_context, scripts, watcher=SLEEP):
    """Yields the names of the tasks that have been started."""
    started = []

    def command(name, sport):
        named = {(task.name, task.sport): script for task, script in scripts.items()}
        if name != price_watch.NAME:
            started.append(f"{sport} {name}")
        return [sys.executable, "-c", f"import os, sys, time; {named.get((name, sport), watcher)}"]

    with supervised(job_context, list(scripts), command):
        yield started


def error_of(job_context, name):
    with job_context.database.read() as session:
        return job_state.job(session, name, "football").error


def test_a_job_that_dies_is_recorded_and_backs_off(stage):
    with scheduled(stage.job_context, {task("settle"): "os.kill(os.getpid(), 9)"}) as started:
        assert eventually(lambda: error_of(stage.job_context, "settle")) == "ended with status -9"
        time.sleep(0.2)
        assert started == ["football settle"]


@pytest.mark.parametrize("script", [SLEEP, "sum(range(10**12))"])
def test_a_job_is_ended_at_its_time_limit_whether_it_waits_or_spins(stage, script):
    with scheduled(stage.job_context, {task("settle", time_limit=timedelta(seconds=0.3)): script}):
        assert "time limit" in eventually(lambda: error_of(stage.job_context, "settle"))


def test_an_app_that_is_turned_off_leaves_no_fault_behind(stage):
    with stage.database.write() as session:
        job_state.job_failed(session, job_state.job(session, "app", ""), "no port", stage.clock.now)

    with scheduled(stage.job_context, {}) as started, stage.database.read() as session:
        assert started == [] and health.read(session, [], stage.clock.now).problems == 0


def test_a_price_watcher_that_dies_is_started_again_at_once_and_then_backs_off(stage, tmp_path):
    def failures():
        with stage.database.read() as session:
            return job_state.job(session, price_watch.NAME, "").failures

    starts = tmp_path / "starts"
    with scheduled(stage.job_context, {}, watcher=f"open({str(starts)!r}, 'a').write('.'); os.kill(os.getpid(), 9)"):
        eventually(lambda: failures() == 2)
        time.sleep(0.2)
    with stage.database.read() as session:
        problems = [job.problem for job in health.read(session, [], stage.clock.now).jobs]

    assert starts.read_text() == ".." and problems == ["failed 2 times: ended with status -9"]


def test_one_training_runs_at_a_time_and_settling_waits_for_collecting(stage):
    every = [
        task("collect", mostly_waits=True),
        task("settle", after="collect"),
        *(task("train", s, exclusive=True) for s in ("nba", "afl")),
    ]
    with scheduled(stage.job_context, dict.fromkeys(every, SLEEP)) as started:
        eventually(locks.heartbeat(stage.job_context.home).exists)
        time.sleep(0.1)
    assert sorted(started) == ["football collect", "nba train"]


def test_a_task_gives_way_to_an_earlier_turn_only_while_that_is_due_or_runs(stage):
    def waiting(name, sport, turn):
        return task(name, sport, priority=lambda session: turn, yields=lambda session: True)

    scripts = {
        waiting("train", "nba", 2): SLEEP,
        task("settle", "nba"): SLEEP,
        waiting("collect", "football", 0): "time.sleep(0.3); sys.exit(1)",
    }
    with scheduled(stage.job_context, scripts) as started:
        eventually(lambda: "nba train" in started)
        assert error_of(stage.job_context, "collect") and "nba settle" in started[:2]


def test_a_failure_that_a_full_disk_cannot_take_still_backs_off(stage, caplog):
    with full_disk(), scheduled(stage.job_context, {task("settle"): "sys.exit(1)"}) as started:
        eventually(lambda: "cannot be recorded" in caplog.text)
        time.sleep(0.2)
    assert started == ["football settle"]


def test_the_health_check_fails_while_the_scheduler_is_stuck(stage):
    home, broken = stage.job_context.home, replace(task("settle"), inputs=lambda session, now: 1 / 0)
    with scheduled(stage.job_context, {}):
        eventually(locks.heartbeat(home).exists)
        locks.require_health(home)
    with pytest.raises(UserError, match="not running"):
        locks.require_health(home)

    locks.heartbeat(home).touch()
    os.utime(locks.heartbeat(home), (0, time.time() - locks.SILENCE - 1))
    with scheduled(stage.job_context, {broken: ""}), pytest.raises(UserError, match="stuck"):
        time.sleep(0.2)
        locks.require_health(home)


def test_a_job_that_is_asked_for_while_it_runs_is_run_again(stage):
    def work():
        runs.append(len(runs))
        if len(runs) == 1:
            assert "train" in stage.text("/run train", chat=1)
        return JobResult()

    def is_due():
        with stage.database.read() as session:
            return running.is_due(session, training, stage.clock.now)

    runs, training = [], Task("train", "football", work, lambda session, now: "the same")
    while is_due():
        running.run(stage.job_context, training)

    assert runs == [0, 1]
