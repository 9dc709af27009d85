"""The demo as a whole command. It is the first thing that anyone runs."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import Figure
from benchmarks._commands import tipster


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as home:
        yield Figure("the demo", tipster(Path(home), "demo"), "s of CPU", at_most=23)
