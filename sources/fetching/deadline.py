"""A limit on a whole fetch. httpx limits each read alone, which an answer that trickles never exceeds."""

import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from threading import Timer
from typing import Any
from weakref import WeakSet

import httpx


class Deadline:
    """A time limit on one fetch.

    When the time is up it shuts the client's connections, which ends a read that is waiting on one.
    """

    def __init__(self, seconds: float, connections: WeakSet[socket.socket]) -> None:
        self._end, self._connections = time.monotonic() + seconds, connections
        self._timer = Timer(seconds, self._shut)
        self._timer.daemon = True

    def __enter__(self) -> "Deadline":
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()

    @property
    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def watch(self, event: str, info: Mapping[str, Any]) -> None:
        """Note each new connection. httpx calls this as its `trace` extension."""
        if event.startswith("socks.") and event.endswith(".failed"):  # httpx lets the SOCKS library's errors through
            raise httpx.ProxyError(event)
        if event.endswith((".connect_tcp.complete", ".start_tls.complete")):
            self._connections.add(info["return_value"].get_extra_info("socket"))
            if not self.left:
                self._shut()

    def _shut(self) -> None:
        for connection in list(self._connections):
            with suppress(OSError):  # it is closed already
                connection.shutdown(socket.SHUT_RDWR)
