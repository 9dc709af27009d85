"""Football forecasts, beside the margin-free prices of the same instant."""

from collections.abc import Iterator, Sequence
from math import log, nan

from betting.events.facts import Score
from betting.forecasts.forecasts import MatchForecast
from betting.prices.markets import MarketCode, Pick
from betting.prices.prices import consensus, current_books
from models.football.scores import result_of
from research.judges import Judge, Scored
from research.walk import Call
from sources.football.football_data.leagues import season_name, season_of

OVER = Pick(MarketCode.TOTAL, "over", 2.5)


def rps(chances: Sequence[float], result: int) -> float:
    """The ranked probability score of (home, draw, away), where `result` is the place of what happened."""
    return ((chances[0] - (result == 0)) ** 2 + (chances[2] - (result == 2)) ** 2) / 2


def _rows(call: Call) -> Iterator[list[object]]:
    forecast, match = call.forecast, call.ended
    assert isinstance(forecast, MatchForecast)
    over = forecast.prospect(OVER)
    results = (f"{chance:.5f}" for chance in (forecast.home, forecast.draw, forecast.away))
    yield [match.day, match.competition, match.home, match.away, *results, f"{over.win:.5f}" if over else ""]


def _score(call: Call) -> Iterator[Scored]:
    forecast, score = call.forecast, call.ended.get(Score)
    assert isinstance(forecast, MatchForecast)
    if score is None or score.awarded:
        return
    books, result = current_books(call.asked), result_of(score)
    ours, market = (forecast.home, forecast.draw, forecast.away), consensus(books, MarketCode.RESULT)
    losses = {
        "RPS": (rps(ours, result), rps(market, result) if market else nan),
        "log loss": (_surprise(ours[result]), _surprise(market[result]) if market else nan),
    }
    if (over := forecast.prospect(OVER)) and (totals := consensus(books, OVER.market, OVER.line)):
        under = score.home + score.away < 2.5
        losses["log loss, over 2.5"] = _surprise(1 - over.win if under else over.win), _surprise(totals[under])
    yield Scored(losses, claims(ours, result), claims(market or (), result))


def claims(chances: Sequence[float], result: int) -> list[tuple[float, bool]]:
    return [(chance, place == result) for place, chance in enumerate(chances)]


def _surprise(chance: float) -> float:
    return -log(max(chance, 1e-6))


JUDGE = Judge(
    columns=["date", "league", "home", "away", "p_home", "p_draw", "p_away", "p_over_2_5"],
    rows=_rows,
    score=_score,
    season=lambda day: season_name(season_of(day)),
    needs={"xg-forest": "xG of earlier matches, from `tipster import understat` or `tipster import fivethirtyeight`"},
)
