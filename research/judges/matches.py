"""Forecasts of matches in any sport, beside the margin-free prices and the lines of the same instant."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import log, nan

from betting.competitions.rules import MatchRules
from betting.events.facts import Score
from betting.forecasts.forecasts import MatchForecast
from betting.prices.lines import Scatter, implied_margin, implied_total
from betting.prices.market_view import Books, consensus
from betting.prices.markets import MarketCode, Pick
from models.football.scores import result_of
from research.judges import Judge, Scored
from research.walk import Call

OVER = Pick(MarketCode.TOTAL, "over", 2.5)
Losses = dict[str, tuple[float, float]]
XG = "xG of earlier matches, from `tipster import understat` or `tipster import fivethirtyeight`"
AFL_CAVEAT = (
    "bets at the workbook's opening prices flatter the result. Those prices have no recorded time, and bet365's "
    "have often moved by the time that a real tip goes out, days before the game."
)


def judge(sport: str, rules: MatchRules) -> Judge:
    """Return the judge of a sport of matches.

    A sport of goals is scored on its result, and a sport of points on its margin and total.
    """
    goals = ["date", "league", "home", "away", "p_home", "p_draw", "p_away", "p_over_2_5"]
    return Judge(
        columns=["date", "home", "away", "margin", "total", "p_home"] if rules.scatter else goals,
        rows=partial(_rows, rules=rules),
        score=partial(_score, rules=rules, measure="MAE" if sport == "afl" else "RMSE"),  # as each paper has it
        season=lambda day: rules.season_name(rules.season_of(day)),
        rooted=["margin RMSE", "total RMSE"],
        needs={"xg-forest": XG},
        caveat=AFL_CAVEAT if sport == "afl" else "",
    )


def rps(chances: Sequence[float], result: int) -> float:
    """Return the ranked probability score of (home, draw, away), where `result` is the place of what happened."""
    return ((chances[0] - (result == 0)) ** 2 + (chances[2] - (result == 2)) ** 2) / 2


def claims(chances: Sequence[float], result: int | None) -> list[tuple[float, bool]]:
    return [(chance, place == result) for place, chance in enumerate(chances)]


def _rows(call: Call, rules: MatchRules) -> Iterator[list[object]]:
    forecast, match = call.forecast, call.ended
    assert isinstance(forecast, MatchForecast)
    if rules.scatter:
        means = (f"{figures.mean:.3f}" if figures else "" for figures in (forecast.margins, forecast.totals))
        yield [match.day, match.home, match.away, *means, f"{forecast.home:.5f}"]
    else:
        over = forecast.prospect(OVER)
        results = (f"{chance:.5f}" for chance in (forecast.home, forecast.draw, forecast.away))
        yield [match.day, match.competition, match.home, match.away, *results, f"{over.win:.5f}" if over else ""]


def _score(call: Call, rules: MatchRules, measure: str) -> Iterator[Scored]:
    forecast, score, books = call.forecast, call.ended.score, call.asked.books
    assert isinstance(forecast, MatchForecast)
    if score is None or score.awarded:
        return
    market, margin = consensus(books, rules.main_market), score.home - score.away
    ours: Sequence[float]
    if rules.scatter:
        ours, result = (forecast.home, forecast.away), int(margin < 0) if margin else None
        losses = _line_errors(forecast, books, score, rules.scatter, measure)
    else:
        ours, result = (forecast.home, forecast.draw, forecast.away), result_of(score)
        losses = {"RPS": (rps(ours, result), rps(market, result) if market else nan)}
    if result is not None:
        losses["log loss"] = _surprise(ours[result] / sum(ours)), _surprise(market[result]) if market else nan
    if (totals := consensus(books, OVER.market, OVER.line)) and (over := forecast.prospect(OVER)):
        under = score.home + score.away < 2.5
        losses["log loss, over 2.5"] = _surprise(1 - over.win if under else over.win), _surprise(totals[under])
    yield Scored(losses, claims(ours, result), claims(market or (), result))


def _line_errors(forecast: MatchForecast, books: Books, score: Score, scatter: Scatter, measure: str) -> Losses:
    losses, power = {}, 2 if measure == "RMSE" else 1
    for name, ours, theirs, figure in (
        ("margin", forecast.margins, implied_margin(books, scatter), score.home - score.away),
        ("total", forecast.totals, implied_total(books, scatter), score.home + score.away),
    ):
        if ours:
            missed = nan if theirs is None else abs(figure - theirs)
            losses[f"{name} {measure}"] = abs(figure - ours.mean) ** power, missed**power
    return losses


def _surprise(chance: float) -> float:
    return -log(max(chance, 1e-6))
