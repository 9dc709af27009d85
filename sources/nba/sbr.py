"""The Sportsbook Reviews archive: a table a season, as a web page or a workbook, with two rows a game."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import PurePath

from bs4 import BeautifulSoup, ParserRejectedMarkup

from betting.errors import Unreadable
from betting.facts import Fact
from betting.reports import Reading, Report, SourceRank
from betting.sources import Answer, ParseResult, PlanContext, Request, never
from betting.sports.nba import NBA, Opening, season_name, season_of
from sources.nba import games
from sources.nba.closing import closing
from sources.tables import Table, count, read_table, text_of

Row = dict[str, str]

BASE = "https://www.sportsbookreviewsonline.com/scoresoddsarchives"
SEASONS = range(2007, 2023)  # it stops in January 2023
REQUIRED = "Date", "Rot", "VH", "Team", "Final", "Open", "Close"
REFUSED = timedelta(weeks=1)  # some clients are, and asking sooner would not help
FURTHEST_MOVE = 20  # points; an opening total further from the close is a filler


@dataclass(frozen=True)
class Archive:
    seasons: Sequence[int] = SEASONS
    name: str = "sbr"

    def plan(self, context: PlanContext) -> Iterator[Request]:
        for year in sorted(self.seasons, reverse=True):
            url, parse = f"{BASE}/nba-odds-{season_name(year)}/", partial(_page, year)
            yield Request(url, parse, never, backfill=True, may_be_missing=True, rest=REFUSED)


def _page(year: int, answer: Answer) -> ParseResult:
    table, title = table_of_page(answer.body)
    if season_in(title) not in (None, year):
        raise Unreadable(f"asked for {season_name(year)} and got another season")
    return ParseResult(read(table, year))


def is_page(data: bytes) -> bool:
    return not data.startswith(b"PK") and b"<table" in data.lower()


def table_of_page(data: bytes) -> tuple[Table, str]:
    """The page's table, and its title."""
    text = text_of(data)
    if "</table" not in text.lower():
        raise Unreadable("the page has no table, or is cut short")
    try:
        page = BeautifulSoup(text, "html.parser")
    except ParserRejectedMarkup as error:
        raise Unreadable("it is no web page that can be read") from error
    rows = io.StringIO()
    csv.writer(rows).writerows([cell.get_text() for cell in row(["td", "th"])] for row in page("tr"))
    return read_table(rows.getvalue().encode(), REQUIRED), page.title.get_text() if page.title else ""


def season_in(*names: str) -> int | None:
    """The first season that these name, as in "2019-20"."""
    found = (pair for name in names for pair in re.findall(r"(?=(20\d\d)[-–_ /]?(?:20)?(\d\d))", name))
    return next((int(first) for first, second in found if (int(first) + 1) % 100 == int(second)), None)


def season_of_file(path: str, title: str = "") -> int:
    if year := season_in(title, *reversed(PurePath(path).parts[-2:])):
        return year
    raise Unreadable("its dates have no year. Put the season in the file's name, as in nba_odds_2019-20.xlsx")


def read(table: Table, season: int) -> Reading:
    reading = Reading()
    rows: dict[tuple[date, int], tuple[str, Row]] = {}
    for where, row in games.rows(table, reading):
        day, rotation = _day(row["date"], season), count(row["rot"])
        if day and rotation and row["team"]:
            rows.setdefault((day, rotation), (where, row))
        else:
            reading.skip("rows with no valid date, rotation number or team", where)
    for day, rotation in sorted(rows):
        if (day, rotation) in rows:
            where, away = rows.pop((day, rotation))
            # The home side has the next number, and once the next day's date.
            partner = next((key for days in (0, 1) if (key := (day + timedelta(days), rotation + 1)) in rows), None)
            if partner and (away["vh"] + rows[partner][1]["vh"]).upper() in ("VH", "NN"):
                reading.reports.append(_report(day, rows.pop(partner)[1], away, reading, where))
            else:
                reading.skip("rows with no opponent", where)
    return reading.unless_empty("game")


def _day(cell: str, season: int) -> date | None:
    """From 1030 or 105. 2019-20 has two Octobers, and the day tells them apart."""
    month, day = divmod(count(games.ungrouped(cell)) or 0, 100)
    for year in (season, season + 1):
        with suppress(ValueError, OverflowError):
            if season_of(date(year, month, day)) == season:
                return date(year, month, day)
    return None


def _report(day: date, home: Row, away: Row, reading: Reading, where: str) -> Report:
    schedule, announced = games.untimed(day, neutral=home["vh"].upper() == "N")
    facts: list[tuple[Fact, datetime]] = [(schedule, announced)]
    margin, total = _lines(home["close"], away["close"])
    if books := closing(margin, total, (home.get("ml", ""), away.get("ml", "")), reading, where):
        facts.append((books, schedule.start))
    first_margin, first_total = _lines(home["open"], away["open"])
    if first_margin is not None and first_total and abs(first_total - (total or first_total)) <= FURTHEST_MOVE:
        facts.append((Opening(first_margin, first_total), schedule.start))
    else:
        reading.skip("impossible opening lines", where)
    if score := games.final(home["final"], away["final"]):
        # A day late, as some games are dated a day early, and their scores would be known before they began.
        facts.append((score, games.morning_after(day + timedelta(1))))
    else:
        reading.skip("impossible scores", where)
    return Report("sbr", SourceRank.SECOND, NBA, home["team"], away["team"], day, facts, slack=1)


def _lines(home: str, away: str) -> tuple[float | None, float | None]:
    """The home side's margin and the total. The favourite's row has the spread, and the other row the total."""
    home, away = (re.sub(r"(?<=\d)[ou]\d+$", "", cell, flags=re.IGNORECASE) for cell in (home, away))  # 197.5u10
    at_home = _size(home) < _size(away)
    if games.spread(away if at_home else home) is not None:
        return None, None  # either number could be the spread
    spread, total = (games.spread(home), games.total(away)) if at_home else (games.spread(away), games.total(home))
    return None if spread is None else (abs(spread) if at_home else 0.0 - abs(spread)), total


def _size(cell: str) -> int:
    """A cell that cannot be read lies between the spreads and the totals, and so is whichever the other is not."""
    return 0 if games.spread(cell) is not None else 2 if games.total(cell) else 1
