"""Understat's xG, from saved files only, as the site forbids robots. It adds to matches that are already held.

A file is a league season's JSON (whole, or its `dates` alone), or a table with a row for each team and match.
"""

from collections import defaultdict
from datetime import date

import msgspec

from betting.errors import Unreadable
from betting.events.facts import ExpectedGoals
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.sources import Importer
from sources.football.football_data.leagues import morning_after
from sources.football.xg import expected_goals
from sources.formats.cells import Row
from sources.formats.dates import days
from sources.formats.lenient_json import typed_rows
from sources.formats.limits import TooLarge, check_json
from sources.formats.plausible import are_teams, tidied
from sources.formats.spreadsheets import read_table, text_of

ORIGIN = "understat"
PRIORITY = 1  # above FiveThirtyEight
SLACK = 21  # days; a match that was broken off and resumed has either date


class _Team(msgspec.Struct):
    title: str


class _Sides(msgspec.Struct):
    h: str | float | None
    a: str | float | None


class _Match(msgspec.Struct):
    h: _Team
    a: _Team
    datetime: str
    played: bool = msgspec.field(name="isResult")
    xg: _Sides = msgspec.field(name="xG")


class _Season(msgspec.Struct):
    dates: list[msgspec.Raw]


def parse(data: bytes, _path: str = "") -> ParsedBatch:
    try:
        text = "" if data.startswith(b"PK") else text_of(data).lstrip()
        reading = _season(text) if text.startswith(("{", "[")) else _team_rows(data)
        return reading.unless_empty("match")
    except TooLarge:
        raise
    except (Unreadable, msgspec.MsgspecError, UnicodeError, RecursionError) as why:
        raise Unreadable(f"not an Understat file: {why}") from why


IMPORTER = Importer(ORIGIN, (".json", ".csv", ".xlsx"), parse)


def _season(text: str) -> ParsedBatch:
    check_json(text)
    reading, season = ParsedBatch(), msgspec.json.decode(text, type=_Season | list[msgspec.Raw])
    rows = msgspec.json.encode(season.dates if isinstance(season, _Season) else season)
    for place, match in typed_rows(rows, _Match, reading, "matches that cannot be read", "match", strict=False):
        day, xg = days([match.datetime])[match.datetime], expected_goals(str(match.xg.h), str(match.xg.a))
        if match.played and not are_teams(match.h.title, match.a.title):
            reading.skip("matches without two teams", f"match {place}")
        elif match.played and day and xg:
            reading.reports.append(_report(match.h.title, match.a.title, day, xg))
        elif match.played:
            reading.skip("matches with no valid date or xG", f"match {place}")
    return reading


def _team_rows(data: bytes) -> ParsedBatch:
    """Read a file with a row for each team in each match.

    No row names the opponent. That is the team with the same day and xG, seen from the other side.
    """
    table = read_table(data, ["date", "team", "h_a", "xG", "xGA"], {"title": "team"})
    reading, dates = ParsedBatch(), days(table.column("date"))
    matches: dict[tuple[date, ExpectedGoals], dict[tuple[str, str], Row]] = defaultdict(dict)
    for row in table.records(reading):
        day, side, both = dates[row["date"]], row["h_a"].lower(), (row["xg"], row["xga"])
        xg = expected_goals(*(both if side == "h" else both[::-1]))
        if day and xg and row["team"] and side in ("h", "a"):
            matches[day, xg].setdefault((side, row["team"]), row)
        else:
            row.skip("rows with no valid date, team, side or xG")
    for (day, xg), rows in matches.items():
        if len(rows) == 2 and len(teams := dict(rows.keys())) == 2 and are_teams(*teams.values()):
            reading.reports.append(_report(teams["h"], teams["a"], day, xg))
        else:
            for row in rows.values():
                row.skip("rows whose opponent cannot be told")
    table.note_cut(reading)
    return reading


def _report(home: str, away: str, day: date, xg: ExpectedGoals) -> EventReport:
    teams = tidied(home), tidied(away)
    return EventReport(
        ORIGIN, SourceRank.SECONDARY, "", *teams, day, [(xg, morning_after(day))], slack=SLACK, priority=PRIORITY
    )
