"""HELP's scoring beside a plain `lstsq` loop, and the shuffle test of one pair of seasons. Both on invented results."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks import Figure, fastest
from models.afl.search import CANDIDATES, Scorer, founders
from models.afl.windows import WINDOWS, Stretch
from research.studies.help.trial import SHUFFLES, trial
from tests.kit.line_results import plain_scores, rounds

SIZES = {"2 to 10 windows, as the search meets": (2, 10), "any number of windows": (1, len(WINDOWS))}


def measure() -> Iterator[Figure]:
    history = rounds(range(2011, 2016))
    stretch = Stretch.of(history, range(2014, 2016))
    for name, sizes in SIZES.items():
        subsets = founders(CANDIDATES, np.random.default_rng(0), sizes)
        began = time.process_time()
        expected = plain_scores(stretch, subsets)
        plain = time.process_time() - began
        if Scorer(stretch)(subsets).tolist() != expected:
            raise AssertionError("the fast scores differ from the plain ones")
        ours = fastest(lambda subsets=subsets: Scorer(stretch)(subsets), runs=5, timer=time.process_time)
        yield Figure(f"HELP candidates of {name}, against lstsq", plain / ours, at_least=30)
        yield Figure(f"HELP candidates of {name}", len(subsets) / ours, "a second")
    seconds = fastest(lambda: trial(history, 2014), runs=1)
    yield Figure(f"{SHUFFLES:,} shuffles of {CANDIDATES:,} HELP candidates", seconds, "s", at_most=20)
