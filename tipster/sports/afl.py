from datetime import time
from functools import partial

from betting.competitions.afl import AFL, MELBOURNE, SCATTER
from betting.prices.lines import settling
from betting.prices.markets import MarketCode
from betting.sport import MatchFormat, Sport
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Backing, Daily, Value, backing
from sources import aliases
from tipster.settings import Settings
from tipster.sports import lazy_function, lazy_instance, lazy_instances, lazy_values

MARKETS = (MarketCode.HANDICAP, MarketCode.WINNER)
PICK_TIME = PickTime(time(9), MELBOURNE)
SHORTEST = 1.5  # odds, for a tip that only makes up the day's number


def sport(settings: Settings) -> Sport:
    squiggle, workbook = (
        lazy_instance("sources.afl.squiggle:Squiggle", settings.contact),
        lazy_instance("sources.afl.workbook:Workbook"),
    )
    return Sport(
        name="afl",
        title="AFL",
        sources=lambda: [squiggle(), workbook()],
        feeds=lambda: [lazy_instance("sources.afl.wagering:Wagering")()],
        importers=lazy_values(
            "sources.afl.workbook:IMPORTER",
            "sources.afl.archives:AFLTABLES",
            "sources.afl.archives:FOOTYWIRE",
            "sources.feeds.odds_api.history:IMPORTER",
        ),
        simulated=lazy_instances("sources.simulated.afl:AflSite"),
        models={
            "form": lazy_instance("models.afl.form:Form"),
            "help": lazy_instance("models.afl.help:Help"),
        },
        blend=lazy_function("models.afl.blend:blend"),
        price_models=("help",),
        strategies=[
            Daily(markets=MARKETS, pick_time=PICK_TIME, shortest=SHORTEST),
            Value(markets=MARKETS, pick_time=PICK_TIME),
            _backing("help"),
        ],
        backing=_backing,
        minimum_history=200,
        competitions={AFL: "AFL"},
        aliases=partial(aliases.shipped, "afl"),
        settle=settling(SCATTER),
        match_format=MatchFormat(MarketCode.WINNER, score_decimals=0),
    )


def _backing(model: str) -> Backing:
    """HELP knows only who beats the line."""
    return backing(model, markets=(MarketCode.HANDICAP,) if model == "help" else MARKETS, pick_time=PICK_TIME)
