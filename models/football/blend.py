"""`blend`: `form` joined with the margin-free prices of the moment."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from betting.events.events import Event
from betting.forecasts.board import market_forecast
from betting.forecasts.forecasts import Forecast, GoalsForecast, MatchForecast
from betting.prices.market_view import FAULT, Books, consensus, fair_probabilities, main_line
from betting.prices.markets import MarketCode, Pick, market_of
from models.football.scores import MARGIN, TOTAL, Floats, forecast_of, rough_rates, score_matrices

# The weight of `form`, tuned on seasons before 2019/20. The result comes last, and so is met exactly.
WEIGHTS: dict[str, float] = {MarketCode.HANDICAP: 0.13, MarketCode.TOTAL: 0.15, MarketCode.RESULT: 0.13}
ROUNDS = 4


def blend(form: Forecast | None, event: Event, with_lines: bool = True) -> MatchForecast | None:
    """Return `form`'s forecast joined with the prices. Where `form` says nothing, the prices alone make it."""
    if form is None:
        market = market_forecast(event)
        if market is None or not with_lines:
            return market
        return _forecast(rough_rates(np.array([market.home - market.away])), event.books, informed=False)
    assert isinstance(form, GoalsForecast)
    if with_lines:
        return _forecast(np.array([form.rates]), event.books, form.informed)
    ours = form.home, form.draw, form.away
    return MatchForecast(*(_target(ours, event.books, MarketCode.RESULT, None, form.informed) or ours))


def _forecast(rates: Floats, books: Books, informed: bool) -> MatchForecast:
    """Return the forecast of these expected goals joined with the prices.

    A handicap that cannot be squared with the result's prices has a wrong line, and is left unpriced.
    """
    forecast = forecast_of(_joined(score_matrices(rates)[0], books, informed))
    line = main_line(books, MarketCode.HANDICAP)
    quoted = consensus(books, MarketCode.HANDICAP, line)
    ours = forecast.prospect(Pick(MarketCode.HANDICAP, "home", line)) if quoted else None
    return replace(forecast, margins=None) if quoted and ours and abs(ours.chance - quoted[0]) > FAULT else forecast


def _joined(matrix: Floats, books: Books, informed: bool) -> Floats:
    """Scale the score matrix until each priced market meets its target."""
    scores, targets = matrix.flatten(), []
    for market in WEIGHTS:
        line = main_line(books, market)
        if fair_probabilities(books, market, line):
            wins = _wins(market, line)
            if wanted := _target((wins @ scores).tolist(), books, market, line, informed):
                targets.append((wins, wanted))
    for wins, wanted in targets * ROUNDS:
        ours = wins.dot(scores).tolist()
        whole = sum(ours)  # pushes keep their chance
        scores += scores * np.dot([want * whole / have - 1 for want, have in zip(wanted, ours, strict=True)], wins)
    return np.reshape(scores / scores.sum(), matrix.shape)


def _target(ours: Sequence[float], books: Books, market: str, line: float | None, informed: bool) -> list[float] | None:
    """Return the weighted geometric mean of `form`'s chances and the prices', or None if either is lacking.

    Until it is informed, `form` has no say: it takes all teams for equals, and so would see value in every outsider.
    """
    believed = fair_probabilities(books, market, line)
    if not (believed and all(ours)):
        return None
    weight = WEIGHTS[market] if informed else 0
    joined: list[float] = [own**weight * fair ** (1 - weight) for own, fair in zip(ours, believed, strict=True)]
    whole = sum(joined)
    return [chance / whole for chance in joined]


@lru_cache(maxsize=256)
def _wins(market: str, line: float | None) -> Floats:
    """Return the share of a stake that wins, by selection and score."""
    figures = (TOTAL if market == MarketCode.TOTAL else MARGIN).ravel().tolist()
    picks = [Pick(market, selection, line) for selection in market_of(market).selections]
    return np.array([[pick.split(figure)[0] for figure in figures] for pick in picks])
