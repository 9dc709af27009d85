"""Large systems are worked out one at a time, as each can take 100 MB."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import TypeVar

from betting.errors import UserError

T = TypeVar("T")

LARGE = 10_000  # rows
PLACES = 3  # in the queue. Each holds up a thread, and the bot has few

# Always the same thread, since each thread keeps the memory that it has once used.
_worker = ThreadPoolExecutor(1, "large-systems")
_places = BoundedSemaphore(PLACES)


def in_turn(rows: int, work: Callable[[], T]) -> T:
    """Do small work at once, and large work in its turn. Raise a UserError if the queue for that is full."""
    if rows <= LARGE:
        return work()
    if not _places.acquire(blocking=False):
        raise UserError("Several large systems are being worked out just now. Try again in half a minute.")
    try:
        return _worker.submit(work).result()
    finally:
        _places.release()
