"""Starting due tasks as child processes, so that the bot stays light and no job can bring it down."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from jobs.tasks import Task, is_due, tasks
from jobs.works import Works
from storage import progress

log = logging.getLogger(__name__)

TICK = 1.0  # seconds; new data sets off the next step within one
GRACE = 5.0  # seconds for a child to end, before it is killed


class Scheduler:
    def __init__(self, works: Works, command: Callable[[Task], Sequence[str]]) -> None:
        """`command` gives the command line that runs a task once."""
        self._works, self._command, self._tasks = works, command, tasks(works)
        self._running: dict[Task, asyncio.Task[None]] = {}
        self._timer = AsyncIOScheduler(timezone=UTC)
        self._stopped = False

    def start(self) -> None:
        # Settings may have changed since the last run, and a collect with nothing due asks for nothing.
        with self._works.database.write() as session:
            for task in self._tasks:
                if task.name == "collect":
                    progress.ask_for(session, task.name, task.sport, self._works.clock())
        first = datetime.now(UTC)
        self._timer.add_job(self._tick, "interval", seconds=TICK, next_run_time=first, misfire_grace_time=None)
        self._timer.start()

    async def stop(self) -> None:
        self._stopped = True
        self._timer.shutdown(wait=False)
        watchers = list(self._running.values())
        for watcher in watchers:
            watcher.cancel()
        await asyncio.gather(*watchers, return_exceptions=True)

    async def _tick(self) -> None:
        idle = [task for task in self._tasks if self._may_start(task)]
        with suppress(asyncio.CancelledError):  # the timer cancels a tick that it finds running at shutdown
            for task in await asyncio.to_thread(self._due, idle):
                if self._may_start(task):
                    self._running[task] = asyncio.create_task(self._watch(task))

    def _due(self, idle: Sequence[Task]) -> list[Task]:
        with self._works.database.read() as session:
            return [task for task in idle if is_due(session, task, self._works.clock())]

    def _may_start(self, task: Task) -> bool:
        return not self._stopped and not any(
            other is task or (task.alone and other.alone) or (other.sport, other.name) == (task.sport, task.after)
            for other in self._running
        )

    async def _watch(self, task: Task) -> None:
        try:
            before = await asyncio.to_thread(self._state, task)
            status = await self._run(task)
            if status and await asyncio.to_thread(self._state, task) == before:  # it died before it could say so
                log.error("%s: ended with status %s", task, status)
                await asyncio.to_thread(self._failed, task, f"ended with status {status}")
        finally:
            del self._running[task]

    async def _run(self, task: Task) -> int:
        child = await asyncio.create_subprocess_exec(*self._command(task), stdin=asyncio.subprocess.DEVNULL)
        try:
            return await child.wait()
        finally:
            await _end(child)

    def _state(self, task: Task) -> tuple[datetime | None, int]:
        with self._works.database.read() as session:
            row = progress.job(session, task.name, task.sport)
            return row.succeeded_at, row.failures

    def _failed(self, task: Task, error: str) -> None:
        with self._works.database.write() as session:
            progress.job_failed(session, task.name, task.sport, error, self._works.clock())


async def _end(child: asyncio.subprocess.Process) -> None:
    for signal in (child.terminate, child.kill):
        with suppress(ProcessLookupError, TimeoutError):
            if child.returncode is None:
                signal()
                await asyncio.wait_for(child.wait(), GRACE)
