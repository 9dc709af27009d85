"""The study's table of games, and how it is split into seasons."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from betting.competitions.nba import SCATTER, Opening
from betting.events.events import Event
from betting.events.facts import Schedule
from betting.prices.closing import closing_books
from betting.prices.lines import implied_margin, implied_total
from models.lines import Floats
from models.nba.features import Averages
from models.nba.form import Form
from models.nba.paper import FEWEST, SEASONS, example_of

BETS = "margin", "total"
PAPERS_TEST = 2011
PAPERS_TRAINING = list(range(PAPERS_TEST - SEASONS, PAPERS_TEST))


@dataclass(frozen=True)
class Games:
    """Regular-season games that have the paper's features. All but the first two are (game, bet), NaN if unknown."""

    seasons: NDArray[np.int64]
    features: Floats
    results: Floats
    closing: Floats
    opening: Floats
    form: Floats

    def of(self, seasons: Sequence[int]) -> "Games":
        return Games(**{name: column[np.isin(self.seasons, seasons)] for name, column in vars(self).items()})

    def held(self) -> list[int]:
        return [year for year, games in sorted(Counter(self.seasons.tolist()).items()) if games >= FEWEST]

    def unlined(self) -> list[int]:
        return [year for year in self.held() if np.isfinite(self.of([year]).closing).all(axis=1).sum() < FEWEST]

    def training(self, season: int) -> list[int]:
        return [year for year in self.held() if year < season][-SEASONS:]

    def tests(self) -> list[int]:
        """Return the seasons to test on, which are the paper's and those after it.

        Failing that, they are those with five seasons to train on, or else the last one.
        """
        testable = [year for year in self.held()[1:] if year not in self.unlined()]
        if PAPERS_TEST in testable and self.training(PAPERS_TEST) == PAPERS_TRAINING:
            return [year for year in testable if year >= PAPERS_TEST]
        return [year for year in testable if len(self.training(year)) == SEASONS] or testable[-1:]


def games_of(events: Sequence[Event]) -> Games:
    """Return the study's table of games, from ended events in the order of their starts."""
    averages, form, seasons, features, figures = Averages(), Form(), [], [], []
    for _, group in groupby(events, key=lambda game: game.day):
        day = list(group)
        for game in day:
            if not game.versions(Schedule)[-1].fact.stage and (example := example_of(game, averages)):
                books, opening = closing_books(game), game.get(Opening)
                closed = implied_margin(books, SCATTER), implied_total(books, SCATTER)
                opened = (opening.margin, opening.total) if opening else (None, None)
                seasons.append(example.season)
                features.append(example.features)
                figures.append([(example.margin, example.total), closed, opened, form.expected(game)])
            averages.add(game)
        form.update(day, day[-1].start)
    results, closing, first, ours = np.array(figures, dtype=float).reshape(-1, 4, len(BETS)).swapaxes(0, 1)
    return Games(np.array(seasons, dtype=np.int64), np.array(features), results, closing, first, ours)
