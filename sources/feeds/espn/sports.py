"""How each sport's matches differ on ESPN's scoreboard."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time, timedelta

from betting.competitions.nba import PLAYOFFS
from betting.prices.markets import MarketCode
from betting.prices.quotes import Feed
from sources.feeds.espn.odds import NBA_MARKETS, SIDES, Markets
from sources.football.football_data.parser import TOO_MANY_GOALS
from sources.formats import plausible
from sources.formats.lenient_json import Node
from sources.formats.spreadsheets import count, number
from sources.nba.games import USUAL_START, final

FULL_TIME = "STATUS_FULL_TIME"
BEYOND_FULL_TIME = "STATUS_FINAL_AET", "STATUS_FINAL_PEN"  # the score includes any extra time
NINETY_MINUTES = 5400  # seconds on ESPN's clock, which stands still in added time
STAGES = {"2": "", "3": PLAYOFFS, "5": PLAYOFFS}  # by season type; 1 is the preseason
FRANCHISES = range(1, 100)  # team ids: All-Star teams' are far higher, and an opponent yet to be decided has -1
Points = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class SportFormat:
    feed: Feed
    markets: Markets
    name_field: str = "displayName"  # of a team
    bookmaker: str = ""  # the only one that is believed, if others can show prices from play
    usual_start: time | None = None  # in New York; without it, a match whose time is not set has no schedule
    has_ended: Callable[[Node], bool]  # from its status
    score: Callable[[Node, str], Points | None]  # on which bets are settled, from the contest and its status's name
    stage: Callable[[Node], str | None] = lambda event: ""  # none for a match that does not count


def _goals(contest: Node, status: str) -> Points | None:
    """Return the score after 90 minutes, which after extra time is counted from the list of goals."""
    teams = contest["competitors"].by("homeAway")
    home, away = (count(teams[side]["score"].cell()) for side in SIDES)
    if home is None or away is None or max(home, away) >= TOO_MANY_GOALS:
        return None
    if status not in BEYOND_FULL_TIME:
        return home, away
    sides = {teams[side]["team"]["id"].cell(): side for side in SIDES}
    in_all, in_time = Counter[str](), Counter[str]()
    for play in contest["details"].items():
        if play["scoringPlay"].flag() and not play["shootout"].flag():
            side, clock = sides.get(play["team"]["id"].cell()), play["clock"]["value"].number()
            if side is None or clock is None:
                return None
            in_all[side] += 1
            in_time[side] += clock <= NINETY_MINUTES
    is_complete = (in_all["home"], in_all["away"]) == (home, away)
    return (in_time["home"], in_time["away"]) if is_complete else None


def _goal_line(cell: str) -> float | None:
    widest = TOO_MANY_GOALS - 0.25
    return plausible.line(number(cell), -widest, widest)


def _goal_total(cell: str) -> float | None:
    return plausible.line(number(cell), 0.25, TOO_MANY_GOALS - 0.25)


def _points(contest: Node, status: str) -> Points | None:
    teams = contest["competitors"].by("homeAway")
    score = final(*(teams[side]["score"].cell() for side in SIDES))
    return (score.home, score.away) if score else None


def _nba_stage(event: Node) -> str | None:
    """Only games of two franchises count, outside the preseason. All-Star games have the regular season's type."""
    contest = event["competitions"].first()
    teams = (team["team"]["id"].cell() for team in contest["competitors"].items())
    if contest["type"]["abbreviation"].cell() == "ALLSTAR" or not all(count(team) in FRANCHISES for team in teams):
        return None
    return STAGES.get(event["season"]["type"].cell())


FORMATS = {
    "football": SportFormat(
        feed=Feed(shelf_life=timedelta(hours=18), is_live=True),
        markets={MarketCode.RESULT: None, MarketCode.HANDICAP: _goal_line, MarketCode.TOTAL: _goal_total},
        bookmaker="DraftKings",
        has_ended=lambda status: status["name"].cell() in (FULL_TIME, *BEYOND_FULL_TIME),
        score=_goals,
    ),
    "nba": SportFormat(
        feed=Feed(shelf_life=timedelta(hours=7), is_live=True),
        markets=NBA_MARKETS,
        name_field="abbreviation",
        usual_start=USUAL_START,
        has_ended=lambda status: status["completed"].flag() is True,
        score=_points,
        stage=_nba_stage,
    ),
}
