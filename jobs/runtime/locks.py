"""A home's file locks, which the system frees when their holder dies, and the scheduler's sign of life."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from betting.errors import UserError

SILENCE = 60  # seconds without a look at the schedule, after which the scheduler counts as stuck


def lock(home: Path, name: str) -> FileLock:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(home / "locks" / f"{name}.lock", poll_interval=0.25)


@contextmanager
def holding(home: Path, mend: str, jobs: bool = False) -> Iterator[None]:
    """Hold the lock that makes this the only bot in its home. With `jobs`, hold the jobs' locks too."""
    names = {"run"} | {path.stem for path in home.glob("locks/*.lock") if jobs}
    with ExitStack() as held:
        try:
            for name in names:
                held.enter_context(lock(home, name).acquire(timeout=0))
        except Timeout:
            raise UserError(f"Tipster is already running in {home}. {mend}") from None
        yield


def heartbeat(home: Path) -> Path:
    return home / "locks" / "heartbeat"


def is_running(home: Path) -> bool:
    return heartbeat(home).exists() and time.time() - heartbeat(home).stat().st_mtime <= SILENCE


def require_health(home: Path) -> None:
    if not heartbeat(home).exists():
        raise UserError(f"Tipster is not running in {home}.")
    if (silence := time.time() - heartbeat(home).stat().st_mtime) > SILENCE:
        raise UserError(f"The scheduler in {home} has been stuck or dead for {silence:,.0f} s. Restart Tipster.")
