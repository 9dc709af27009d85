"""What the markets believe of the invented basketball games, for the sites that quote them."""

from datetime import datetime

from betting.competitions.nba import SCATTER
from betting.competitions.rules import BASKETBALL
from betting.prices.lines import NORMAL
from sources.simulated.nba import TEAM_NEWS, Game, Line, season

# The other teams go by their codes, as a name is learnt only from a fixture whose other side is known.
NICKNAMES = {"ALD": "Alders", "CPR": "Coppers", "FOX": "Foxes"}


def games_between(seed: int, first: datetime, last: datetime) -> list[Game]:
    years = range(BASKETBALL.season_of(first.date()), BASKETBALL.season_of(last.date()) + 1)
    return [game for year in years for game in season(seed, year) if first <= game.start <= last]


def names(game: Game) -> list[str]:
    return [NICKNAMES.get(team, team) for team in game.teams]


def believed(game: Game, now: datetime) -> Line:
    return game.closing if now >= game.start - TEAM_NEWS else game.early


def half_point(figure: float) -> float:
    """The nearest line that rules out a push."""
    return figure // 1 + 0.5


def home_covers(line: Line, margin: float) -> float:
    return NORMAL.cdf((line.margin - margin) / SCATTER.margin)


def goes_over(line: Line, total: float) -> float:
    return NORMAL.cdf((line.total - total) / SCATTER.total)
