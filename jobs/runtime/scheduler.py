"""Starting the price watcher and due tasks as child processes, so that the bot stays light and outlives them."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from math import inf

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from jobs.runtime import locks, price_watch
from jobs.runtime.context import JobContext
from jobs.runtime.tasks import Task, is_due
from jobs.upkeep.operator_alerts import alert_operators
from storage.db.database import Changes
from storage.status import job_state

log = logging.getLogger(__name__)

TICK = 1.0  # seconds between looks at whether the database has changed; the end of a job brings one at once
PATIENCE = 15.0  # seconds between looks at what is due, while it has not
ALERTS = 30.0  # seconds between looks at what the operators should hear of
AT_ONCE = 3  # jobs besides `collect`, which mostly waits: each is a process, and a small server has little memory

Command = Callable[[str, str], Sequence[str]]


class Scheduler:
    def __init__(self, context: JobContext, tasks: Sequence[Task], command: Command) -> None:
        """`command` gives the command line for a job's name and sport, the price watcher's among them."""
        self._context, self._command, self._tasks = context, command, tasks
        self._running: dict[Task, asyncio.Task[None]] = {}
        self._unrecorded: Counter[Task] = Counter()  # failures in a row that the database could not take
        self._rest_until: dict[Task, float] = {}
        self._timer = AsyncIOScheduler(timezone=UTC)
        self._stopped = self._job_ended = False

    def start(self) -> None:
        try:
            with self._context.database.write() as session:
                for task in self._tasks:
                    if task.name == "collect":  # settings may have changed, and with nothing due it asks for nothing
                        job_state.ask_for(session, task.name, task.sport, self._context.clock())
        except Exception:  # such as a full disk, with which the bot can still answer
            log.exception("the database cannot be written")
        locks.heartbeat(self._context.home).parent.mkdir(exist_ok=True)
        self._changes = Changes(self._context.database, PATIENCE)
        self._watcher = asyncio.create_task(self._keep_watching())
        soon = {"next_run_time": datetime.now(UTC), "misfire_grace_time": None}
        self._ticks = self._timer.add_job(self._tick, "interval", seconds=TICK, **soon)
        self._timer.add_job(self._alert_operators, "interval", seconds=ALERTS, **soon)
        self._timer.start()

    async def stop(self) -> None:
        self._stopped = True
        self._timer.shutdown(wait=False)
        children = [self._watcher, *self._running.values()]
        for child in children:
            child.cancel()
        await asyncio.gather(*children, return_exceptions=True)
        self._changes.close()
        locks.heartbeat(self._context.home).unlink(missing_ok=True)

    async def _tick(self) -> None:
        if self._stopped or not (self._changes.any() or self._job_ended):
            return
        self._job_ended = False
        running = list(self._running)
        idle = [task for task in self._tasks if self._may_start(task)]
        with suppress(asyncio.CancelledError):  # the timer cancels a tick that it finds running at shutdown
            for task in await asyncio.to_thread(self._due, idle, running):
                if self._may_start(task):
                    self._running[task] = asyncio.create_task(self._supervise(task))
            if not self._stopped:
                locks.heartbeat(self._context.home).touch()

    async def _alert_operators(self) -> None:
        with suppress(asyncio.CancelledError):  # the timer logs any other exception, and goes on
            await asyncio.to_thread(alert_operators, self._context)

    def _due(self, idle: Sequence[Task], running: Sequence[Task]) -> list[Task]:
        """Without those that have to wait their turn."""
        with self._context.database.read() as session:
            due = [task for task in idle if is_due(session, task, self._context.clock())]
            first = min((task.priority(session) for task in (*due, *running)), default=inf)
            return [task for task in due if task.priority(session) <= first or not task.yields(session)]

    def _may_start(self, task: Task) -> bool:
        if self._stopped or time.monotonic() < self._rest_until.get(task, 0):
            return False
        if task.name != "collect" and sum(other.name != "collect" for other in self._running) >= AT_ONCE:
            return False
        return not any(
            other is task
            or (task.exclusive and other.exclusive)
            or (other.sport, other.name) == (task.sport, task.after)
            for other in self._running
        )

    async def _supervise(self, task: Task) -> None:
        try:
            before = await asyncio.to_thread(self._state, task)
            error = await self._run(task.name, task.sport, task.time_limit)
            if error and await asyncio.to_thread(self._state, task) == before:  # it died before it could say so
                log.error("%s: %s", task, error)
                await asyncio.to_thread(self._failed, task.name, task.sport, error)
            del self._unrecorded[task]
        except Exception:  # with a full disk it would stay due, and be started again at every tick
            log.exception("%s: its failure cannot be recorded", task)
            self._unrecorded[task] += 1
            self._rest_until[task] = time.monotonic() + job_state.backoff(self._unrecorded[task]).total_seconds()
        finally:
            del self._running[task]
        if not self._stopped:
            self._job_ended = True
            self._ticks.modify(next_run_time=datetime.now(UTC))

    async def _keep_watching(self) -> None:
        """The price watcher never ends by itself. After one death it is started again at once."""
        while True:
            failures = 2
            try:
                error = await self._run(price_watch.NAME, "", None) or "ended"
                log.error("%s: %s", price_watch.NAME, error)
                failures = await asyncio.to_thread(self._failed, price_watch.NAME, "", error)
            except Exception:
                log.exception("%s: its failure cannot be recorded", price_watch.NAME)
            if failures > 1:
                await asyncio.sleep(job_state.backoff(failures - 1).total_seconds())

    async def _run(self, name: str, sport: str, limit: timedelta | None) -> str:
        """What went wrong, if anything. A child is safe to kill at any point, so that is how one is ended.

        Its standard input is a pipe that closes when the bot dies, which tells it to end too.
        """
        child = await asyncio.create_subprocess_exec(*self._command(name, sport), stdin=asyncio.subprocess.PIPE)
        try:
            async with asyncio.timeout(limit.total_seconds() if limit else None):
                return f"ended with status {status}" if (status := await child.wait()) else ""
        except TimeoutError:
            return f"ended at its time limit of {limit}"
        finally:
            if child.returncode is None:
                with suppress(ProcessLookupError):
                    child.kill()
                await child.wait()

    def _state(self, task: Task) -> tuple[datetime | None, int]:
        with self._context.database.read() as session:
            row = job_state.job(session, task.name, task.sport)
            return row.succeeded_at, row.failures

    def _failed(self, name: str, sport: str, error: str) -> int:
        with self._context.database.write() as session:
            return job_state.job_failed(session, name, sport, error, self._context.clock())
