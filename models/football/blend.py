"""`blend`: `form` joined with the margin-free prices of the moment."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from betting.events.events import Event
from betting.forecasts.football import GoalsForecast
from betting.forecasts.forecasts import Forecast, MatchForecast
from betting.prices.market_view import FAULT
from betting.prices.markets import MarketCode, Pick, market_of
from betting.prices.prices import consensus, current_books, fair_probabilities, main_line, trust
from betting.prices.quotes import MarketOdds
from models.football.scores import MARGIN, TOTAL, Floats, forecast_of, score_matrices

# The weight of `form`, tuned on seasons before 2019/20. The result comes last, and so is met exactly.
WEIGHTS = {MarketCode.HANDICAP: 0.13, MarketCode.TOTAL: 0.15, MarketCode.RESULT: 0.13}
ROUNDS = 4


def blend(form: Forecast, event: Event) -> Forecast:
    assert isinstance(form, GoalsForecast)
    return _forecast(form.rates, tuple(current_books(event)), form.informed)


@lru_cache(maxsize=256)  # a match is decided again as time passes, often with the same prices
def _forecast(rates: tuple[float, ...], books: tuple[MarketOdds, ...], informed: bool) -> MatchForecast:
    """A handicap that cannot be squared with the result's prices has a wrong line, and is left unpriced."""
    matrix = score_matrices(np.array([rates]))[0]
    forecast, line = forecast_of(_joined(matrix, books, informed)), main_line(books, MarketCode.HANDICAP)
    quoted = consensus(books, MarketCode.HANDICAP, line)
    ours = forecast.prospect(Pick(MarketCode.HANDICAP, "home", line)) if quoted else None
    return replace(forecast, margins=None) if quoted and ours and abs(ours.chance - quoted[0]) > FAULT else forecast


def _joined(matrix: Floats, books: Collection[MarketOdds], informed: bool) -> Floats:
    """The score matrix, scaled until each priced market has the geometric mean of `form` and the prices.

    Until it is informed, `form` has no say: it takes all teams for equals, and so would see value in every outsider.
    Nor has it any against a sharp price that is trusted in full.
    """
    scores, targets = matrix.ravel(), []
    for market, usual in WEIGHTS.items():
        line = main_line(books, market)
        weight = usual * (1 - trust(books, market, line)) if informed else 0
        if believed := fair_probabilities(books, market, line):
            wins = _wins(market, line)
            if (ours := wins @ scores).all():
                joined = ours**weight * np.array(believed) ** (1 - weight)
                targets.append((wins, joined / joined.sum()))
    for wins, wanted in targets * ROUNDS:
        ours = wins @ scores
        scores = scores * (1 + (wanted * ours.sum() / ours - 1) @ wins)  # pushes keep their chance
    return np.reshape(scores / scores.sum(), matrix.shape)


@lru_cache(maxsize=256)
def _wins(market: str, line: float | None) -> Floats:
    """The share of a stake that wins (selection, score)."""
    figures = (TOTAL if market == MarketCode.TOTAL else MARGIN).ravel().tolist()
    picks = [Pick(market, selection, line) for selection in market_of(market).selections]
    return np.array([[pick.split(figure)[0] for figure in figures] for pick in picks])
