from datetime import time
from functools import partial

from betting.competitions.nba import EASTERN, NBA, SCATTER
from betting.prices.lines import settling
from betting.prices.markets import MarketCode
from betting.sport import MatchFormat, Sport
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Daily, Value, backing
from sources import aliases
from tipster.settings import Settings
from tipster.sports import keyless_prices, lazy_function, lazy_instance, lazy_instances, lazy_values

MARKETS = MarketCode.HANDICAP, MarketCode.TOTAL  # the best-priced moneyline would nearly always be a heavy favourite's
NOON = PickTime(time(12), EASTERN, always=True)  # an earlier line is thin, and knows nothing of who will play
WINNERS = "coalescence", "random-forest", "knn"  # of the paper
LEARNERS = *WINNERS, "bagging", "random-projections", "multiboost", "adaboost-r", "adaboost-rt"


def sport(settings: Settings) -> Sport:
    espn = lazy_instance("sources.feeds.espn.source:Espn", settings.contact, settings.espn_host)
    archive = lazy_instance("sources.nba.sbr:Archive")
    scoreboard = lazy_instance("sources.feeds.espn.source:Scoreboard", settings.contact, settings.espn_host)
    backed = partial(backing, markets=MARKETS, pick_time=NOON)
    return Sport(
        name="nba",
        title="NBA",
        sources=lambda: [espn(), archive()],
        feeds=lambda: [scoreboard(), *keyless_prices("nba", [NBA], settings)],
        importers=lazy_values(
            "sources.nba.box:IMPORTER", "sources.nba.lines:IMPORTER", "sources.feeds.odds_api.history:IMPORTER"
        ),
        simulated=lazy_instances(
            "sources.simulated.nba:NbaSite", "sources.simulated.polymarket:NbaSite", "sources.simulated.kambi:NbaSite"
        ),
        models={
            "form": lazy_instance("models.nba.form:Form"),
            **{name: lazy_instance("models.nba.paper:PaperModel", name) for name in LEARNERS},
        },
        blend=lazy_function("models.nba.blend:blend"),
        strategies=[
            Daily(markets=MARKETS, pick_time=NOON),
            Value(markets=MARKETS, pick_time=NOON),
            *map(backed, WINNERS),
        ],
        backing=backed,
        minimum_history=100,
        competitions={NBA: "NBA"},
        aliases=partial(aliases.shipped, "nba"),
        settle=settling(SCATTER),
        match_format=MatchFormat(MarketCode.WINNER, score_decimals=0),
    )
