"""Invented line results for HELP, and its scores worked out the plain way."""

from datetime import date, timedelta

import numpy as np

from models.afl.rounds import Round
from models.afl.windows import MEMORY, RIDGE


def rounds(years, seed=0, edge=0.0, a_season=27, games=(9, 9, 9, 8, 6, 4)):
    """With an `edge`, favourites beat the line that much more often than half the time, and outsiders less."""
    dice, made = np.random.default_rng(seed), []
    for year in years:
        for week in range(a_season):
            prices = 1 / dice.uniform(0.15, 0.9, dice.choice(games))
            covers = np.where(dice.random(len(prices)) < 0.5 + np.where(prices < 1.9, edge, -edge), 1.0, -1.0)
            made.append(Round(date(year, 3, 15) + timedelta(weeks=week), "", set(), prices.tolist(), covers.tolist()))
    return made


def plain_scores(stretch, subsets):
    """One `lstsq` for each candidate and round. The windows' opinions are worked out once, as the fast way's are."""
    market_view, played = stretch.opinions(), stretch.covers != 0
    steps = []
    for now in range(stretch.first, len(market_view)):
        past = slice(max(now - MEMORY, 0), now)
        steps.append(
            (market_view[past][played[past]], stretch.covers[past][played[past]], market_view[now], stretch.covers[now])
        )
    scores = []
    for subset in subsets:
        ridge, hits = np.sqrt(RIDGE) * np.eye(subset.sum()), 0
        for said, happened, says, happens in steps:
            weights = np.linalg.lstsq(np.vstack([said[:, subset], ridge]), np.append(happened, np.zeros(len(ridge))))[0]
            hits += np.sum(says[:, subset] @ weights * happens > 0)
        scores.append(int(hits))
    return scores
