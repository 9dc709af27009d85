"""The bot's child processes: one for each run of a job, the price watcher, and the Mini App's server."""

import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from jobs.runtime import locks, price_watch
from jobs.runtime.context import JobContext, JobResult
from jobs.runtime.running import Task
from jobs.runtime.supervisor import Supervisor
from jobs.upkeep.operator_alerts import alert_operators
from storage.db.driver import FAILURES
from storage.status import job_state

APP = "app"
TICK = 1.0  # seconds
ALERTS = 30.0  # seconds between looks at what the operators should hear of
AT_ONCE = 3  # jobs that work: each is a process, and a small server has little memory
Command = Callable[[str, str], Sequence[str]]  # gives the command line for a job's name and sport


@contextmanager
def supervised(context: JobContext, tasks: Sequence[Task], command: Command, with_app: bool = False) -> Iterator[None]:
    """Run these tasks, the price watcher and any app while the block lasts, and then end them all."""
    tasks = [_endless(price_watch.NAME), *([_endless(APP)] if with_app else []), *tasks]
    if not with_app:
        with suppress(*FAILURES), context.database.write() as session:  # or its last fault would stay in `status`
            job_state.forget(session, APP)
    children, heartbeat = _Children(command), locks.heartbeat(context.home)
    heartbeat.parent.mkdir(exist_ok=True)
    supervisor = Supervisor(context, tasks, children.run, tick=TICK, alive=heartbeat.touch, at_once=AT_ONCE)
    supervisor.repeat(partial(alert_operators, context), ALERTS)
    supervisor.start([task for task in tasks if task.mostly_waits])
    try:
        yield
    finally:
        supervisor.stop()
        children.end()
        heartbeat.unlink(missing_ok=True)


def _endless(name: str) -> Task:
    return Task(name, "", JobResult, lambda session, now: "", mostly_waits=True, time_limit=None)


class _Children:
    """The running child processes. A child is safe to kill at any point, so that is how one is ended."""

    def __init__(self, command: Command) -> None:
        self._command, self._starting, self._has_ended = command, threading.Lock(), False
        self._running: dict[Task, subprocess.Popen[bytes]] = {}

    def run(self, task: Task) -> str:
        """Run a task in a child process, and return what went wrong, if anything.

        A child's standard input closes when the bot dies, which ends it too.
        """
        with self._starting:
            if self._has_ended:
                return ""
            child = self._running[task] = subprocess.Popen(self._command(task.name, task.sport), stdin=subprocess.PIPE)
        with child:
            try:
                status = child.wait(task.time_limit.total_seconds() if task.time_limit else None)
            except subprocess.TimeoutExpired:
                child.kill()
                return f"ended at its time limit of {task.time_limit}"
        return f"ended with status {status}" if status or not task.time_limit else ""

    def end(self) -> None:
        with self._starting:
            self._has_ended = True
        for child in self._running.values():
            child.kill()
            child.wait()
