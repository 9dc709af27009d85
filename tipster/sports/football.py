from datetime import time
from functools import partial

import betting.forecasts.football
import betting.forecasts.predictions  # noqa: F401 - these register their kinds of forecast and fact
from betting.prices import goal_lines
from betting.prices.markets import MarketCode
from betting.sport import MatchFormat, Sport
from betting.tips.strategies import Strategy
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Daily, Value, backing
from betting.tips.strategies.slip import OracleSlip
from sources import aliases
from sources.football.football_data.leagues import EXTRA, LONDON, MAIN
from tipster.settings import Settings
from tipster.sports import keyless_prices, lazy_function, lazy_instance, lazy_instances, lazy_values

# Chosen by their CLV from 2019/20 to 2025/26, and so in-sample. Totals lost to the close at every edge.
VALUE_MARKETS, VALUE_FROM = (MarketCode.RESULT, MarketCode.HANDICAP), 0.0175
PICK_TIME = PickTime(time(8, 30), LONDON)  # just before the digest


def sport(settings: Settings) -> Sport:
    football_data = lazy_instance("sources.football.football_data.source:FootballData", settings.leagues)
    fixtures = lazy_instance("sources.football.football_data.source:Fixtures", settings.leagues)
    espn = lazy_instance(
        "sources.feeds.espn.soccer.source:EspnSoccer", settings.leagues, settings.contact, settings.espn_host
    )
    is_polled = (
        settings.odds_api_key or settings.kambi or not {"espn-soccer", "polymarket"} <= set(settings.sources_off)
    )
    return Sport(
        name="football",
        title="Football",
        sources=lambda: [football_data()],
        feeds=lambda: [fixtures(), espn(), *keyless_prices("football", settings.leagues, settings)],
        importers=lazy_values(
            "sources.football.football_data.parser:IMPORTER",
            "sources.football.understat:IMPORTER",
            "sources.football.fivethirtyeight:IMPORTER",
            "sources.feeds.odds_api.history:IMPORTER",
        ),
        simulated=lazy_instances(
            "sources.simulated.football:FootballSite",
            "sources.simulated.espn_soccer:EspnSoccerSite",
            "sources.simulated.polymarket:FootballSite",
            "sources.simulated.kambi:FootballSite",
        ),
        models={
            "form": lazy_instance("models.football.form:Form"),
            "dixon-coles": lazy_instance("models.football.dixon_coles:DixonColes"),
            "xg-forest": lazy_instance("models.football.xg_forest:XgForest"),
            "oracle": lazy_instance("models.football.oracles.model:Oracles"),
        },
        blend=lazy_function("models.football.blend:blend"),
        strategies=[
            Daily(
                markets=VALUE_MARKETS,
                value_from=VALUE_FROM,
                pick_time=PICK_TIME,
                value_only=(MarketCode.HANDICAP,),
                default=True,
            ),
            Value(markets=VALUE_MARKETS, value_from=VALUE_FROM, pick_time=PICK_TIME),
            OracleSlip(pick_time=PICK_TIME, default=True),
            *(_backing(model) for model in ("form", "dixon-coles", "xg-forest")),
        ],
        backing=_backing,
        minimum_history=100,
        priced_in_editions=not is_polled,
        competitions={league: (MAIN | EXTRA)[league] for league in settings.leagues},
        aliases=partial(aliases.shipped, "football"),
        settle=goal_lines.settle,
        match_format=MatchFormat(MarketCode.RESULT, score_decimals=1),
        league_table=lazy_function("models.football.season:league_table"),
    )


def _backing(model: str) -> Strategy:
    return backing(model, value_from=VALUE_FROM, pick_time=PICK_TIME)
