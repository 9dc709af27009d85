"""Forecast margins and totals, beside the lines of the same instant."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from math import log, nan
from typing import Literal

from betting.events.facts import Score
from betting.forecasts.forecasts import MatchForecast
from betting.prices.lines import Scatter, implied_margin, implied_total
from betting.prices.markets import MarketCode
from betting.prices.prices import consensus, current_books
from research.judges import Judge, Scored
from research.walk import Call

Measure = Literal["RMSE", "MAE"]


def judge(scatter: Scatter, measure: Measure, season: Callable[[date], str]) -> Judge:
    return Judge(
        columns=["date", "home", "away", "margin", "total", "p_home"],
        rows=_rows,
        score=partial(_score, scatter=scatter, measure=measure),
        season=season,
        rooted=["margin RMSE", "total RMSE"],
    )


def _rows(call: Call) -> Iterator[list[object]]:
    forecast, game = call.forecast, call.ended
    assert isinstance(forecast, MatchForecast)
    means = (f"{figures.mean:.3f}" if figures else "" for figures in (forecast.margins, forecast.totals))
    yield [game.day, game.home, game.away, *means, f"{forecast.home:.5f}"]


def _score(call: Call, scatter: Scatter, measure: Measure) -> Iterator[Scored]:
    forecast, score, books = call.forecast, call.ended.get(Score), current_books(call.asked)
    assert isinstance(forecast, MatchForecast)
    if score is None or score.awarded:
        return
    margin, power = score.home - score.away, 2 if measure == "RMSE" else 1
    losses: dict[str, tuple[float, float]] = {}
    for name, ours, theirs, figure in (
        ("margin", forecast.margins, implied_margin(books, scatter), margin),
        ("total", forecast.totals, implied_total(books, scatter), score.home + score.away),
    ):
        if ours:
            missed = nan if theirs is None else abs(figure - theirs)
            losses[f"{name} {measure}"] = abs(figure - ours.mean) ** power, missed**power
    market, won = consensus(books, MarketCode.WINNER), (margin > 0, margin < 0)
    if margin:
        chance = (forecast.home if margin > 0 else forecast.away) / (1 - forecast.draw)
        losses["log loss"] = -log(max(chance, 1e-6)), -log(market[margin < 0]) if market else nan
    claims = (list(zip(chances, won, strict=False)) for chances in ((forecast.home, forecast.away), market or ()))
    yield Scored(losses, *claims)
