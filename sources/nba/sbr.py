"""The Sportsbook Reviews archive: a table a season, as a web page or a workbook, with two rows a game."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import PurePath

from betting.competitions.nba import NBA, Opening
from betting.competitions.rules import BASKETBALL
from betting.errors import Unreadable
from betting.events.facts import Fact
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.sources import ParseResult, PlanContext, Request, Response, never
from sources.formats.cells import Row
from sources.formats.plausible import are_teams, tidied
from sources.formats.spreadsheets import Table, count, table_of
from sources.formats.web_pages import WebPage
from sources.nba import games
from sources.nba.closing import closing

BASE = "https://www.sportsbookreviewsonline.com/scoresoddsarchives"
SEASONS = range(2007, 2023)  # it stops in January 2023
REQUIRED = "Date", "Rot", "VH", "Team", "Final", "Open", "Close"
REFUSED = timedelta(weeks=1)  # some clients are, and asking sooner would not help
FURTHEST_MOVE = 20  # points; an opening total further from the close is a filler
# The page for 2013-14 has the title of 2012-13 too. Each season's opening game tells them apart: date, team and points.
SHARED_TITLE = 2012
OPENING_GAMES = {
    2012: {("1030", "Washington", "84"), ("1030", "Cleveland", "94")},
    2013: {("1029", "Orlando", "87"), ("1029", "Indiana", "97")},
}


@dataclass(frozen=True)
class Page:
    table: Table
    season: int | None  # by its games, or by the address that it gives as its own
    titled: int | None  # by its title, which can be wrong


@dataclass(frozen=True)
class Archive:
    seasons: Sequence[int] = SEASONS
    name: str = "sbr"

    def plan(self, context: PlanContext) -> Iterator[Request]:
        for year in sorted(self.seasons, reverse=True):
            url, parse = f"{BASE}/nba-odds-{BASKETBALL.season_name(year)}/", partial(_page, year)
            yield Request(url, parse, never, backfill=True, may_be_missing=True, rest=REFUSED)


def _page(year: int, answer: Response) -> ParseResult:
    page = page_of(answer.body)
    titled = year if page.titled == SHARED_TITLE and year in OPENING_GAMES else page.titled
    if (page.season or titled or year) != year:
        raise Unreadable(f"asked for {BASKETBALL.season_name(year)} and got another season")
    return ParseResult(read(page.table, year))


def is_page(data: bytes) -> bool:
    return not data.startswith(b"PK") and b"<table" in data.lower()


def page_of(data: bytes) -> Page:
    page = WebPage(data)
    table = table_of(page.rows, REQUIRED)
    played = {(row["date"], row["team"], row["final"]) for row in table.records(ParsedBatch())}
    by_games = next((year for year, game in OPENING_GAMES.items() if game <= played), None)
    return Page(table, by_games or season_in(*page.addresses), season_in(page.title))


def season_in(*names: str) -> int | None:
    """Return the starting year of the first season that these names mention, as in "2019-20"."""
    found = (pair for name in names for pair in re.findall(r"(?=(20\d\d)[-–_ /]?(?:20)?(\d\d))", name))
    return next((int(first) for first, second in found if (int(first) + 1) % 100 == int(second)), None)


def season_of_file(path: str, page: Page | None = None) -> int:
    own, titled = (page.season, page.titled) if page else (None, None)
    named, folder = season_in(PurePath(path).name), season_in(PurePath(path).parent.name)
    if year := own or named or (None if titled == SHARED_TITLE else titled) or folder:
        return year
    raise Unreadable("its dates have no year. Put the season in the file's name, as in nba_odds_2019-20.xlsx")


def read(table: Table, season: int) -> ParsedBatch:
    reading = ParsedBatch()
    rows: dict[tuple[date, int], Row] = {}
    table.note_cut(reading)
    for row in table.records(reading):
        day, rotation = _day(row["date"], season), count(row["rot"])
        if day and rotation and row["team"]:
            rows.setdefault((day, rotation), row)
        else:
            row.skip("rows with no valid date, rotation number or team")
    for day, rotation in sorted(rows):
        if (day, rotation) in rows:
            away = rows.pop((day, rotation))
            # The home side has the next number, and once the next day's date.
            partner = next((key for days in (0, 1) if (key := (day + timedelta(days), rotation + 1)) in rows), None)
            if partner and _are_opponents(rows[partner], away):
                reading.reports.append(_report(day, rows.pop(partner), away))
            else:
                away.skip("rows with no opponent")
    return reading.unless_empty("game")


def _are_opponents(home: Row, away: Row) -> bool:
    return (away["vh"] + home["vh"]).upper() in ("VH", "NN") and are_teams(home["team"], away["team"])


def _day(cell: str, season: int) -> date | None:
    """Return the date of a cell such as 1030 or 105. 2019-20 has two Octobers, and the day tells them apart."""
    month, day = divmod(count(games.ungrouped(cell)) or 0, 100)
    for year in (season, season + 1):
        with suppress(ValueError, OverflowError):
            if BASKETBALL.season_of(date(year, month, day)) == season:
                return date(year, month, day)
    return None


def _report(day: date, home: Row, away: Row) -> EventReport:
    schedule, announced = games.untimed(day, neutral=home["vh"].upper() == "N")
    facts: list[tuple[Fact, datetime]] = [(schedule, announced)]
    margin, total = _lines(home["close"], away["close"])
    if books := closing(margin, total, (home["ml"], away["ml"]), away):
        facts.append((books, schedule.start))
    first_margin, first_total = _lines(home["open"], away["open"])
    if first_margin is not None and first_total and abs(first_total - (total or first_total)) <= FURTHEST_MOVE:
        facts.append((Opening(first_margin, first_total), schedule.start))
    else:
        away.skip("impossible opening lines")
    if score := games.final(home["final"], away["final"]):
        # A day late, as some games are dated a day early, and their scores would be known before they began.
        facts.append((score, games.morning_after(day + timedelta(1))))
    else:
        away.skip("impossible scores")
    teams = tidied(home["team"]), tidied(away["team"])
    return EventReport("sbr", SourceRank.SECONDARY, NBA, *teams, day, facts, slack=1)


def _lines(home: str, away: str) -> tuple[float | None, float | None]:
    """Return the home side's margin and the total. The favourite's row has the spread, and the other row the total."""
    home, away = (re.sub(r"(?<=\d)[ou]\d+$", "", cell, flags=re.IGNORECASE) for cell in (home, away))  # 197.5u10
    at_home = _size(home) < _size(away)
    if games.spread(away if at_home else home) is not None:
        return None, None  # either number could be the spread
    spread, total = (games.spread(home), games.total(away)) if at_home else (games.spread(away), games.total(home))
    return None if spread is None else (abs(spread) if at_home else 0.0 - abs(spread)), total


def _size(cell: str) -> int:
    """Rank a cell as a spread (0), unreadable (1) or a total (2).

    An unreadable cell is thus whichever the other is not.
    """
    return 0 if games.spread(cell) is not None else 2 if games.total(cell) else 1
