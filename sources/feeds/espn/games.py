"""A game as scoreboards and summaries describe it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from betting.competitions.nba import NBA, PLAYOFFS, Box, BoxScore, day_of, in_new_york
from betting.events.facts import Fact, Schedule, Score
from betting.events.reports import EventReport, SourceRank
from betting.prices.quotes import Feed
from sources.feeds.espn.odds import SIDES
from sources.feeds.espn.site import CALLED_OFF
from sources.formats.lenient_json import Node
from sources.formats.spreadsheets import count
from sources.nba.games import USUAL_START, final

ORIGIN = "espn"
TRUST = 1  # above the box-score files, which have no starting times
TERMS = Feed(shelf_life=timedelta(hours=7), polled=True)  # a day without games is read every six hours
STAGES = {"2": "", "3": PLAYOFFS, "5": PLAYOFFS}  # by season type; 1 is the preseason
FRANCHISES = range(1, 100)  # team ids: All-Star teams' are far higher, and an opponent yet to be decided has -1
STATISTICS = (  # in `Box`'s order
    "fieldGoalsMade-fieldGoalsAttempted",
    "threePointFieldGoalsMade-threePointFieldGoalsAttempted",
    "freeThrowsMade-freeThrowsAttempted",
    *("totalRebounds", "offensiveRebounds", "assists", "steals", "blocks", "turnovers"),
)


@dataclass(frozen=True, slots=True)
class Game:
    id: str
    home: str
    away: str
    schedule: Schedule
    waiting: bool  # it has not begun
    completed: bool
    score: Score | None

    def report(self, facts: Sequence[tuple[Fact, datetime]]) -> EventReport:
        names = NBA, self.home, self.away, self.schedule.day
        return EventReport(ORIGIN, SourceRank.RECORD, *names, list(facts), self.id, trust=TRUST, feed=TERMS)


def counts(event: Node) -> bool:
    """It is a regular-season or playoff game of two franchises. All-Star games have the regular season's type."""
    contest = event["competitions"].first()
    teams = (team["team"]["id"].cell() for team in contest["competitors"].items())
    exhibition = event["season"]["type"].cell() in ("1", "4") or contest["type"]["abbreviation"].cell() == "ALLSTAR"
    return not exhibition and all(count(team) in FRANCHISES for team in teams)


def game_of(event: Node) -> Game | None:
    contest = event["competitions"].first()
    teams, status = contest["competitors"].by("homeAway"), event["status"]["type"]
    home, away = (teams[side]["team"]["abbreviation"].cell() for side in SIDES)
    start, stage = event["date"].instant(), STAGES.get(event["season"]["type"].cell())
    if not (event["id"].cell().isdecimal() and home and away and home != away and start) or stage is None:
        return None
    if contest["timeValid"].flag() is False:  # a time that is yet to be set is written as midnight
        start = in_new_york(day_of(start), USUAL_START)
    venue, neutral = contest["venue"]["fullName"].cell(), contest["neutralSite"].flag() is True
    completed = status["completed"].flag() is True  # a postponed game's state is "post" too, with scores of "0"
    return Game(
        event["id"].cell(),
        home,
        away,
        Schedule(day_of(start), start, venue, stage, neutral, called_off=status["name"].cell() in CALLED_OFF),
        waiting=status["state"].cell() == "pre",
        completed=completed,
        score=final(*(teams[side]["score"].cell() for side in SIDES)) if completed else None,
    )


def box_score(summary: Node) -> BoxScore | None:
    """None unless it adds up to the summary's own score."""
    teams = summary["boxscore"]["teams"].by("homeAway")
    scores = summary["header"]["competitions"].first()["competitors"].by("homeAway")
    boxes = []
    for side in SIDES:
        statistics = teams[side]["statistics"].by("name")
        cells = [cell for name in STATISTICS for cell in statistics[name]["displayValue"].cell().split("-")]
        figures = [figure for cell in cells if (figure := count(cell)) is not None]
        box = Box(*figures) if len(figures) == len(cells) == len(Box.__struct_fields__) else None
        if box is None or not box.is_possible or box.points != count(scores[side]["score"].cell()):
            return None
        boxes.append(box)
    return BoxScore(*boxes)
