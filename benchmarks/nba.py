"""The tree builder beside scikit-learn's, each on one core; and the whole of `study nba`."""

import subprocess
import sys
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from benchmarks import Figure, fastest, recorded
from models.nba.forests import Bagging

GAMES, FEATURES = 4730, 36  # as in the paper


def measure() -> Iterator[Figure]:
    dice = np.random.default_rng(0)
    table = dice.normal(size=(GAMES, FEATURES))
    margins = (table @ dice.normal(size=FEATURES) + dice.normal(0, 12, GAMES)).round()
    # The same forest: bootstrap samples, the best split among all features, and leaves of one row.
    ours = Bagging(n_estimators=100, determinism=1, pruned=False, min_samples_leaf=1, random_state=0)
    theirs = RandomForestRegressor(100, max_features=None, random_state=0)
    Bagging(n_estimators=1).fit(table, margins)  # compiles the builder
    seconds = fastest(lambda: ours.fit(table, margins), 2, time.process_time)
    peer = fastest(lambda: theirs.fit(table, margins), 2, time.process_time)
    yield Figure("100 deterministic trees, against scikit-learn", seconds / peer, at_most=0.5)

    with TemporaryDirectory() as home:
        _tipster(home, "import", "nba-box", str(recorded("nba/box")))
        _tipster(home, "import", "nba-lines", str(recorded("nba/lines")))
        study = fastest(lambda: _tipster(home, "study", "nba", "--pictures", home), runs=1)
    yield Figure("study nba", study / 60, "min", at_most=10)


def _tipster(home: str, *words: str) -> None:
    subprocess.run([sys.executable, "-m", "tipster", "--home", home, *words], check=True, capture_output=True)
