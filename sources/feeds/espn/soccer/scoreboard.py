"""What a scoreboard says: a league's match days, and one day's matches."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from betting.errors import Unreadable
from betting.events.facts import Score
from betting.events.reports import ParsedBatch
from betting.prices.markets import MarketCode
from betting.prices.quotes import MarketOdds
from sources.feeds.espn.odds import SIDES, Markets, site_books
from sources.feeds.espn.site import CALLED_OFF
from sources.feeds.espn.soccer.leagues import SLUGS, espn_day
from sources.football.football_data.leagues import LONDON
from sources.football.football_data.parser import TOO_MANY_GOALS
from sources.formats import plausible
from sources.formats.lenient_json import Node
from sources.formats.spreadsheets import count, number

BOOKMAKER = "DraftKings"  # others that ESPN names can show prices from play
FULL_TIME = "STATUS_FULL_TIME"
BEYOND_FULL_TIME = "STATUS_FINAL_AET", "STATUS_FINAL_PEN"  # the score includes any extra time
NINETY_MINUTES = 5400  # seconds on ESPN's clock, which stands still in added time
LONGEST_NAME = 80


@dataclass(frozen=True, slots=True)
class Match:
    home: str
    away: str
    start: datetime
    timed: bool  # or else its start is a placeholder
    waiting: bool  # it has not begun
    called_off: bool
    score: Score | None  # after 90 minutes, once it has ended
    books: tuple[MarketOdds, ...]  # while it is waiting

    @property
    def day(self) -> date:
        return self.start.astimezone(LONDON).date()


class Scoreboard:
    """One answer. Raises Unreadable unless it is this league's."""

    def __init__(self, league: str, body: bytes) -> None:
        page = Node.parse(body)
        self._league, self._events = page["leagues"].first(), page["events"]
        if not self._events.is_list or self._league["slug"].cell() != SLUGS[league]:
            raise Unreadable(f"it is not the scoreboard of {SLUGS[league]}")

    def __len__(self) -> int:
        return len(self._events.items())

    def match_days(self) -> set[date] | None:
        """None where the calendar is no list of days with matches: it can list stages, or the days without any."""
        calendar = self._league["calendar"]
        if not calendar.is_list or self._league["calendarIsWhitelist"].flag() is False:
            return None
        instants = [entry.instant() for entry in calendar.items()]
        return {instant.date() for instant in instants if instant} if all(instants) else None

    def matches(self, day: date, reading: ParsedBatch) -> list[Match]:
        found = []
        for event in self._events.items():
            match = _match(event, reading)
            if match is None:
                reading.skip("matches with no date or teams", f"event {event['id'].cell()[:20]}")
            elif abs(espn_day(match.start) - day).days > 1:
                reading.skip("matches of another day", f"{match.home} v {match.away}")
            else:
                found.append(match)
        if len(self) and not found:
            raise Unreadable(f"no match of {day} could be read: {reading.remarks()[0]}")
        return found


def _match(event: Node, reading: ParsedBatch) -> Match | None:
    contest, status = event["competitions"].first(), event["status"]["type"]
    teams, start = contest["competitors"].by("homeAway"), event["date"].instant()
    home, away = (teams[side]["team"]["displayName"].text()[:LONGEST_NAME] for side in SIDES)
    if not (home and away and home != away and start):
        return None
    name, where = status["name"].cell(), f"{home} v {away}"
    waiting = status["state"].cell() == "pre" and name not in CALLED_OFF
    books = site_books(contest["odds"], reading, where, MARKETS) if waiting else ()
    score = None
    if name in (FULL_TIME, *BEYOND_FULL_TIME):  # a postponed match's state is "post" too, with a score of 0-0
        score = _score(contest, extra_time=name != FULL_TIME)
        if score is None:
            reading.skip("results with no 90-minute score", where)
    timed = contest["timeValid"].flag() is not False
    own = tuple(book for book in books if book.bookmaker == BOOKMAKER)
    return Match(home, away, start, timed, waiting, name in CALLED_OFF, score, own)


def _score(contest: Node, extra_time: bool) -> Score | None:
    teams = contest["competitors"].by("homeAway")
    home, away = (count(teams[side]["score"].cell()) for side in SIDES)
    if home is None or away is None or max(home, away) >= TOO_MANY_GOALS:
        return None
    if not extra_time:
        return Score(home, away, provisional=True)
    sides = {teams[side]["team"]["id"].cell(): side for side in SIDES}
    in_all, in_time = Counter[str](), Counter[str]()
    for play in contest["details"].items():
        if play["scoringPlay"].flag() and not play["shootout"].flag():
            side, clock = sides.get(play["team"]["id"].cell()), play["clock"]["value"].number()
            if side is None or clock is None:
                return None
            in_all[side] += 1
            in_time[side] += clock <= NINETY_MINUTES
    if (in_all["home"], in_all["away"]) != (home, away):  # the list of goals is incomplete
        return None
    return Score(in_time["home"], in_time["away"], provisional=True)


def _goal_line(cell: str) -> float | None:
    widest = TOO_MANY_GOALS - 0.25
    return plausible.line(number(cell), -widest, widest)


def _total(cell: str) -> float | None:
    line = _goal_line(cell)
    return line if line and line > 0 else None


MARKETS: Markets = {MarketCode.RESULT: None, MarketCode.HANDICAP: _goal_line, MarketCode.TOTAL: _total}
