"""The invented matches of any competition, for the sites that quote several sports."""

from datetime import datetime

from betting.competitions.competition import COMPETITIONS, Competition
from sources.simulated import football, market_only, nba
from sources.simulated.priced import LinedGame, PricedMatch

SPORTS = "football", "nba", *(row.sport for row in COMPETITIONS.values() if market_only.has(row))


def between(competition: Competition, first: datetime, last: datetime) -> list[PricedMatch]:
    found: list[PricedMatch] = []
    if market_only.has(competition):
        found += market_only.between(competition.code, first.date(), last.date())
    else:
        for year in range(competition.rules.season_of(first.date()), competition.rules.season_of(last.date()) + 1):
            found += nba.season(year) if competition.sport == "nba" else football.matches_of(competition.code, year)
    return [match for match in found if first <= match.start <= last]


def names(match: PricedMatch, club: str) -> list[str]:
    """Spell the teams in a site's own way. `club` is its pattern for a football team."""
    if isinstance(match, nba.Game):
        return [nba.NICKNAMES.get(team, team) for team in match.teams]
    return [team if isinstance(match, LinedGame) else club.format(team) for team in match.teams]
