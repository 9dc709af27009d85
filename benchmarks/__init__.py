"""Speed and memory targets. Each module here has `measure()`, which yields its figures."""

import gc
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

# Recorded files of the publishers, which are not ours to ship. Benchmarks that need them are skipped without them.
DATA = Path(os.environ.get("RECORDED_DATA") or "recorded")


class Skipped(Exception):
    """The benchmark cannot run here; the text says why."""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        return self.value >= (self.at_least or 0) and (self.at_most is None or self.value <= self.at_most)


def recorded(path: str) -> Path:
    if not (DATA / path).exists():
        raise Skipped(f"needs {path} in the folder that RECORDED_DATA names")
    return DATA / path


def fastest(work: Callable[[], object], runs: int = 3, timer: Callable[[], float] = time.perf_counter) -> float:
    """Seconds for the quickest of a few runs, which is the one that the machine disturbed least."""
    times = []
    for _ in range(runs):
        began = timer()
        work()
        times.append(timer() - began)
    return min(times)


def run(name: str) -> int:
    """Print a benchmark's figures beside their targets, and return how many fall short."""
    gc.set_threshold(100_000)  # as the command does
    short = 0
    try:
        for figure in import_module(f"benchmarks.{name}").measure():
            bounds = (("at least", figure.at_least), ("at most", figure.at_most))
            target = ", ".join(f"{word} {bound:g}" for word, bound in bounds if bound is not None) or "none"
            verdict = "ok" if figure.met else "SHORT"
            print(f"{verdict:5} {figure.name}: {figure.value:,.2f} {figure.unit} (target: {target})", flush=True)
            short += not figure.met
    except Skipped as why:
        print(f"skip  {name}: {why}")
    return short
