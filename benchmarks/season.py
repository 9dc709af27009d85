"""October to May in the simulated world: all sports and strategies, both clock changes, and a fault every few days."""

import logging
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import Figure
from betting.tips.journal import Back, Gone
from tests.kit import rules
from tests.kit.season import Season
from tipster import sports
from tipster.settings import Settings

START, END = datetime(2025, 10, 16, 4, 10, tzinfo=UTC), datetime(2026, 5, 1, tzinfo=UTC)


def measure() -> Iterator[Figure]:
    """A broken rule raises."""
    logging.disable()  # the faults fill the log
    every, began = (
        sports.in_use(Settings.model_construct(leagues=("E0",), contact="me@example.org")).values(),
        time.process_time(),
    )
    with TemporaryDirectory() as home, Season(Path(home), list(every), START, timedelta(hours=6)).on_air() as season:
        season.calm(1)
        season.play(END, calm=4)
        season.calm(16)
        rules.in_the_end(season)
        size = season.database.path.stat().st_size
    logging.disable(logging.NOTSET)
    yield Figure("season: faults survived", season.struck.total(), "faults")
    yield Figure(
        "season: the rarest kind struck", min(season.struck[name] for name in season.faults), "times", at_least=2
    )
    tipped = {tip.strategy.partition("/")[0] for tip in season.record}
    yield Figure("season: sports that tipped", len(tipped), "sports", at_least=len(every))
    yield Figure("season: tips", len(season.record), "tips")
    yield Figure("season: tips that went", season.entries[Gone], "times", at_least=1)
    yield Figure("season: tips that came back", season.entries[Back], "times", at_least=1)
    yield Figure("season: messages edited", sum(bool(message.edits) for message in season.api.sent), "messages")
    yield Figure("season: messages", len(season.api.sent), "messages")
    yield Figure("season: database", size / 2**20, "MB")
    yield Figure("season: CPU", time.process_time() - began, "s")
