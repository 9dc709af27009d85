"""The installed command, timed as a whole."""

import resource
import subprocess
import sys
from pathlib import Path


def cpu_of_children() -> float:
    """Return the seconds of those that have ended, with their own children if they waited for them."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def tipster(home: Path, *words: object) -> float:
    """Run the command, and return its seconds of CPU time."""
    command, before = [sys.executable, "-m", "tipster", "--home", home, *words], cpu_of_children()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, stdin=subprocess.DEVNULL)
    return cpu_of_children() - before
