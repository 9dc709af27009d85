"""The one supervisor: it starts each task when that is due, and records a failure that the task could not.

The bot has one, which runs the jobs and the price watcher as child processes, so that it stays light and outlives them.
The price watcher has one too, which runs each feed and each sport's `publish` in a thread.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from math import inf

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from jobs.runtime.context import JobContext
from jobs.runtime.running import Task, is_due
from storage.db.database import Changes
from storage.status import job_state
from storage.status.job_state import Job

log = logging.getLogger(__name__)
TICKS_OF_PATIENCE = 15  # it then looks at what is due although the database has not changed
GRACE = 30.0  # seconds past its time limit, after which a task that is still running counts as stuck


class Supervisor:
    def __init__(
        self,
        context: JobContext,
        tasks: Sequence[Task],
        run: Callable[[Task], str],
        *,
        tick: float,
        alive: Callable[[], None],
        at_once: float = inf,
    ) -> None:
        """Set up the supervisor.

        `run` returns what went wrong, if anything. `alive` is called at each look at which nothing is stuck.

        `tick` is the seconds between looks at whether the database has changed. `at_once` limits the tasks that work.
        """
        self._context, self._tasks, self._run, self._alive, self._at_once = context, tasks, run, alive, at_once
        self._running: dict[Task, float] = {}  # each with when it began
        self._unrecorded: Counter[Task] = Counter()  # failures in a row that the database could not take
        self._rest_until: dict[Task, float] = {}
        self._looking, self._stopped = threading.Lock(), False
        self._changes = Changes(context.database, TICKS_OF_PATIENCE * tick)
        executors, defaults = {"default": ThreadPoolExecutor(len(tasks) + 2)}, {"misfire_grace_time": None}
        self._timer = BackgroundScheduler(executors=executors, job_defaults=defaults, timezone=UTC)
        self.repeat(self._look, tick)

    def repeat(self, work: Callable[[], None], seconds: float, at_once: bool = True) -> None:
        """Also do this small piece of work at an interval. A failure of it is logged."""
        first = {"next_run_time": datetime.now(UTC)} if at_once else {}
        self._timer.add_job(work, "interval", seconds=seconds, **first)

    def start(self, asked_for: Sequence[Task]) -> None:
        """Start supervising. The tasks that are `asked_for` run at once, as settings may have changed."""
        try:
            with self._context.database.write() as session:
                for task in asked_for:
                    job_state.ask_for(session, task.name, task.sport)
        except Exception:  # such as a full disk, with which the bot can still answer
            log.exception("the database cannot be written")
        self._timer.start()

    def stop(self) -> None:
        """Start nothing more. Whoever runs the tasks has to end those that are running."""
        with self._looking:
            self._stopped = True
            self._changes.close()
        self._timer.shutdown(wait=False)

    def _look(self, has_ended: bool = False) -> None:
        with self._looking:
            if self._stopped or not (self._changes.any() or has_ended):
                return
            for task in self._due():
                if self._may_start(task):
                    self._running[task] = time.monotonic()
                    self._timer.add_job(self._supervise, args=[task])
            limits = ((began, task.time_limit) for task, began in self._running.items())
            if not any(limit and time.monotonic() - began > limit.total_seconds() + GRACE for began, limit in limits):
                self._alive()

    def _due(self) -> list[Task]:
        """Return the tasks that are due, without those that have to wait their turn."""
        with self._context.database.read() as session:
            due = [
                task for task in self._tasks if self._may_start(task) and is_due(session, task, self._context.clock())
            ]
            first = min((task.priority(session) for task in (*due, *self._running)), default=inf) if due else inf
            return [task for task in due if task.priority(session) <= first or not task.yields(session)]

    def _may_start(self, task: Task) -> bool:
        if time.monotonic() < self._rest_until.get(task, 0):
            return False
        if not task.mostly_waits and sum(not other.mostly_waits for other in self._running) >= self._at_once:
            return False
        return not any(
            other is task
            or (task.exclusive and other.exclusive)
            or (other.sport, other.name) == (task.sport, task.after)
            for other in self._running
        )

    def _supervise(self, task: Task) -> None:
        try:
            with self._context.database.read() as session:
                began = job_state.job(session, task.name, task.sport)
            if (error := self._run(task)) and not self._stopped:
                self._record(task, began, error)
            del self._unrecorded[task]
        except Exception:  # with a full disk it would stay due, and be started again at every tick
            log.exception("%s: its failure cannot be recorded", task)
            self._unrecorded[task] += 1
            self._rest_until[task] = time.monotonic() + job_state.backoff(self._unrecorded[task]).total_seconds()
        with self._looking:
            del self._running[task]
        self._look(has_ended=True)

    def _record(self, task: Task, began: Job, error: str) -> None:
        with self._context.database.write() as session:
            if job_state.job(session, task.name, task.sport).failures <= began.failures:  # it could not say so itself
                log.error("%s: %s", task, error)
                job_state.job_failed(session, began, error, self._context.clock())
