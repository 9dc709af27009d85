from datetime import time
from functools import partial

from betting.competitions.nba import NBA, SCATTER
from betting.competitions.rules import EASTERN
from betting.prices.markets import MarketCode
from betting.sport import Model, Sport
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Daily, Value, backing
from models.lines import LineBlend
from models.nba.form import Form
from sources.feeds.espn.nba import NbaHistory
from sources.feeds.espn.source import Espn
from sources.feeds.odds_api import history
from sources.nba import box, lines, sbr
from tipster.settings import Settings

MARKETS = MarketCode.HANDICAP, MarketCode.TOTAL  # the best-priced moneyline would nearly always be a heavy favourite's
VALUE_MARKETS = *MARKETS, MarketCode.WINNER
NOON = PickTime(time(12), EASTERN, always=True)  # an earlier line is thin, and knows nothing of who will play
WINNERS = "coalescence", "random-forest", "knn"  # of the paper
LEARNERS = *WINNERS, "bagging", "random-projections", "multiboost", "adaboost-r", "adaboost-rt"


def sport(settings: Settings) -> Sport:
    backed = partial(backing, markets=MARKETS, pick_time=NOON)
    site = settings.contact, settings.espn_host
    return Sport(
        name="nba",
        title="NBA",
        sources=lambda: [NbaHistory(*site), sbr.Archive()],
        feeds=lambda: [Espn([NBA], *site, name="espn/scoreboard", further=NbaHistory(*site).summary)],
        importers=lambda: [box.IMPORTER, lines.IMPORTER, history.IMPORTER],
        models={"form": Form, **{name: partial(_learner, name) for name in LEARNERS}},
        blend=LineBlend(SCATTER, margin_weight=0.1, total_weight=0.1),
        strategies=[
            Daily(markets=VALUE_MARKETS, pick_time=NOON, value_only=(MarketCode.WINNER,)),
            Value(markets=VALUE_MARKETS, pick_time=NOON),
            *map(backed, WINNERS),
        ],
        backing=backed,
        minimum_history=100,
    )


def _learner(name: str) -> Model:
    from models.nba.paper import PaperModel

    return PaperModel(name)
