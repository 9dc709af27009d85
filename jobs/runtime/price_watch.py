"""The price watcher: one long-lived process that reads the feeds, and publishes whatever their changes bring.

Each task has a thread of its own, so a slow feed delays no other. They share the board in memory.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from jobs.runtime.context import JobContext
from jobs.runtime.running import Task, attempt
from jobs.runtime.supervisor import Supervisor
from storage.db.driver import FAILURES
from storage.status import job_state

NAME = "price-watch"
TICK = 0.2  # seconds
SIGN_OF_LIFE = 60.0  # seconds between entries in the table of jobs


@contextmanager
def watching(context: JobContext, tasks: Sequence[Task], alive: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Run the price watcher's tasks in threads while the block lasts.

    A thread cannot be ended, so `alive` is to put off a timer that ends the process. The bot then starts another.
    """

    def report() -> None:
        """Record that the watcher works.

        The first report comes after a while, so that a watcher that keeps dying goes on backing off.
        """
        with context.database.write() as session:
            job_state.job_succeeded(session, job_state.job(session, NAME, ""), context.clock())

    with suppress(*FAILURES), context.database.write() as session:  # as with a full disk
        job_state.forget_feeds(session, but=[(task.name, task.sport) for task in tasks])
    supervisor = Supervisor(
        context, tasks, lambda task: "" if attempt(context, task) else "failed", tick=TICK, alive=alive
    )
    supervisor.repeat(report, SIGN_OF_LIFE, at_once=False)
    supervisor.start(asked_for=tasks)
    try:
        yield
    finally:
        supervisor.stop()
