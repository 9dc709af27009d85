from functools import partial

from betting.lines import settling
from betting.markets import MarketCode
from betting.sport import Sport
from betting.sports.afl import AFL, SCATTER
from betting.strategies.fixed_odds import Backing, Value, backing
from betting.strategies.min_odds import DailyWithMinOdds
from sources import aliases
from tipster.settings import Settings
from tipster.sports import made, named

MARKETS = (MarketCode.HANDICAP, MarketCode.WINNER)
SOURCES = "sources.afl.squiggle:Squiggle", "sources.afl.wagering:Wagering", "sources.afl.workbook:Workbook"


def sport(settings: Settings) -> Sport:
    return Sport(
        name="afl",
        title="AFL",
        sources=lambda: [made(source)() for source in SOURCES],
        importers=named(
            "sources.afl.workbook:IMPORTER", "sources.afl.archives:AFLTABLES", "sources.afl.archives:FOOTYWIRE"
        ),
        simulated=made("sources.simulated.afl:AflSite"),
        models={
            "blend": made("models.afl.blend:Blend"),
            "form": made("models.afl.form:Form"),
            "help": made("models.afl.help:Help"),
        },
        strategies=[DailyWithMinOdds(markets=MARKETS), Value(markets=MARKETS), _backing("help")],
        backing=_backing,
        minimum_history=200,
        rhythm="from March to September, up to four days before each game that has a line",
        competitions={AFL: "AFL"},
        aliases=partial(aliases.shipped, "afl"),
        settle=settling(SCATTER),
    )


def _backing(model: str) -> Backing:
    """HELP knows only who beats the line."""
    return backing(model, (MarketCode.HANDICAP,) if model == "help" else MARKETS)
