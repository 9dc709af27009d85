"""The jobs as tasks: when each is due, and one run of it under its lock.

What is due follows from the database and the clock alone, so downtime and clock changes skip and repeat nothing.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import Session

from betting.facts import Role
from betting.sport import Sport
from jobs.backup import backup, night_of
from jobs.collect import collect, is_backfilling
from jobs.context import JobContext, JobResult
from jobs.digest import digest
from jobs.locks import lock
from jobs.model_store import ModelStore
from jobs.publish import publish
from jobs.settle import settle
from jobs.train import TRAINING_ROLES, train
from storage import chats, facts, job_state

log = logging.getLogger(__name__)

REFIT_WHILE_BACKFILLING = timedelta(minutes=30)
LONG_STEP = timedelta(hours=2)  # a first fit, or the audit of a large ledger, on a slow server


@dataclass(frozen=True)
class Task:
    name: str
    sport: str  # empty if it serves all sports
    work: Callable[[], JobResult]
    inputs: Callable[[Session, datetime], str]  # it is due when this differs from its last good run's; "" is no work
    after: str = ""  # it does not start while this job of its sport runs, so that it sees a whole batch of results
    alone: bool = False  # one at a time, across sports
    longest_step: timedelta = timedelta(minutes=15)  # of computing without storing anything, before it counts as stuck

    def __str__(self) -> str:
        return f"{self.sport} {self.name}".strip()


def tasks(context: JobContext) -> list[Task]:
    """In the order in which they should start, when several are due."""
    own = [task for sport in context.sports for task in _of_sport(context, sport)]
    nightly = Task("backup", "", partial(backup, context), lambda session, now: night_of(now), longest_step=LONG_STEP)
    return [*own, Task("digest", "", partial(digest, context), _digests_waiting), nightly]


def is_due(session: Session, task: Task, now: datetime) -> bool:
    row = job_state.job(session, task.name, task.sport)
    timer = row.next_at is not None and row.next_at <= now
    return timer or (not row.failures and task.inputs(session, now) not in ("", row.inputs))


def run(context: JobContext, task: Task) -> JobResult:
    """A failure is recorded, and so backs off, before it is raised."""
    shared = lock(context.home, f"{task.name}-any") if task.alone else nullcontext()
    with lock(context.home, f"{task.name}-{task.sport or 'all'}"), shared:
        with context.database.read() as session:
            inputs = task.inputs(session, context.clock())
        try:
            done = task.work()
        except Exception as error:
            with context.database.write() as session:
                job_state.job_failed(session, task.name, task.sport, str(error) or repr(error), context.clock())
            raise
        with context.database.write() as session:
            row = job_state.job(session, task.name, task.sport)
            row.inputs, row.next_at, row.succeeded_at, row.failures = inputs, done.next_at, context.clock(), 0
            row.summary, row.error = done.summary or row.summary, done.trouble
            session.add(row)
    if done.summary:
        log.info("%s: %s", task, done.summary)
    if done.trouble:
        log.warning("%s: %s", task, done.trouble)
    return done


def catch_up(context: JobContext) -> None:
    """Run in this process whatever is due, until nothing is: for a world whose clock moves in steps."""
    while True:
        ran = False
        for task in sorted(tasks(context), key=lambda task: (task.name != "collect", task.name != "train")):
            with context.database.read() as session:
                due = is_due(session, task, context.clock())
            if due:
                run(context, task)
                ran = True
        if not ran:
            return


def _of_sport(context: JobContext, sport: Sport) -> Iterator[Task]:
    store = ModelStore(context.home, sport.name)

    def news(session: Session, now: datetime) -> str:
        return str(facts.watermark(session, sport.name, Role, now) or "")

    def news_or_models(session: Session, now: datetime) -> str:
        stamps = [store.stamp(model) for model in sport.live_models]
        return f"{news(session, now)} {stamps}" if any(stamps) else ""

    def lessons(session: Session, now: datetime) -> str:
        row = job_state.job(session, "train", sport.name)
        missing = [model for model in sport.live_models if store.stamp(model) is None]
        recent = row.succeeded_at and now - row.succeeded_at < REFIT_WHILE_BACKFILLING
        watermark = facts.watermark(session, sport.name, TRAINING_ROLES, now)
        if watermark is None or (recent and not missing and is_backfilling(session, sport)):
            return ""
        return f"{watermark} {missing}"

    yield Task("publish", sport.name, partial(publish, context, sport), news_or_models)
    yield Task("settle", sport.name, partial(settle, context, sport), news, after="collect")
    yield Task(
        "train",
        sport.name,
        partial(train, context, sport),
        lessons,
        after="collect",
        alone=True,
        longest_step=LONG_STEP,
    )
    wanted = f"{list(sport.competitions)} {context.client is not None}"
    yield Task("collect", sport.name, partial(collect, context, sport), lambda session, now: wanted)


def _digests_waiting(session: Session, now: datetime) -> str:
    return now.isoformat() if chats.digests_due(session, now, limit=1) else ""
