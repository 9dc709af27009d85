"""Football forecasts, beside the margin-free prices of the same instant."""

from collections.abc import Iterator, Sequence
from datetime import date
from math import log

from betting.facts import Score
from betting.forecasts import MatchForecast
from betting.markets import Market, Pick
from betting.prices import consensus, current_books
from research.judges import Judge, Scored
from research.walk import Call
from sources.football_data.leagues import season_of


def rps(chances: Sequence[float], result: int) -> float:
    """The ranked probability score of (home, draw, away), where `result` is the place of what happened."""
    return ((chances[0] - (result == 0)) ** 2 + (chances[2] - (result == 2)) ** 2) / 2


def result_of(score: Score) -> int:
    return 0 if score.home > score.away else 1 if score.home == score.away else 2


def _rows(call: Call) -> Iterator[list[object]]:
    forecast, match = call.forecast, call.ended
    assert isinstance(forecast, MatchForecast)
    over = forecast.prospect(Pick(Market.TOTAL, "over", 2.5))
    results = (f"{chance:.5f}" for chance in (forecast.home, forecast.draw, forecast.away))
    yield [match.day, match.competition, match.home, match.away, *results, f"{over.win:.5f}" if over else ""]


def _score(call: Call) -> Iterator[Scored]:
    forecast, score = call.forecast, call.ended.get(Score)
    assert isinstance(forecast, MatchForecast)
    market = consensus(current_books(call.asked), Market.RESULT)
    if score and not score.awarded and market:
        ours, result = (forecast.home, forecast.draw, forecast.away), result_of(score)
        losses = {
            "RPS": (rps(ours, result), rps(market, result)),
            "log loss": (-log(max(ours[result], 1e-6)), -log(market[result])),
        }
        yield Scored(losses, [(chance, place == result) for place, chance in enumerate(ours)])


def _season(day: date) -> str:
    return f"{season_of(day)}/{(season_of(day) + 1) % 100:02}"


JUDGE = Judge(
    columns=["date", "league", "home", "away", "p_home", "p_draw", "p_away", "p_over_2_5"],
    rows=_rows,
    score=_score,
    season=_season,
)
