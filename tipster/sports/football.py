from functools import partial

from betting.markets import Market
from betting.sport import Sport
from betting.strategies.fixed_odds import Daily, Value, backing
from sources import aliases
from sources.football_data.leagues import EXTRA, MAIN
from tipster.settings import Settings
from tipster.sports import made, named, oracles

MARKETS = (Market.RESULT,)


def sport(settings: Settings) -> Sport:
    football_data = made("sources.football_data.source:FootballData", settings.leagues)
    football = Sport(
        name="football",
        title="Football",
        sources=lambda: [football_data()],
        importers=named("sources.football_data.parser:IMPORTER"),
        simulated=made("sources.simulated.football:FootballSite"),
        models={
            "blend": made("models.football.blend:Blend"),
            "form": made("models.football.form:Form"),
        },
        strategies=[
            Daily(markets=MARKETS, default=True),
            Value(markets=MARKETS),
            backing("form", MARKETS),
        ],
        backing=partial(backing, markets=MARKETS),
        minimum_history=100,
        rhythm="when prices come out: on Fridays at about 17:00 UK time, and on Tuesdays at about 13:00",
        competitions={league: (MAIN | EXTRA)[league] for league in settings.leagues},
        aliases=partial(aliases.shipped, "football"),
    )
    return oracles.added_to(football)
