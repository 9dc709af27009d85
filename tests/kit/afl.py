"""The AFL publishers' formats, with the details that a test does not care about filled in."""

import csv
import io
import json

from sources.afl import archives, workbook
from tests.kit.builders import utc

WORKBOOK = {
    "Date": "2016-05-07", "Kick Off (local)": "14:10", "Home Team": "Geelong", "Away Team": "Carlton", "Venue": "MCG",
    "Home Score": 100, "Away Score": 80, "Play Off Game?": "", "Home Odds": 1.42, "Away Odds": 2.9,
    "Home Odds Open": 1.5, "Away Odds Open": 2.6, "Home Line Open": -12.5, "Away Line Open": 12.5,
    "Home Line Odds Open": 1.92, "Away Line Odds Open": 1.88,
    "Home Odds Close": 1.4, "Away Odds Close": 3, "Home Line Close": -16.5, "Away Line Close": 16.5,
    "Home Line Odds Close": 1.9, "Away Line Odds Close": 1.9, "Notes": "",
}  # fmt: skip
AFLTABLES = {
    "round": 7, "date": "07-May-2016", "venue": "M.C.G.", "time": "2:10 PM",
    "home_team_name": "Geelong", "home_team_score": 100, "away_team_name": "Carlton", "away_team_score": 80,
}  # fmt: skip
FOOTYWIRE = {
    "date": "2011-05-07", "venue": "MCG", "round_number": 7, "home_team": "Cats", "away_team": "Blues",
    "home_score": 100, "away_score": 80, "home_win_odds": 1.4, "away_win_odds": 3,
    "home_line_odds": -16.5, "away_line_odds": 16.5, "home_line_paid": 1.95, "away_line_paid": 0,
}  # fmt: skip
SQUIGGLE = {
    "id": 1, "round": 7, "is_final": 0, "hteam": "Geelong", "ateam": "Carlton", "venue": "M.C.G.",
    "unixtime": int(utc("2016-05-07T04:10").timestamp()), "complete": 100, "hscore": 100, "ascore": 80,
}  # fmt: skip


def table(usual, *changes, separator=","):
    """A row for each dict of changes, under a title."""
    text = io.StringIO("A title\n")
    text.seek(0, io.SEEK_END)
    writer = csv.DictWriter(text, list(usual), delimiter=separator)
    writer.writeheader()
    writer.writerows(usual | changed for changed in changes or [{}])
    return text.getvalue().encode()


def footywire(*changes):
    return json.dumps([FOOTYWIRE | changed for changed in changes or [{}]]).encode()


def squiggle(*changes):
    return json.dumps({"games": [SQUIGGLE | changed for changed in changes or [{}]]}).encode()


def feed(home=(), away=(), **book):
    """With the away side listed first, and a futures market."""
    priced = {"bettingStatus": "PRICED"}
    sides = [
        {"name": "Carlton", "sortOrder": 2, "h2h": 2.6, "handicap": 12.5, "line": 1.88} | priced | dict(away),
        {"name": "Geelong", "sortOrder": 1, "h2h": 1.5, "handicap": -12.5, "line": 1.92} | priced | dict(home),
    ]
    game = {"matchId": "CD_M1", "closeTime": "2016-05-07T04:10:00.000+0000", "propositions": sides} | book
    return json.dumps({"competition": {"books": [game, game | {"matchId": None}]}}).encode()


def from_workbook(*changes):
    return workbook.parse(table(WORKBOOK, *changes))


def from_afltables(*changes):
    return archives.parse_afltables(table(AFLTABLES, *changes))


def said(reading, kind, place=0):
    """One of the facts of this kind, with its instant."""
    found = [(fact, at) for report in reading.all_reports() for fact, at in report.facts if type(fact) is kind]
    return found[place] if found else (None, None)
