"""Large systems are worked out one at a time, each in a process of its own.

One can take 100 MB, and seconds of computing that in a thread would slow every other user's answers.
"""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from threading import BoundedSemaphore, Lock, Thread
from typing import TypeVar

from betting.errors import UserError

T = TypeVar("T")

LARGE = 10_000  # rows
PLACES = 3  # in the queue. Each holds up a thread, and the bot has few

_turn = Lock()
_places = BoundedSemaphore(PLACES)


def in_turn(rows: int, work: Callable[[], T]) -> T:
    """Do small work at once, and large work in its turn. Raise a UserError if the queue for that is full.

    The work is pickled, so it cannot be a lambda.
    """
    if rows <= LARGE:
        return work()
    if not _places.acquire(blocking=False):
        raise UserError("Several large systems are being worked out just now. Try again in half a minute.")
    try:
        with _turn, ProcessPoolExecutor(1, get_context("spawn"), initializer=_start_worker) as worker:
            return worker.submit(work).result()
    finally:
        _places.release()


def _start_worker() -> None:
    """Give way to other processes, and end if the one that is waiting is killed."""

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    os.nice(10)
    Thread(target=end_with_parent, daemon=True).start()
