"""The price watcher: one long-lived process that reads the feeds, and publishes whatever their changes bring.

Each task has a thread of its own, so a slow feed delays no other.
"""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from threading import Event, Thread

from sqlalchemy.exc import OperationalError

from jobs.runtime import tasks
from jobs.runtime.context import JobContext
from jobs.runtime.tasks import Task
from storage.db.database import Changes
from storage.status import job_state

log = logging.getLogger(__name__)

NAME = "price-watch"
TICK = 0.2  # seconds between looks at whether the database has changed
PATIENCE = 3.0  # seconds between looks at what is due, while it has not
REST = 30.0  # seconds for a task that has failed, in case that could not be recorded
SIGN_OF_LIFE = 60.0  # seconds between entries in the table of jobs


class Stuck(Exception):
    """A thread cannot be ended, so the whole process is, and the scheduler starts another."""


class PriceWatcher:
    def __init__(self, context: JobContext, watched: Sequence[Task]) -> None:
        self._context, self._tasks = context, watched
        self._running: dict[Task, tuple[Thread, float]] = {}  # each with when it began
        self._rest_until: dict[Task, float] = {}
        self._reported_at = time.monotonic()

    def run(self, stop: Event, alive: Callable[[], None] = lambda: None) -> None:
        """`alive` is called at each look, for a timer that ends the process if this loop hangs."""
        with suppress(OperationalError), self._context.database.write() as session:  # as with a full disk
            job_state.start_watching(session, [(task.name, task.sport) for task in self._tasks], self._context.clock())
        with closing(Changes(self._context.database, PATIENCE)) as changes:
            while not stop.is_set():
                if self._reap() | changes.any():
                    alive()
                    self._start_due()
                    self._report()
                stop.wait(TICK)

    def _reap(self) -> bool:
        """True if a task has ended."""
        before = len(self._running)
        self._running = {task: run for task, run in self._running.items() if run[0].is_alive()}
        for task, (_, began) in self._running.items():
            if time.monotonic() - began > task.time_limit.total_seconds():
                raise Stuck(f"{task} has run for over {task.time_limit}")
        return len(self._running) < before

    def _start_due(self) -> None:
        idle = [t for t in self._tasks if t not in self._running and self._rest_until.get(t, 0) <= time.monotonic()]
        with self._context.database.read() as session:
            due = [task for task in idle if tasks.is_due(session, task, self._context.clock())]
        for task in due:
            thread = Thread(target=self._run, args=(task,), name=str(task), daemon=True)
            self._running[task] = thread, time.monotonic()
            thread.start()

    def _run(self, task: Task) -> None:
        try:
            tasks.run(self._context, task)
        except Exception:
            log.exception("%s failed", task)
            self._rest_until[task] = time.monotonic() + REST

    def _report(self) -> None:
        """Only once it has lasted a while, so that one that keeps dying goes on backing off."""
        if time.monotonic() - self._reported_at >= SIGN_OF_LIFE:
            self._reported_at = time.monotonic()
            with suppress(OperationalError), self._context.database.write() as session:
                job_state.job_succeeded(session, NAME, "", self._context.clock())
