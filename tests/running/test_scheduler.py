"""The scheduler, with small scripts in place of the jobs."""

import asyncio
import os
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from threading import Thread

import pytest

from betting.errors import UserError
from jobs import locks
from jobs.context import JobResult
from jobs.scheduler import Scheduler
from jobs.tasks import Task
from storage import job_state
from tests.kit.bot_api import eventually
from tests.kit.faults import full_disk

SCRIPT = """
import os, sys, time
from jobs import watchdog
watchdog.BEAT = 0.01
with watchdog.reporting(int(sys.argv[1])) as step:
    {}
"""


def task(name, sport="football", **more):
    return Task(name, sport, JobResult, lambda session, now: "always new", **more)


@contextmanager
def scheduled(job_context, scripts, idle=30):
    """Yields the names of the tasks that have been started."""
    started, over = [], []

    def command(task, pulse):
        started.append(str(task))
        return [sys.executable, "-c", SCRIPT.format(scripts[task]), str(pulse)]

    async def run():
        scheduler = Scheduler(job_context, list(scripts), command, idle)
        scheduler.start()
        while not over:
            await asyncio.sleep(0.01)
        await scheduler.stop()

    (thread := Thread(target=lambda: asyncio.run(run()))).start()
    try:
        yield started
    finally:
        over.append(True)
        thread.join()


def error_of(job_context, name):
    with job_context.database.read() as session:
        return job_state.job(session, name, "football").error


def test_a_job_that_dies_is_recorded_and_backs_off(stage):
    with scheduled(stage.job_context, {task("settle"): "os.kill(os.getpid(), 9)"}) as started:
        assert eventually(lambda: error_of(stage.job_context, "settle")) == "ended with status -9"
        time.sleep(0.2)
        assert started == ["football settle"]


def test_only_a_job_that_stops_moving_is_ended_however_long_the_others_take(stage):
    slow = "end = time.monotonic() + 3\n    while time.monotonic() < end: {}\n    sys.exit(7)".format
    scripts = {
        task("settle"): "time.sleep(600)",
        task("collect"): slow("step(); time.sleep(0.05)"),
        task("train"): slow("sum(range(10**5)); time.sleep(0.01)"),
    }
    with scheduled(stage.job_context, scripts, idle=2):
        eventually(lambda: all(error_of(stage.job_context, task.name) for task in scripts))
    assert error_of(stage.job_context, "settle").startswith("ended as stuck: it did nothing")
    assert error_of(stage.job_context, "collect") == error_of(stage.job_context, "train") == "ended with status 7"


def test_a_job_that_spins_is_ended_even_inside_one_call(stage):
    with scheduled(stage.job_context, {task("publish", longest_step=timedelta(seconds=5)): "sum(range(10**12))"}):
        assert "stuck: it computed" in eventually(lambda: error_of(stage.job_context, "publish"))


def test_one_training_runs_at_a_time_and_settling_waits_for_collecting(stage):
    every = [task("collect"), task("settle", after="collect"), *(task("train", s, alone=True) for s in ("nba", "afl"))]
    with scheduled(stage.job_context, dict.fromkeys(every, "time.sleep(600)")) as started:
        eventually(locks.heartbeat(stage.job_context.home).exists)
        time.sleep(0.1)
    assert sorted(started) == ["football collect", "nba train"]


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
