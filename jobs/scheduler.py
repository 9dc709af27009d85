"""Starting due tasks as child processes, so that the bot stays light and no job can bring it down."""

import asyncio
import logging
import socket
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from jobs import locks, watchdog
from jobs.context import JobContext
from jobs.operator_alerts import alert_operators
from jobs.tasks import Task, is_due
from storage import job_state

log = logging.getLogger(__name__)

TICK = 3.0  # seconds between looks at what is due; the end of a job brings one at once
ALERTS = 30.0  # seconds between looks at what the operators should hear of
IDLE = 600.0  # seconds for which a job may neither store nor compute; a request with all its retries takes less
AT_ONCE = 3  # jobs besides `collect`, which mostly waits: each is a process, and a small server has little memory


class Scheduler:
    def __init__(
        self,
        context: JobContext,
        tasks: Sequence[Task],
        command: Callable[[Task, int], Sequence[str]],
        idle: float = IDLE,
    ) -> None:
        """`command` gives the command line that runs a task once, and reports its pulse to a file descriptor."""
        self._context, self._command, self._idle, self._tasks = context, command, idle, tasks
        self._running: dict[Task, asyncio.Task[None]] = {}
        self._unrecorded: Counter[Task] = Counter()  # failures in a row that the database could not take
        self._rest_until: dict[Task, float] = {}
        self._timer = AsyncIOScheduler(timezone=UTC)
        self._stopped = False

    def start(self) -> None:
        try:
            with self._context.database.write() as session:
                for task in self._tasks:
                    if task.name == "collect":  # settings may have changed, and with nothing due it asks for nothing
                        job_state.ask_for(session, task.name, task.sport, self._context.clock())
        except Exception:  # such as a full disk, with which the bot can still answer
            log.exception("the database cannot be written")
        locks.heartbeat(self._context.home).parent.mkdir(exist_ok=True)
        soon = {"next_run_time": datetime.now(UTC), "misfire_grace_time": None}
        self._ticks = self._timer.add_job(self._tick, "interval", seconds=TICK, **soon)
        self._timer.add_job(self._alert_operators, "interval", seconds=ALERTS, **soon)
        self._timer.start()

    async def stop(self) -> None:
        self._stopped = True
        self._timer.shutdown(wait=False)
        watchers = list(self._running.values())
        for watcher in watchers:
            watcher.cancel()
        await asyncio.gather(*watchers, return_exceptions=True)
        locks.heartbeat(self._context.home).unlink(missing_ok=True)

    async def _tick(self) -> None:
        idle = [task for task in self._tasks if self._may_start(task)]
        with suppress(asyncio.CancelledError):  # the timer cancels a tick that it finds running at shutdown
            for task in await asyncio.to_thread(self._due, idle):
                if self._may_start(task):
                    self._running[task] = asyncio.create_task(self._supervise(task))
            if not self._stopped:
                locks.heartbeat(self._context.home).touch()

    async def _alert_operators(self) -> None:
        with suppress(asyncio.CancelledError):  # the timer logs any other exception, and goes on
            await asyncio.to_thread(alert_operators, self._context)

    def _due(self, idle: Sequence[Task]) -> list[Task]:
        with self._context.database.read() as session:
            return [task for task in idle if is_due(session, task, self._context.clock())]

    def _may_start(self, task: Task) -> bool:
        if self._stopped or time.monotonic() < self._rest_until.get(task, 0):
            return False
        if task.name != "collect" and sum(other.name != "collect" for other in self._running) >= AT_ONCE:
            return False
        return not any(
            other is task or (task.alone and other.alone) or (other.sport, other.name) == (task.sport, task.after)
            for other in self._running
        )

    async def _supervise(self, task: Task) -> None:
        try:
            before = await asyncio.to_thread(self._state, task)
            error = await self._run(task)
            if error and await asyncio.to_thread(self._state, task) == before:  # it died before it could say so
                log.error("%s: %s", task, error)
                await asyncio.to_thread(self._failed, task, error)
            del self._unrecorded[task]
        except Exception:  # with a full disk it would stay due, and be started again at every tick
            log.exception("%s: its failure cannot be recorded", task)
            self._unrecorded[task] += 1
            self._rest_until[task] = time.monotonic() + job_state.backoff(self._unrecorded[task]).total_seconds()
        finally:
            del self._running[task]
        if not self._stopped:
            self._ticks.modify(next_run_time=datetime.now(UTC))

    async def _run(self, task: Task) -> str:
        """What went wrong, if anything. A job is safe to kill at any point, so that is how one is ended."""
        ours, its = socket.socketpair()
        with ours:
            with its:
                child = await asyncio.create_subprocess_exec(
                    *self._command(task, its.fileno()), stdin=asyncio.subprocess.DEVNULL, pass_fds=[its.fileno()]
                )
            try:
                await watchdog.listen(ours, self._idle, task.longest_step.total_seconds())
                return f"ended with status {status}" if (status := await child.wait()) else ""
            except watchdog.Stuck as how:
                return f"ended as stuck: {how}"
            finally:
                if child.returncode is None:
                    with suppress(ProcessLookupError):
                        child.kill()
                    await child.wait()

    def _state(self, task: Task) -> tuple[datetime | None, int]:
        with self._context.database.read() as session:
            row = job_state.job(session, task.name, task.sport)
            return row.succeeded_at, row.failures

    def _failed(self, task: Task, error: str) -> None:
        with self._context.database.write() as session:
            job_state.job_failed(session, task.name, task.sport, error, self._context.clock())
