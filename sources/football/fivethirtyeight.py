"""FiveThirtyEight's `spi_matches.csv`: its xG and its forecasts, added to matches that are already held."""

from collections.abc import Iterator
from datetime import date, datetime, time

from betting.competitions.rules import LONDON, instant_at
from betting.events.facts import Fact, Prediction
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.sources import Importer
from sources.football.football_data.leagues import morning_after
from sources.football.xg import expected_goals
from sources.formats.cells import Row
from sources.formats.dates import days
from sources.formats.files import expecting
from sources.formats.plausible import are_teams, tidied
from sources.formats.spreadsheets import count, number, read_table

ORIGIN = "fivethirtyeight"
SLACK = 2  # days; its dates are American


def parse(data: bytes, _path: str = "") -> ParsedBatch:
    with expecting("a FiveThirtyEight file"):
        table = read_table(data, ["date", "team1", "team2", "xg1", "xg2"])
    reading, dates = ParsedBatch(), days(table.column("date"))
    for row in table.records(reading):
        day, teams = dates[row["date"]], (tidied(row["team1"]), tidied(row["team2"]))
        if not (day and are_teams(*teams)):
            row.skip("rows with no valid date or teams")
        elif facts := list(_facts(row, day)):
            reading.reports.append(EventReport(ORIGIN, SourceRank.SECONDARY, "", *teams, day, facts, slack=SLACK))
    table.note_cut(reading)
    return reading.unless_empty("match")


IMPORTER = Importer(ORIGIN, (".csv", ".xlsx"), parse)


def _facts(row: Row, day: date) -> Iterator[tuple[Fact, datetime]]:
    cells = [row[column] for column in ("prob1", "probtie", "prob2")]
    chances = [chance for chance in map(number, cells) if chance is not None and 0 <= chance <= 1]
    if len(chances) == 3 and abs(sum(chances) - 1) < 0.02:
        yield Prediction(*chances), instant_at(day, time(9), LONDON)
    elif any(cells):
        row.skip("forecasts that cannot be read")
    xg = expected_goals(row["xg1"], row["xg2"])
    if xg and any(count(row[column]) is None for column in ("score1", "score2") if column in row.columns):
        row.skip("xG of matches with no valid score")
    elif xg:
        yield xg, morning_after(day)
    elif row["xg1"] or row["xg2"]:
        row.skip("xG that cannot be read")
