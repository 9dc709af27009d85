"""The pause between two requests to one host, whichever threads and processes make them."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock


class Pacer:
    """A keeper of the pause between requests to a host.

    For each host, the folder has a lock and a file that is touched at each request.
    """

    def __init__(self, pause: float, folder: Path | None) -> None:
        """Set up the pacer. With no folder, it keeps the pause only between its own requests."""
        self._own = TemporaryDirectory() if pause and not folder else None
        self._pause, self._folder = pause, Path(self._own.name) if self._own else folder

    def close(self) -> None:
        if self._own:
            self._own.cleanup()

    def wait_for_turn(self, host: str) -> None:
        if not (self._pause and self._folder):
            return
        last = self._folder / f"{host}.asked"
        with FileLock(self._folder / f"{host}.lock", poll_interval=0.01):
            since = time.time() - last.stat().st_mtime if last.exists() else self._pause
            time.sleep(max(self._pause - max(since, 0), 0))  # a clock that was set back costs one pause
            last.touch()
