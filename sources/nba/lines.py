"""`import nba-lines`: the Sportsbook Reviews archive, or an extract of closing lines with one row a game."""

from datetime import date, datetime

from betting.competitions.nba import NBA, PLAYOFFS
from betting.competitions.rules import BASKETBALL
from betting.errors import Unreadable
from betting.events.facts import Fact
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.sources import Importer
from sources.formats.dates import days
from sources.formats.flags import flag
from sources.formats.plausible import are_teams
from sources.formats.spreadsheets import Table, count, read_table
from sources.nba import games, sbr
from sources.nba.closing import closing

EXTRACT = "date", "home", "away", "whos_favored", "spread", "total"
PRIORITY = 1  # of the extract, above the archive


def parse(data: bytes, path: str) -> ParsedBatch:
    try:
        if sbr.is_page(data):
            page = sbr.page_of(data)
            return sbr.read(page.table, sbr.season_of_file(path, page))
        table = read_table(data, ["Date"])
    except Unreadable as why:
        raise Unreadable(f"not a file of NBA lines: {why}") from why
    is_archive = bool(table.columns.keys() & {"rot", "vh"})
    if missing := [name for name in (sbr.REQUIRED if is_archive else EXTRACT) if name.lower() not in table.columns]:
        raise Unreadable(f"not a file of NBA lines: it has no column {', '.join(missing)}")
    return sbr.read(table, sbr.season_of_file(path)) if is_archive else _extract(table)


IMPORTER = Importer("nba-lines", (".csv", ".xlsx", ".html", ".htm"), parse)


def _extract(table: Table) -> ParsedBatch:
    reading = ParsedBatch()
    dates = days((row["date"] for _, row in table.records()), day_first=False)
    for where, row in games.rows(table, reading):
        if not are_teams(row["home"], row["away"]):
            reading.skip("rows with no two teams", where)
        elif (day := dates[row["date"]]) and _is_in_season(day, row):
            reading.reports.append(_report(day, row, reading, where))
        else:
            reading.skip("rows with no valid date", where)
    return reading.unless_empty("game")


def _is_in_season(day: date, row: dict[str, str]) -> bool:
    """The extract names a season by its last year, and other files by its first."""
    return day >= games.FIRST_GAME and count(row.get("season", "")) in (
        None,
        BASKETBALL.season_of(day),
        BASKETBALL.season_of(day) + 1,
    )


def _report(day: date, row: dict[str, str], reading: ParsedBatch, where: str) -> EventReport:
    playoffs = flag(row.get("playoffs") or "no")
    if playoffs is None:
        reading.skip("playoff flags that say neither yes nor no", where)
    schedule, announced = games.untimed(day, PLAYOFFS if playoffs else "")
    facts: list[tuple[Fact, datetime]] = [(schedule, announced)]
    spread, sign = games.spread(row["spread"]), {"home": 1, "away": -1}.get(row["whos_favored"].lower())
    margin = sign * abs(spread) if spread and sign else 0.0 if spread == 0 else None
    moneyline = row.get("moneyline_home", ""), row.get("moneyline_away", "")
    if books := closing(margin, games.total(row["total"]), moneyline, reading, where):
        facts.append((books, schedule.start))
    points = row.get("score_home", ""), row.get("score_away", "")
    if score := games.final(*points):
        facts.append((score, games.morning_after(day)))
    elif any(points):
        reading.skip("impossible scores", where)
    return EventReport(
        "nba-closing", SourceRank.SECONDARY, NBA, row["home"], row["away"], day, facts, slack=1, priority=PRIORITY
    )
