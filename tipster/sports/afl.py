from datetime import time

from betting.competitions.rules import MELBOURNE
from betting.prices.markets import MarketCode
from betting.sport import Model, Sport
from betting.tips.strategies.match_days import PickTime
from betting.tips.strategies.singles import Backing, Daily, Value, backing
from models.afl.blend import blend
from models.afl.form import Form
from sources.afl import archives, workbook
from sources.afl.squiggle import Squiggle
from sources.afl.wagering import Wagering
from sources.feeds.odds_api import history
from tipster.settings import Settings

MARKETS = (MarketCode.HANDICAP, MarketCode.WINNER)
PICK_TIME = PickTime(time(9), MELBOURNE)
SHORTEST = 1.5  # odds, for a tip that only makes up the day's number


def sport(settings: Settings) -> Sport:
    return Sport(
        name="afl",
        title="AFL",
        sources=lambda: [Squiggle(settings.contact), workbook.Workbook()],
        feeds=lambda: [Wagering()],
        importers=lambda: [workbook.IMPORTER, archives.AFLTABLES, archives.FOOTYWIRE, history.IMPORTER],
        models={"form": Form, "help": _help},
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
    """Return the strategy that backs a model. HELP knows only who beats the line, so it bets on nothing else."""
    return backing(model, markets=(MarketCode.HANDICAP,) if model == "help" else MARKETS, pick_time=PICK_TIME)


def _help() -> Model:
    from models.afl.help import Help

    return Help()
