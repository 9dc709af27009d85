"""`import nba-lines`: the Sportsbook Reviews archive, or an extract of closing lines with one row a game."""

from datetime import date, datetime

from betting.competitions.nba import NBA, PLAYOFFS
from betting.competitions.rules import BASKETBALL
from betting.errors import Unreadable
from betting.events.facts import Fact
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.sources import Importer
from sources.formats.cells import Row
from sources.formats.dates import days
from sources.formats.files import expecting
from sources.formats.flags import flag
from sources.formats.plausible import are_teams, tidied
from sources.formats.spreadsheets import Table, count, read_table
from sources.nba import games, sbr
from sources.nba.closing import closing

EXTRACT = "date", "home", "away", "whos_favored", "spread", "total"
PRIORITY = 1  # of the extract, above the archive


def parse(data: bytes, path: str) -> ParsedBatch:
    with expecting("a file of NBA lines"):
        if sbr.is_page(data):
            page = sbr.page_of(data)
            return sbr.read(page.table, sbr.season_of_file(path, page))
        table = read_table(data, ["Date"])
    is_archive = bool(table.columns.keys() & {"rot", "vh"})
    if missing := [name for name in (sbr.REQUIRED if is_archive else EXTRACT) if name.lower() not in table.columns]:
        raise Unreadable(f"not a file of NBA lines: it has no column {', '.join(missing)}")
    return sbr.read(table, sbr.season_of_file(path)) if is_archive else _extract(table)


IMPORTER = Importer("nba-lines", (".csv", ".xlsx", ".html", ".htm"), parse)


def _extract(table: Table) -> ParsedBatch:
    reading, dates = ParsedBatch(), days(table.column("date"), day_first=False)
    table.note_cut(reading)
    for row in table.records(reading):
        if not are_teams(row["home"], row["away"]):
            row.skip("rows with no two teams")
        elif (day := dates[row["date"]]) and _is_in_season(day, row):
            reading.reports.append(_report(day, row))
        else:
            row.skip("rows with no valid date")
    return reading.unless_empty("game")


def _is_in_season(day: date, row: Row) -> bool:
    """Say whether the day is in the season that the row names, if it names one.

    The extract names a season by its last year, and other files by its first.
    """
    season = BASKETBALL.season_of(day)
    return day >= games.FIRST_GAME and count(row["season"]) in (None, season, season + 1)


def _report(day: date, row: Row) -> EventReport:
    playoffs = flag(row["playoffs"] or "no")
    if playoffs is None:
        row.skip("playoff flags that say neither yes nor no")
    schedule, announced = games.untimed(day, PLAYOFFS if playoffs else "")
    facts: list[tuple[Fact, datetime]] = [(schedule, announced)]
    spread, sign = games.spread(row["spread"]), {"home": 1, "away": -1}.get(row["whos_favored"].lower())
    margin = sign * abs(spread) if spread and sign else 0.0 if spread == 0 else None
    moneyline = row["moneyline_home"], row["moneyline_away"]
    if books := closing(margin, games.total(row["total"]), moneyline, row):
        facts.append((books, schedule.start))
    points = row["score_home"], row["score_away"]
    if score := games.final(*points):
        facts.append((score, games.morning_after(day)))
    elif any(points):
        row.skip("impossible scores")
    teams = tidied(row["home"]), tidied(row["away"])
    return EventReport("nba-closing", SourceRank.SECONDARY, NBA, *teams, day, facts, slack=1, priority=PRIORITY)
