"""The default football backtest as a whole command, and how its time grows with the matches."""

import time
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console

from benchmarks import Figure, fastest, recorded
from benchmarks._commands import tipster
from research.backtest import BacktestOptions, backtest
from research.context import ResearchContext
from tipster import sports
from tipster.settings import Settings
from tipster.wiring import open_job_context


def measure() -> Iterator[Figure]:
    seasons = recorded("football/football-data/mmz4281")
    with TemporaryDirectory() as folder:
        whole, small, large = (Path(folder, name) for name in ("whole", "small", "large"))
        tipster(whole, "import", "football-data", seasons)
        words = "backtest", "football", "--from", "2019-07-01", "--to", "2026-06-30"
        yield Figure("backtest football, seven seasons of six leagues", tipster(whole, *words), "s", at_most=22)
        tipster(whole, "import", "odds-history", recorded("odds-history/football-uk.csv.xz"))
        words = "backtest", "football", "--from", "2026-01-15", "--to", "2026-06-30", "--strategy", "value"
        yield Figure("backtest football, on imported polls", tipster(whole, *words), "s", at_most=12)
        # Two seasons of one league against four of five, half of them history: 760 matches and 7,770.
        tipster(small, "import", "football-data", *(seasons / year / "E0.csv" for year in ("2425", "2526")))
        leagues, years = ("E0", "E1", "D1", "I1", "F1"), ("2223", "2324", "2425", "2526")
        tipster(large, "import", "football-data", *(seasons / y / f"{code}.csv" for y in years for code in leagues))
        growth = _once_started(large, 2024) / _once_started(small, 2025)
        yield Figure("backtest football, time for ten times the matches", growth, at_most=12)


def _once_started(home: Path, year: int) -> float:
    """In this process, as starting one takes longer than a small backtest, and would hide the growth."""
    settings = Settings.model_construct(home=home)
    context = ResearchContext(open_job_context(settings), sports.every(settings), Console(quiet=True))
    order = BacktestOptions(period=(date(year, 7, 1), date(2026, 6, 30)))
    with closing(context.jobs.database):
        return fastest(lambda: backtest(context, context.sports["football"], order), timer=time.process_time)
