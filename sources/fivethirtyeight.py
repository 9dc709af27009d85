"""FiveThirtyEight's `spi_matches.csv`: its xG and its forecasts, added to matches that are already held."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime, time

from betting.errors import Unreadable
from betting.facts import Fact
from betting.reports import Reading, Report, SourceRank
from betting.sources import Importer
from betting.sports.predictions import Prediction
from sources.football_data.leagues import in_london, morning_after
from sources.plausible import are_teams
from sources.tables import count, days, number, read_table
from sources.xg import expected_goals

ORIGIN = "fivethirtyeight"
SLACK = 2  # days; its dates are American


def parse(data: bytes, _path: str = "") -> Reading:
    try:
        table = read_table(data, ["date", "team1", "team2", "xg1", "xg2"])
    except Unreadable as why:
        raise Unreadable(f"not a FiveThirtyEight file: {why}") from why
    reading, rows = Reading(), list(table.records())
    dates = days(row["date"] for _, row in rows)
    for line, row in rows:
        day, teams = dates[row["date"]], (" ".join(row["team1"].split()), " ".join(row["team2"].split()))
        if not (day and are_teams(*teams)):
            reading.skip("rows with no valid date or teams", f"line {line}")
        elif facts := list(_facts(row, day, reading, f"line {line}")):
            reading.reports.append(Report(ORIGIN, SourceRank.SECOND, "", *teams, day, facts, slack=SLACK))
    table.note_cut(reading)
    return reading.unless_empty("match")


IMPORTER = Importer(ORIGIN, (".csv", ".xlsx"), parse)


def _facts(row: Mapping[str, str], day: date, reading: Reading, where: str) -> Iterator[tuple[Fact, datetime]]:
    cells = [row.get(column, "") for column in ("prob1", "probtie", "prob2")]
    chances = [chance for chance in map(number, cells) if chance is not None and 0 <= chance <= 1]
    if len(chances) == 3 and abs(sum(chances) - 1) < 0.02:
        yield Prediction(*chances), in_london(day, time(9))
    elif any(cells):
        reading.skip("forecasts that cannot be read", where)
    xg = expected_goals(row["xg1"], row["xg2"])
    if xg and any(count(row[column]) is None for column in ("score1", "score2") if column in row):
        reading.skip("xG of matches with no valid score", where)
    elif xg:
        yield xg, morning_after(day)
    elif row["xg1"] or row["xg2"]:
        reading.skip("xG that cannot be read", where)
