"""How each sport's matches differ on ESPN's scoreboard."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time, timedelta
from functools import partial

from betting.competitions.competition import with_id
from betting.competitions.nba import PLAYOFFS
from betting.prices.markets import MarketCode
from betting.prices.quotes import Feed
from sources.feeds.espn.odds import NBA_MARKETS, SIDES, Markets
from sources.feeds.espn.site import OTHER_SPORTS, SOCCER
from sources.football.football_data.parser import TOO_MANY_GOALS
from sources.formats import plausible
from sources.formats.lenient_json import Node
from sources.formats.spreadsheets import count, number
from sources.nba.games import USUAL_START, final

FULL_TIME = "STATUS_FULL_TIME"
BEYOND_FULL_TIME = "STATUS_FINAL_AET", "STATUS_FINAL_PEN"  # the score includes any extra time
NINETY_MINUTES = 5400  # seconds on ESPN's clock, which stands still in added time
STAGES = {"2": "", "3": PLAYOFFS, "5": PLAYOFFS}  # by season type; 1 is the preseason
FRANCHISES = range(1, 100)  # the NBA's team ids; All-Star teams' are far higher
WIDEST_GOAL_LINE = TOO_MANY_GOALS - 0.25
AMERICAN_FEED = Feed(shelf_life=timedelta(hours=7), is_live=True)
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


def _points(contest: Node, status: str) -> Points | None:
    teams = contest["competitors"].by("homeAway")
    score = final(*(teams[side]["score"].cell() for side in SIDES))
    return (score.home, score.away) if score else None


def _final_score(most: int, contest: Node, status: str) -> Points | None:
    """Return the score with overtime, in which ESPN gives the winner of a shoot-out one goal more."""
    teams = contest["competitors"].by("homeAway")
    home, away = (count(teams[side]["score"].cell(), most) for side in SIDES)
    return None if home is None or away is None else (home, away)


def _has_ended(status: Node) -> bool:
    return status["completed"].flag() is True


def _stage(event: Node) -> str | None:
    """Return a game's stage, or None if the game does not count.

    The preseason and All-Star games do not count. Nor does a game whose teams are yet to be decided, with id -1.
    """
    contest = event["competitions"].first()
    if contest["type"]["abbreviation"].cell() == "ALLSTAR" or None in _team_ids(event):
        return None
    return STAGES.get(event["season"]["type"].cell())


def _nba_stage(event: Node) -> str | None:
    """Return an NBA game's stage, or None unless both teams are franchises.

    Not every game of All-Star teams is marked as one.
    """
    return _stage(event) if all(team in FRANCHISES for team in _team_ids(event)) else None


def _team_ids(event: Node) -> list[int | None]:
    return [count(team["team"]["id"].cell()) for team in event["competitions"].first()["competitors"].items()]


def _line(least: float, most: float, cell: str) -> float | None:
    return plausible.line(0.0 if cell.lower() in ("pk", "even") else number(cell), least, most)


def _american(*, most: int, usual_start: time | None) -> SportFormat:
    """Return the format of an American sport. `most` is more than a team can score."""
    spread, total = partial(_line, -most, most), partial(_line, 0.5, most)
    return SportFormat(
        feed=AMERICAN_FEED,
        markets={MarketCode.WINNER: None, MarketCode.HANDICAP: spread, MarketCode.TOTAL: total},
        usual_start=usual_start,
        has_ended=_has_ended,
        score=partial(_final_score, most),
        stage=_stage,
    )


_BY_PATH = {
    "soccer": SportFormat(
        feed=Feed(shelf_life=timedelta(hours=18), is_live=True),
        markets={
            MarketCode.RESULT: None,
            MarketCode.HANDICAP: partial(_line, -WIDEST_GOAL_LINE, WIDEST_GOAL_LINE),
            MarketCode.TOTAL: partial(_line, 0.25, WIDEST_GOAL_LINE),
        },
        bookmaker="DraftKings",
        has_ended=lambda status: status["name"].cell() in (FULL_TIME, *BEYOND_FULL_TIME),
        score=_goals,
    ),
    "basketball": SportFormat(
        feed=AMERICAN_FEED,
        markets=NBA_MARKETS,
        name_field="abbreviation",
        usual_start=USUAL_START,
        has_ended=_has_ended,
        score=_points,
        stage=_nba_stage,
    ),
    "football": _american(most=150, usual_start=time(12)),
    "hockey": _american(most=25, usual_start=time(19)),
    "baseball": _american(most=50, usual_start=None),  # a guess could be the day's other game
}
FORMATS = {  # by our name for the sport
    row.sport: _BY_PATH[path.partition("/")[0]]
    for name in (SOCCER, OTHER_SPORTS)
    for path, row in with_id(name).items()
}
