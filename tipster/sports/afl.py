from datetime import time
from functools import partial

from betting.competitions.rules import MELBOURNE
from betting.prices.markets import MarketCode
from betting.sources import Importer, Source
from betting.sport import Model, Sport
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Backing, Daily, Value, backing
from models.afl.blend import blend
from tipster.settings import Settings

MARKETS = (MarketCode.HANDICAP, MarketCode.WINNER)
PICK_TIME = PickTime(time(9), MELBOURNE)
SHORTEST = 1.5  # odds, for a tip that only makes up the day's number


def sport(settings: Settings) -> Sport:
    return Sport(
        name="afl",
        title="AFL",
        sources=partial(_sources, settings),
        feeds=_feeds,
        importers=_importers,
        models={"form": _form, "help": _help},
        blend=blend,
        price_models=("help",),
        strategies=[
            Daily(markets=MARKETS, pick_time=PICK_TIME, shortest=SHORTEST),
            Value(markets=MARKETS, pick_time=PICK_TIME),
            _backing("help"),
        ],
        backing=_backing,
        minimum_history=200,
    )


def _backing(model: str) -> Backing:
    """HELP knows only who beats the line."""
    return backing(model, markets=(MarketCode.HANDICAP,) if model == "help" else MARKETS, pick_time=PICK_TIME)


def _sources(settings: Settings) -> list[Source]:
    from sources.afl.squiggle import Squiggle
    from sources.afl.workbook import Workbook

    return [Squiggle(settings.contact), Workbook()]


def _feeds() -> list[Source]:
    from sources.afl.wagering import Wagering

    return [Wagering()]


def _importers() -> list[Importer]:
    from sources.afl import archives, workbook
    from sources.feeds.odds_api import history

    return [workbook.IMPORTER, archives.AFLTABLES, archives.FOOTYWIRE, history.IMPORTER]


def _form() -> Model:
    from models.afl.form import Form

    return Form()


def _help() -> Model:
    from models.afl.help import Help

    return Help()
