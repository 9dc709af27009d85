"""The search on one pair of seasons, the same search on shuffles of their line results, and the season after."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed
from scipy.stats import binomtest

from models.afl.help import choose
from models.afl.rounds import Round
from models.afl.search import Scorer, search
from models.afl.windows import WINDOWS, Stretch
from models.lines import Floats

AUTHORS = 0.608  # of the line results of 2008 and 2009
SHUFFLES = 1000


@dataclass(frozen=True)
class Trial:
    year: int  # the first of the two
    games: int
    windows: list[int]
    best: float  # the share of the real results that they call rightly
    shuffled: Floats  # each shuffle's best
    next_hits: int
    next_games: int

    @property
    def name(self) -> str:
        return f"{self.year}-{(self.year + 1) % 100:02}"

    @property
    def as_good(self) -> int:
        return int((self.shuffled >= self.best).sum())

    @property
    def p(self) -> float:
        """Return the search's p-value. The real order counts as one more shuffle, so it is never 0."""
        return (self.as_good + 1) / (len(self.shuffled) + 1)

    @property
    def interval(self) -> tuple[float, float]:
        """Return the 95% interval (Clopper and Pearson) of the `p` that endless shuffles would give."""
        low, high = binomtest(self.as_good, len(self.shuffled)).proportion_ci()
        return low, high

    @property
    def as_good_as_authors(self) -> float:
        return float((self.shuffled >= AUTHORS).mean())


def pairs(rounds: Sequence[Round]) -> list[int]:
    """Return the first years of the pairs of seasons that have lines."""
    lined = {each.season for each in rounds if each.covers}
    return sorted(year for year in lined if year + 1 in lined and Stretch.of(rounds, range(year, year + 2)))


def trial(rounds: Sequence[Round], year: int, shuffles: int = SHUFFLES) -> Trial:
    """Run the search on two seasons and on shuffles of them, and test its subset on the season after.

    The real search is the one that chooses the subset of the `help` model.
    """
    chosen = choose(rounds, year + 2)
    assert chosen
    stretch, found = chosen
    seeds = np.random.SeedSequence(year).spawn(shuffles)  # one each, so that the number of cores changes nothing
    hits = Parallel(n_jobs=-1 if shuffles >= SHUFFLES else 1)(delayed(_best)(stretch, seed) for seed in seeds)
    after = Stretch.of(rounds, range(year + 2, year + 3))
    return Trial(
        year=year,
        games=stretch.games,
        windows=WINDOWS[found.subset].tolist(),
        best=found.hits / stretch.games,
        shuffled=np.array(hits) / stretch.games,
        next_hits=int(Scorer(after)(found.subset[None])[0]) if after else 0,
        next_games=after.games if after else 0,
    )


def _best(stretch: Stretch, seed: np.random.SeedSequence) -> int:
    rng = np.random.default_rng(seed)
    return search(stretch.shuffled(rng), rng).hits
