"""What a finished match says about how many goals each side should have expected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from betting.events.events import Event
from betting.events.facts import ExpectedGoals, Shots
from betting.prices.closing import closing_books
from betting.prices.market_view import fair_probabilities
from betting.prices.markets import MarketCode
from models.football.scores import Floats, implied_rates

CHUNK = 2000  # matches whose score matrices are held at once
KEPT = 0.997  # of a league's counts, from one match to the next
GOALS_WEIGHT = 0.6


class Measure(NamedTuple):
    name: str
    weight: float  # beside the goals'
    worth: float  # goals for each, until a league shows its own figure
    stretch: float  # of the gap between the sides: the better one also has the better shots


SHOTS, ON_TARGET, XG = Measure("shots", 0.23, 0.105, 1.9), Measure("on", 0.17, 0.31, 1.9), Measure("xg", 0.45, 1, 1)


def played(results: Sequence[Event]) -> list[Event]:
    return [event for event in results if (score := event.score) and not score.awarded]


def market_rates(matches: Sequence[Event]) -> Floats:
    """Return both sides' expected goals in each match by the last prices, which are NaN where there are none.

    A third column is 1 if those prices had a total.
    """
    quoted = np.full((len(matches), 4), np.nan)
    for row, match in zip(quoted, matches, strict=True):
        books = closing_books(match)
        results, total = fair_probabilities(books, MarketCode.RESULT), fair_probabilities(books, MarketCode.TOTAL, 2.5)
        results = results or fair_probabilities(match.books, MarketCode.RESULT)
        total = total or fair_probabilities(match.books, MarketCode.TOTAL, 2.5)
        if results:
            row[:] = *results, total[0] if total else np.nan
    rates = np.full((len(matches), 2), np.nan)
    priced = np.flatnonzero(~np.isnan(quoted[:, 0]))
    for start in range(0, len(priced), CHUNK):
        rows = priced[start : start + CHUNK]
        rates[rows] = implied_rates(quoted[rows, :3], quoted[rows, 3])
    return np.column_stack([rates, ~np.isnan(quoted[:, 3])])


@dataclass
class Conversion:
    """The goals that a shot or an xG has lately been worth in one league.

    Countries, eras and publishers count differently.
    """

    counts: dict[str, tuple[float, float]] = field(default_factory=dict)  # goals, and the measure, by its name

    def worth(self, match: Event) -> tuple[float, float]:
        """Return the goals that each side's play was worth by all that was counted, and add the match to the counts."""
        score = match.score
        assert score is not None
        goals = score.home + score.away
        weight, total, lead = GOALS_WEIGHT, GOALS_WEIGHT * goals, GOALS_WEIGHT * (score.home - score.away)
        for measure, home, away in _counted(match):
            scored, counted = self.counts.get(measure.name, (50, 50 / measure.worth))
            self.counts[measure.name] = KEPT * scored + goals, KEPT * counted + home + away
            weight += measure.weight
            total += measure.weight * scored / counted * (home + away)
            lead += measure.weight * scored / counted * (home - away) * measure.stretch
        return (total + lead) / (2 * weight), (total - lead) / (2 * weight)


def _counted(match: Event) -> Iterator[tuple[Measure, float, float]]:
    """Yield each measure that was counted, with both sides' figures. Zero on both sides means that nobody counted."""
    if (shots := match.get(Shots)) and shots.home + shots.away:
        yield SHOTS, shots.home, shots.away
        if shots.home_on_target is not None and shots.away_on_target is not None:
            yield ON_TARGET, shots.home_on_target, shots.away_on_target
    if (xg := match.get(ExpectedGoals)) and xg.home + xg.away:
        yield XG, xg.home, xg.away
