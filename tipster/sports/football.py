from collections.abc import Sequence
from datetime import datetime, time
from functools import partial
from typing import Any

import betting.forecasts.football
import betting.forecasts.predictions  # noqa: F401 - these register their kinds of forecast and fact
from betting.competitions.league_tables import LeagueTable
from betting.competitions.rules import LONDON
from betting.events.events import Event
from betting.prices.markets import MarketCode
from betting.sport import Model, Sport
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Daily, Value, backing
from betting.tips.strategies.slip import OracleSlip
from models.football.blend import blend
from sources.feeds.espn.source import Espn
from sources.feeds.odds_api import history
from sources.football import fivethirtyeight, understat
from sources.football.football_data import parser
from sources.football.football_data.source import Fixtures, FootballData
from tipster.settings import Settings

# Chosen by their CLV from 2019/20 to 2025/26, and so in-sample. Totals lost to the close at every edge.
VALUE_MARKETS, VALUE_FROM = (MarketCode.RESULT, MarketCode.HANDICAP), 0.0175
PICK_TIME = PickTime(time(8, 30), LONDON)  # just before the digest


def sport(settings: Settings) -> Sport:
    is_polled = (
        settings.odds_api_key or settings.kambi or not {"espn-soccer", "polymarket"} <= set(settings.sources_off)
    )
    backed = partial(backing, value_from=VALUE_FROM, pick_time=PICK_TIME)
    return Sport(
        name="football",
        title="Football",
        sources=lambda: [FootballData(settings.leagues)],
        feeds=lambda: [Fixtures(settings.leagues), Espn(settings.leagues, settings.contact, settings.espn_host)],
        importers=lambda: [parser.IMPORTER, understat.IMPORTER, fivethirtyeight.IMPORTER, history.IMPORTER],
        models={"form": _form, "dixon-coles": _dixon_coles, "xg-forest": _xg_forest, "oracle": _oracles},
        blend=blend,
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
            *(backed(model) for model in ("form", "dixon-coles", "xg-forest")),
        ],
        backing=backed,
        minimum_history=100,
        priced_in_editions=not is_polled,
        league_table=_league_table,
    )


def _form() -> Model:
    from models.football.form import Form

    return Form()


def _dixon_coles() -> Model:
    from models.football.dixon_coles import DixonColes

    return DixonColes()


def _xg_forest() -> Model:
    from models.football.xg_forest import XgForest

    return XgForest()


def _oracles() -> Model:
    from models.football.oracles.model import Oracles

    return Oracles()


def _league_table(form: Any, events: Sequence[Event], now: datetime) -> LeagueTable | None:
    from models.football.season import league_table

    return league_table(form, events, now)
