"""Telling a job that works from one that is stuck. It reports to the scheduler over a socket, a byte at a time."""

import asyncio
import os
import select
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

STEP = b"."  # a transaction has been committed; any other byte is a beat
BEAT = 1.0  # seconds of CPU


class Stuck(Exception):
    """The text says how."""


@contextmanager
def reporting(descriptor: int) -> Iterator[Callable[[], None]]:
    """The job's side. Yields the function that reports a step. The job ends if its scheduler does."""
    line = socket.socket(fileno=descriptor)
    line.setblocking(False)
    line.set_inheritable(False)

    def step() -> None:
        with suppress(OSError):
            line.send(STEP)

    def follow_scheduler() -> None:
        select.select([line], [], [])  # nothing is ever sent this way, so this is its end
        os._exit(1)

    threading.Thread(target=follow_scheduler, daemon=True).start()
    # The interpreter writes each signal's byte from C, so beats go out even from inside a long call to a library.
    signal.signal(signal.SIGPROF, lambda *_: None)
    signal.siginterrupt(signal.SIGPROF, False)
    signal.set_wakeup_fd(descriptor, warn_on_full_buffer=False)
    signal.setitimer(signal.ITIMER_PROF, BEAT, BEAT)
    try:
        yield step
    finally:  # a beat that came after the interpreter had let go of its handler would kill the process
        signal.setitimer(signal.ITIMER_PROF, 0)


async def listen(line: socket.socket, idle: float, busy: float) -> None:
    """The scheduler's side, until the job ends. A job may take any time, so long as it keeps moving.

    It is stuck once it has neither stored nor computed for `idle` seconds, or has computed for `busy` seconds on end.
    """
    line.setblocking(False)
    beats = 0
    while beats * BEAT <= busy:
        try:
            async with asyncio.timeout(idle):
                heard = await asyncio.get_running_loop().sock_recv(line, 4096)
        except TimeoutError:
            raise Stuck(f"it did nothing for {idle / 60:.0f} minutes") from None
        if not heard:
            return
        _, stepped, since = heard.rpartition(STEP)
        beats = len(since) + (0 if stepped else beats)
    raise Stuck(f"it computed for {busy / 60:.0f} minutes and stored nothing")
