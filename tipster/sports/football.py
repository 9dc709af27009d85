from dataclasses import replace
from functools import partial

import betting.sports.predictions  # noqa: F401 - registers its kind of fact
from betting.markets import MarketCode
from betting.sport import Sport
from betting.sports import goal_lines
from betting.strategies import Strategy
from betting.strategies.fixed_odds import Daily, Value, backing
from betting.strategies.slip import OracleSlip
from sources import aliases
from sources.football_data.leagues import EXTRA, MAIN
from tipster.settings import Settings
from tipster.sports import made, named

# Chosen by their CLV from 2019/20 to 2025/26, and so in-sample. Totals lost to the close at every edge.
VALUE_MARKETS, VALUE_FROM = (MarketCode.RESULT, MarketCode.HANDICAP), 0.0175


def sport(settings: Settings) -> Sport:
    football_data = made("sources.football_data.source:FootballData", settings.leagues)
    return Sport(
        name="football",
        title="Football",
        sources=lambda: [football_data()],
        importers=named(
            "sources.football_data.parser:IMPORTER", "sources.understat:IMPORTER", "sources.fivethirtyeight:IMPORTER"
        ),
        simulated=made("sources.simulated.football:FootballSite"),
        models={
            "blend": made("models.football.blend:Blend"),
            "form": made("models.football.form:Form"),
            "dixon-coles": made("models.football.dixon_coles:DixonColes"),
            "xg-forest": made("models.football.xg_forest:XgForest"),
            "oracle": made("models.football.oracles.model:Oracles"),
        },
        strategies=[
            Daily(markets=VALUE_MARKETS, value_from=VALUE_FROM, value_only=(MarketCode.HANDICAP,), default=True),
            Value(markets=VALUE_MARKETS, value_from=VALUE_FROM),
            OracleSlip(default=True),
            *(_backing(model) for model in ("form", "dixon-coles", "xg-forest")),
        ],
        backing=_backing,
        minimum_history=100,
        rhythm="when prices come out: on Fridays at about 17:00 UK time, and on Tuesdays at about 13:00",
        competitions={league: (MAIN | EXTRA)[league] for league in settings.leagues},
        aliases=partial(aliases.shipped, "football"),
        settle=goal_lines.settle,
    )


def _backing(model: str) -> Strategy:
    return replace(backing(model, (MarketCode.RESULT,)), value_from=VALUE_FROM)
