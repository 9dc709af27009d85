"""Importing all season files, beside pandas reading them; and how soon `--help` answers. All as whole commands."""

import subprocess
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks import Figure, fastest, recorded

PANDAS = """
import pathlib, sys, pandas
for path in pathlib.Path(sys.argv[1]).rglob("*.csv"):
    pandas.read_csv(path, encoding="latin-1", usecols=lambda name: True)
"""


def measure() -> Iterator[Figure]:
    yield Figure("tipster --help", fastest(lambda: _python("-m", "tipster", "--help")), "s", at_most=0.5)
    seasons = str(recorded("football/football-data/mmz4281"))

    def ours() -> None:
        with TemporaryDirectory() as home:
            _python("-m", "tipster", "--home", home, "import", "football-data", seasons)

    pandas = fastest(lambda: _python("-c", PANDAS, seasons))
    yield Figure("import football-data, against pandas", fastest(ours, runs=2) / pandas, at_most=30)


def _python(*words: str) -> None:
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
