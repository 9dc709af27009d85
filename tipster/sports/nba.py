from functools import partial

from betting.lines import settling
from betting.sport import Sport
from betting.sports.nba import NBA, SCATTER
from betting.strategies.game_day import MARKETS, NOTICE, GameDayDaily, GameDayValue, on_game_day
from sources import aliases
from tipster.settings import Settings
from tipster.sports import made, named

WINNERS = "coalescence", "random-forest", "knn"  # of the paper
LEARNERS = *WINNERS, "bagging", "random-projections", "multiboost", "adaboost-r", "adaboost-rt"


def sport(settings: Settings) -> Sport:
    espn = made("sources.espn.source:Espn", settings.contact, settings.espn_host)
    archive = made("sources.nba.sbr:Archive")
    return Sport(
        name="nba",
        title="NBA",
        sources=lambda: [espn(), archive()],
        importers=named("sources.nba.box:IMPORTER", "sources.nba.lines:IMPORTER"),
        simulated=made("sources.simulated.nba:NbaSite"),
        models={
            "blend": made("models.nba.form:blend"),
            "form": made("models.nba.form:Form"),
            **{name: made("models.nba.paper:PaperModel", name) for name in LEARNERS},
        },
        strategies=[
            GameDayDaily(markets=MARKETS, lead=NOTICE),
            GameDayValue(markets=MARKETS, lead=NOTICE),
            *map(on_game_day, WINNERS),
        ],
        backing=on_game_day,
        minimum_history=100,
        rhythm="on the day of the games, from October to June, at about 17:00 UK time",
        competitions={NBA: "NBA"},
        aliases=partial(aliases.shipped, "nba"),
        settle=settling(SCATTER),
    )
