"""The xG paper's test: a random forest on the last 270 Premier League matches of 2017/18, scored by RPS."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

import numpy as np

from betting.errors import UserError
from betting.events.events import Event, EventHistory
from betting.events.facts import ExpectedGoals, Prediction
from betting.forecasts.forecasts import Forecast, MatchForecast
from betting.prices.market_view import consensus
from betting.prices.markets import MarketCode
from betting.records.calibration import Band, calibration
from betting.records.record import mean_of
from betting.sport import Model
from models.football.evidence import played
from models.football.scores import result_of
from models.football.xg_forest import FEWEST, FOLDS, WARM_UP, XgForest
from research.charts import calibration_chart
from research.context import ResearchContext
from research.judges.matches import claims, rps
from research.report import show_calibration
from research.tables import NONE, show
from research.walk import Call, events_in, walk
from sources.football.football_data.source import PastSeasons

LEAGUE, PERIOD, MATCHES = "E0", (date(2017, 11, 18), date(2018, 5, 13)), 270
PAPERS, OURS = "Paper's forest", "xg-forest"
CLAIMED = {PAPERS: 0.1962, "FiveThirtyEight": 0.1877, "Market": 0.1844}
BANDS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1)
LEAD_IN = 2 * (WARM_UP + FEWEST)  # matches with xG that must come before the test

Chances = Mapping[int, Sequence[float]]  # home, draw and away, by event


@dataclass
class Watched(XgForest):
    """An `xg-forest` that also keeps what the trees said of each match, before scaling."""

    unscaled: dict[int, Sequence[float]] = field(default_factory=dict)

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        if self.fitted:
            features = np.array([self.features(event) for event in events])
            votes = np.mean([fold.estimator.predict_proba(features) for fold in self.fitted.calibrated_classifiers_], 0)
            self.unscaled |= {event.id: row for event, row in zip(events, votes.tolist(), strict=True)}
        return super().forecast(events, now)


def run(context: ResearchContext, trees: int = 1000) -> None:
    sport = context.sports["football"]
    histories = context.histories(sport)
    if len(events_in(histories, PERIOD, [LEAGUE])) < MATCHES:
        context.fetch(sport, PastSeasons([(LEAGUE, 2016), (LEAGUE, 2017)]))  # their xG is no longer served
        histories = context.histories(sport)
    league, period = _test_set(histories)

    def calls(name: str, model: Model, taught: Sequence[EventHistory]) -> list[Call]:
        only = replace(sport, models={name: lambda: model})
        return walk(only, taught, period, name, competitions=[league], track=context.track(name)).calls

    forests = {PAPERS: Watched(trees=FOLDS * trees, leaf=0), OURS: Watched(trees=trees)}
    own_league = [history for history in histories if history.competition == league]
    tested, ours = calls(PAPERS, forests[PAPERS], own_league), calls(OURS, forests[OURS], histories)
    results = {call.ended.id: result_of(score) for call in tested if (score := call.ended.score)}
    forecasters = {
        PAPERS: _chances(tested),
        f"{PAPERS}, unscaled": forests[PAPERS].unscaled,
        OURS: _chances(ours),
        f"{OURS}, unscaled": forests[OURS].unscaled,
        "form": _chances(calls("form", sport.model("form"), histories)),
        "FiveThirtyEight": {c.ended.id: (p.home, p.draw, p.away) for c in tested if (p := c.ended.get(Prediction))},
        "Market": {c.ended.id: m for c in tested if (m := consensus(c.asked.books, MarketCode.RESULT))},
    }
    if (league, period) != (LEAGUE, PERIOD):
        context.console.print("No xG is held for the paper's matches, so its figures do not compare with these.")
    title = f"RPS on {len(results)} matches of {league}, {period[0]} to {period[1]} (lower is better; ± is 95%)"
    rows = (_row(name, chances, results) for name, chances in forecasters.items())
    show(context.console, title, ["Forecaster", "Paper", "Ours", "Matches"], rows)
    context.console.print(f"{PAPERS}: this league alone, and {trees:,} fully grown trees for each of four folds.")
    context.console.print(f"{OURS}: every league with xG, and {trees:,} shallower trees in all.")
    steps = {"Before scaling": ", unscaled", "After scaling": ""}
    panels = {name: {step: _bands(forecasters[name + end], results) for step, end in steps.items()} for name in forests}
    for name, panel in panels.items():
        show_calibration(context.console, f"Calibration: {name}", panel)
    picture = context.pictures / "xg-forest-calibration.png"
    picture.write_bytes(calibration_chart(panels))
    context.console.print(f"\nChart: {picture}", soft_wrap=True)


def _test_set(histories: Sequence[EventHistory]) -> tuple[str, tuple[date, date]]:
    """Return the league and period to test on: the paper's, or else the last matches of the league with the most xG."""
    with_xg: dict[str, list[date]] = defaultdict(list)
    for match in played(events_in(histories, (date.min, date.max))):
        if match.get(ExpectedGoals):
            with_xg[match.competition].append(match.day)
    before, during = (sum(a <= day <= b for day in with_xg[LEAGUE]) for a, b in ((date.min, PERIOD[0]), PERIOD))
    if before >= LEAD_IN and during > 0.9 * MATCHES:
        return LEAGUE, PERIOD
    league = max(sorted(with_xg), key=lambda code: len(with_xg[code]))
    days = sorted(with_xg[league])[LEAD_IN:][-MATCHES:]
    if len(days) < WARM_UP:
        raise UserError(
            f"The study needs {LEAD_IN + WARM_UP} matches with xG in one league, and {len(with_xg[league])} are held. "
            "Get them with `tipster import fivethirtyeight PATH` or `tipster import understat PATH`."
        )
    return league, (days[0], days[-1])


def _chances(calls: Sequence[Call]) -> Chances:
    return {c.ended.id: (f.home, f.draw, f.away) for c in calls if isinstance(f := c.forecast, MatchForecast)}


def _row(name: str, chances: Chances, results: Mapping[int, int]) -> list[str]:
    scores = [rps(chances[event], result) for event, result in results.items() if event in chances]
    ours = f"{mean_of(scores):.4f}" if scores[1:] else NONE
    return [name, f"{CLAIMED[name]:.4f}" if name in CLAIMED else NONE, ours, str(len(scores))]


def _bands(chances: Chances, results: Mapping[int, int]) -> dict[str, Band]:
    made = (claims(chances[event], result) for event, result in results.items() if event in chances)
    return calibration((claim for match in made for claim in match), BANDS)
