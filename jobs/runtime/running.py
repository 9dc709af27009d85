"""A task, when it is due, and one run of it under its lock.

What is due follows from the database and the clock alone, so downtime and clock changes skip and repeat nothing.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import inf

from sqlmodel import Session

from betting.errors import UserError
from jobs.runtime.clock_check import checked_clock
from jobs.runtime.context import JobContext, JobResult
from jobs.runtime.locks import lock
from storage.status import job_state
from storage.upkeep import clock

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    name: str
    sport: str  # empty if it serves all sports
    work: Callable[[], JobResult]
    inputs: Callable[[Session, datetime], str]  # it is due when this differs from its last good run's; "" is no work
    after: str = ""  # it does not start while this job of its sport runs, so that it sees a whole batch of results
    exclusive: bool = False  # one at a time, across sports
    mostly_waits: bool = False  # for a source, so it is not counted among the tasks that work at once
    time_limit: timedelta | None = timedelta(hours=1)  # it then counts as stuck; with none, it is never to end
    priority: Callable[[Session], float] = lambda session: inf  # on a first start, the lowest is the most urgent
    yields: Callable[[Session], bool] = lambda session: False  # to any task with a lower priority that is due or runs

    def __str__(self) -> str:
        return f"{self.sport} {self.name}".strip()


def is_due(session: Session, task: Task, now: datetime) -> bool:
    row = job_state.job(session, task.name, task.sport)
    if row.requests or (row.next_at and row.next_at <= now):
        return True
    if clock.is_set_back(session, now):  # its timer means nothing, unless it has just failed
        return not (row.failures and row.next_at and row.next_at <= now + job_state.LONGEST_BACKOFF)
    if task.time_limit is None:
        return row.failures <= 1  # after one death it is started again at once
    return not row.failures and task.inputs(session, now) not in ("", row.inputs)


def run(context: JobContext, task: Task) -> JobResult:
    """Run a task under its lock, and record how it went.

    A failure is recorded, and so backs off, before it is raised.
    """
    shared = lock(context.home, f"{task.name}-any") if task.exclusive else nullcontext()
    with lock(context.home, f"{task.name.replace('/', '-')}-{task.sport or 'all'}"), shared:
        with context.database.read() as session:
            began, inputs = job_state.job(session, task.name, task.sport), task.inputs(session, context.clock())
        try:
            with checked_clock(context):
                done = task.work()
        except Exception as error:
            with context.database.write() as session:
                job_state.job_failed(session, began, str(error) or repr(error), context.clock())
            raise
        with context.database.write(durable=False) as session:
            outcome = {"next_at": done.next_at, "summary": done.summary or began.summary, "error": done.trouble}
            job_state.job_succeeded(session, began, context.clock(), inputs=inputs, **outcome)
    if done.summary:
        log.info("%s: %s", task, done.summary)
    if done.trouble:
        log.warning("%s: %s", task, done.trouble)
    return done


def attempt(context: JobContext, task: Task) -> JobResult | None:
    """Run a task. If it fails, log that and return None."""
    try:
        return run(context, task)
    except Exception as error:
        log.error("%s failed: %s", task, error, exc_info=not isinstance(error, UserError | OSError))
        return None


def run_now(context: JobContext, chosen: Sequence[Task]) -> bool:
    """Run the tasks, and return False if any has failed or had trouble. One sport's failure stops no other."""
    results = [attempt(context, task) for task in chosen]
    return all(done and not done.trouble for done in results)
