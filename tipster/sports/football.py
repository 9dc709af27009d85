from datetime import time
from functools import partial

from betting.competitions.rules import LONDON
from betting.sport import Model, Sport
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Daily, Value, backing
from betting.tips.strategies.slip import OracleSlip
from models.football.blend import blend
from models.football.dixon_coles import DixonColes
from models.football.form import Form
from models.football.oracles.model import Oracles
from models.football.season import league_table
from sources.feeds.espn.source import Espn
from sources.feeds.odds_api import history
from sources.football import fivethirtyeight, understat
from sources.football.football_data import parser
from sources.football.football_data.source import Fixtures, FootballData
from tipster.settings import Settings

PICK_TIME = PickTime(time(8, 30), LONDON)  # just before the digest


def sport(settings: Settings) -> Sport:
    is_polled = (
        settings.odds_api_key or settings.kambi or not {"espn-soccer", "polymarket"} <= set(settings.sources_off)
    )
    backed = partial(backing, pick_time=PICK_TIME)
    return Sport(
        name="football",
        title="Football",
        sources=lambda: [FootballData(settings.leagues)],
        feeds=lambda: [Fixtures(settings.leagues), Espn(settings.leagues, settings.contact, settings.espn_host)],
        importers=lambda: [parser.IMPORTER, understat.IMPORTER, fivethirtyeight.IMPORTER, history.IMPORTER],
        models={"form": Form, "dixon-coles": DixonColes, "xg-forest": _xg_forest, "oracle": Oracles},
        blend=blend,
        strategies=[
            Daily(pick_time=PICK_TIME, default=True),
            Value(pick_time=PICK_TIME),
            OracleSlip(pick_time=PICK_TIME, default=True),
            *(backed(model) for model in ("form", "dixon-coles", "xg-forest")),
        ],
        backing=backed,
        minimum_history=100,
        priced_in_editions=not is_polled,
        league_table=league_table,
    )


def _xg_forest() -> Model:
    from models.football.xg_forest import XgForest

    return XgForest()
