"""The verdicts that /record waits for; and how often they are fooled, over more trials than the tests have time for."""

import time
from collections.abc import Iterator
from random import Random

from benchmarks import Figure, fastest
from betting.records.luck import verdict
from tests.kit.bettors import UNSKILLED, singles

TRIALS = 4000


def measure() -> Iterator[Figure]:
    records = [singles(Random(seed), 2000) for seed in range(20)]
    seconds = fastest(lambda: [verdict(bets, len(records)) for bets in records], timer=time.process_time)
    yield Figure("verdicts on 20 strategies of 2,000 bets", seconds, "s", at_most=1)
    for kind, bettor in UNSKILLED.items():
        dice = Random(kind)
        called = sum(verdict(bettor(dice)).skilled for _ in range(TRIALS))
        yield Figure(f"called skilled with no skill, {kind}", 100 * called / TRIALS, "%", at_most=5)
