"""What a finished match says about how many goals each side should have expected."""

from collections.abc import Sequence

import numpy as np

from betting.events import Event
from betting.facts import ExpectedGoals, Score, Shots
from betting.markets import Market
from betting.prices import closing_books, consensus, current_books
from models.football.scores import Floats, implied_rates

GOALS_A_SHOT, GOALS_A_SHOT_ON_TARGET = 0.105, 0.31
CHUNK = 2000  # matches whose score matrices are held at once


def played(results: Sequence[Event]) -> list[Event]:
    return [event for event in results if (score := event.get(Score)) and not score.awarded]


def market_rates(matches: Sequence[Event]) -> Floats:
    """Expected goals (match, side) by the last prices before the start; NaN where there were none."""
    quoted = np.full((len(matches), 4), np.nan)
    for row, match in zip(quoted, matches, strict=True):
        books = [*closing_books(match)]
        results, total = consensus(books, Market.RESULT), consensus(books, Market.TOTAL, 2.5)
        if not (results and total):
            earlier = current_books(match)
            results, total = results or consensus(earlier, Market.RESULT), consensus(earlier, Market.TOTAL, 2.5)
        row[:3], row[3] = results or np.nan, total[0] if total else np.nan
    rates = np.full((len(matches), 2), np.nan)
    priced = np.flatnonzero(~np.isnan(quoted[:, 0]))
    for start in range(0, len(priced), CHUNK):
        rows = priced[start : start + CHUNK]
        rates[rows] = implied_rates(quoted[rows, :3], quoted[rows, 3])
    return rates


def performance(match: Event) -> Floats:
    """The goals that each side's play was worth: by xG where there is any, or else by shots, and by the score."""
    score, xg, shots = match.get(Score), match.get(ExpectedGoals), match.get(Shots)
    assert score is not None
    goals = np.array([score.home, score.away], dtype=float)
    if xg:
        chances: Floats = np.array([xg.home, xg.away])
    elif shots:
        chances = GOALS_A_SHOT * np.array([shots.home, shots.away])
        if shots.home_on_target is not None and shots.away_on_target is not None:
            chances = (chances + GOALS_A_SHOT_ON_TARGET * np.array([shots.home_on_target, shots.away_on_target])) / 2
    else:
        return goals
    return np.asarray(0.7 * chances + 0.3 * goals)
