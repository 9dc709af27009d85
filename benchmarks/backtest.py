"""The default football backtest as a whole command, and how its time grows with the matches."""

import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import Figure, fastest, recorded


def measure() -> Iterator[Figure]:
    seasons = recorded("football/football-data/mmz4281")
    with TemporaryDirectory() as folder:
        whole, small, large = (Path(folder, name) for name in ("whole", "small", "large"))
        _tipster(whole, "import", "football-data", seasons)
        yield Figure("backtest football, seven seasons of six leagues", _seconds(whole, "2019"), "s", at_most=45)
        # Two seasons of one league against four of five, half of them history: 760 matches and 7,770.
        _tipster(small, "import", "football-data", *(seasons / year / "E0.csv" for year in ("2425", "2526")))
        leagues, years = ("E0", "E1", "D1", "I1", "F1"), ("2223", "2324", "2425", "2526")
        _tipster(large, "import", "football-data", *(seasons / y / f"{code}.csv" for y in years for code in leagues))
        idle = _seconds(small, "2025", last="2025-08-15")  # starting up, which would hide the growth
        growth = (_seconds(large, "2024") - idle) / (_seconds(small, "2025") - idle)
        yield Figure("backtest football, time for ten times the matches", growth, at_most=12)


def _seconds(home: Path, year: str, last: str = "2026-06-30") -> float:
    words = "backtest", "football", "--from", f"{year}-07-01", "--to", last
    return fastest(lambda: _tipster(home, *words), runs=1 if year == "2019" else 3, timer=_children_seconds)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _tipster(home: Path, *words: object) -> None:
    command = [sys.executable, "-m", "tipster", "--home", home, *words]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
