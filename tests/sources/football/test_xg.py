"""Understat's and FiveThirtyEight's files, added to football-data's matches."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.errors import Unreadable
from betting.events.facts import ExpectedGoals, Prediction
from sources import aliases
from sources.football import fivethirtyeight, understat
from sources.football.football_data import parser
from storage.events import facts
from storage.ingest.recorder import Recorder
from tests.kit.builders import utc

LATER = utc("2025-01-01")
SEASON = b"""Div,Date,HomeTeam,AwayTeam,FTHG,FTAG
E0,14/09/2024,Man United,Wolves,2,1
E0,14/09/2024,Ashwick,Dunmere,0,0
"""
TEAM_ROWS = """league,year,date,team,h_a,scored,missed,xG,xGA
EPL,2024,2024-09-14 14:00:00,Manchester United,h,2,1,1.75,0.5
EPL,2024,2024-09-14 14:00:00,Dunmere,a,0,0,0.3,0.9
EPL,2024,2024-09-14 14:00:00,Ashwick,h,0,0,0.9,0.3
EPL,2024,2024-09-14 14:00:00,Wolverhampton Wanderers,a,1,2,0.5,1.75
"""
SPI = """date,league,team1,team2,prob1,prob2,probtie,score1,score2,xg1,xg2
2024-09-14,Premier League,Manchester United,Wolverhampton,0.6,0.15,0.25,2,1,1.6,0.4
2024-09-14,Premier League,Ashwick,Dunmere,0.4,0.3,0.3,0,0,0.8,0.2
"""
BOTH = {"Man United": ExpectedGoals(1.75, 0.5), "Ashwick": ExpectedGoals(0.9, 0.3)}


def match(home, away, xg, when="2024-09-14 14:00:00"):
    sides = {"h": {"title": home}, "a": {"title": away}}
    return sides | {"isResult": xg[0] is not None, "xG": dict(zip("ha", xg, strict=True)), "datetime": when}


DATES = [
    match("Manchester United", "Wolverhampton Wanderers", ("1.75", "0.5")),
    match("Ashwick", "Dunmere", (0.9, 0.3)),
]
SEASON_JSON = json.dumps({"teams": {}, "players": [], "dates": DATES})


@pytest.fixture
def held(database):
    """Imports a text after the season file, and gives the reading and the number of new facts."""

    def record(source, text):
        reading = source.parse(text if isinstance(text, bytes) else text.encode())
        return reading, Recorder(database, "football", lambda _: aliases.shipped("football"), live=False).record(
            reading, LATER
        ).added

    record(parser, SEASON)
    return record


def stored(database, kind=ExpectedGoals, now=LATER):
    with database.read() as session:
        return {event.home: event.get(kind) for event in facts.events(session, "football", now)}


@pytest.mark.parametrize(
    "text",
    [
        SEASON_JSON,
        SEASON_JSON.encode("utf-16"),
        json.dumps({"dates": DATES}, indent=2),
        json.dumps(DATES),
        TEAM_ROWS,
        "My xG\n\n" + TEAM_ROWS.upper().replace(",", ";").replace(".", ",").replace("2024-09-14", "14/09/2024"),
    ],
    ids=["whole", "UTF-16", "dates alone", "a bare list", "team rows", "team rows from a spreadsheet"],
)
def test_every_form_of_understat_gives_the_same_xg_once(database, held, text):
    (reading, first), (_, second) = held(understat, text), held(understat, text)

    assert (stored(database), first, second, reading.remarks()) == (BOTH, 2, 0, [])


def test_xg_is_not_known_before_the_result_but_a_published_forecast_is(database, held):
    held(fivethirtyeight, SPI)
    evening = utc("2024-09-14T22:00")

    assert stored(database, now=evening) == {"Man United": None, "Ashwick": None}
    assert stored(database, Prediction, evening)["Man United"] == Prediction(home=0.6, draw=0.25, away=0.15)
    assert stored(database)["Man United"] == ExpectedGoals(1.6, 0.4)


@pytest.mark.parametrize("order", [1, -1])
def test_understats_xg_stands_whichever_source_was_imported_first(database, held, order):
    for source, text in [(understat, SEASON_JSON), (fivethirtyeight, SPI)][::order]:
        held(source, text)

    assert stored(database) == BOTH


def test_a_match_that_understat_dates_otherwise_is_the_same_match(database, held):
    held(understat, json.dumps([match("Ashwick", "Dunmere", (0.9, 0.3), "2024-09-25 00:00:00")]))

    assert stored(database) == BOTH | {"Man United": None}


def test_unknown_teams_and_matches_are_set_aside_and_never_guessed(database, held):
    unknown = [match("Ashwick Town", "Dunmere", (1, 1)), match("Ashwick", "Dunmere", (1, 1), "2023-09-14 14:00:00")]

    reading, added = held(understat, json.dumps(unknown))

    assert (added, sum(reading.set_aside.values()), len(stored(database))) == (0, 2, 2)


def test_unplayed_matches_are_passed_over_and_a_bad_one_costs_only_itself():
    bad = [{"h": 1}, match("A", "B", ("-1", "1")), match("A", "B", (1, 1), "soon")]

    reading = understat.parse(json.dumps([*DATES, match("A", "B", (None, None)), *bad]).encode())

    assert (len(reading.reports), sum(reading.set_aside.values())) == (2, 3)
    assert understat.parse(b'{"teams": [], "players": [], "dates": []}').remarks() == []


def test_team_rows_that_could_be_paired_in_two_ways_are_set_aside():
    twins = "EPL,2024,2024-09-14,Eastmoor,h,0,0,0.9,0.3\nEPL,2024,2024-09-14,Larkfield,a,0,0,0.3,0.9\n"

    reading = understat.parse((TEAM_ROWS + twins).encode())

    assert [report.home for report in reading.reports] == ["Manchester United"]
    assert reading.set_aside == {"rows whose opponent cannot be told": 4}


def test_a_bad_cell_of_fivethirtyeight_costs_that_cell():
    reading = fivethirtyeight.parse(SPI.replace("1.6", "n/a").replace("0.4,0.3,0.3", "0.9,0.3,0.3").encode())

    assert [[type(fact) for fact, _ in report.facts] for report in reading.reports] == [[Prediction], [ExpectedGoals]]
    assert sum(reading.set_aside.values()) == 2


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (understat, SEASON_JSON.replace("Dunmere", "ashwick")),
        (understat, SEASON_JSON.replace("Dunmere", " ")),
        (understat, TEAM_ROWS.replace("Dunmere", "Ashwick")),
        (fivethirtyeight, SPI.replace("Dunmere", "Ashwick")),
        (fivethirtyeight, SPI.replace("0,0,0.8", ",,0.8")),
        (fivethirtyeight, SPI.replace("0,0,0.8", "-1,0,0.8")),
    ],
    ids=["itself", "nobody", "itself in rows", "itself in SPI", "unplayed", "a negative score"],
)
def test_xg_of_a_match_that_cannot_have_been_played_is_set_aside(source, text):
    reading = source.parse(text.encode())

    kept = [report.home for report in reading.reports for fact, _ in report.facts if isinstance(fact, ExpectedGoals)]
    assert kept == ["Manchester United"] and reading.set_aside


@pytest.mark.parametrize(
    ("source", "data", "cause"),
    [
        (understat, b"<html>Maintenance</html>", "web page"),
        (understat, SEASON_JSON[:90].encode(), "truncated"),
        (understat, b'{"players": []}', "dates"),
        (understat, SEASON, "no column"),
        (fivethirtyeight, b"<!DOCTYPE html>", "web page"),
        (fivethirtyeight, SPI.replace("2024-09-14", "later").encode(), "no valid date"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(source, data, cause):
    with pytest.raises(Unreadable, match=cause):
        source.parse(data)


@given(
    st.sampled_from([(understat, SEASON_JSON), (understat, TEAM_ROWS), (fivethirtyeight, SPI)]),
    st.integers(0, 400),
    st.binary(max_size=4),
)
def test_damage_raises_nothing_but_unreadable(sample, place, noise):
    source, data = sample[0], sample[1].encode()
    try:
        assert len(source.parse(data[:place] + noise + data[place + 2 :]).reports) <= 2
    except Unreadable as why:
        assert "\n" not in str(why)


def test_every_recorded_team_has_an_alias_or_football_datas_own_name(recorded):
    folder = recorded / "football"
    seasons = [file for file in folder.glob("football-data/mmz4281/*/*.csv") if "1415" <= file.parent.name < "9"]
    tables = (table for file in seasons for table in parser.tables_of(file.read_bytes()))
    own = {cells[table.columns["hometeam"]] for table in tables for _, cells in table.rows}
    readings = [understat.parse(file.read_bytes()) for file in folder.glob("understat/**/*.*")]
    readings.append(fivethirtyeight.parse((folder / "fivethirtyeight/spi_matches.csv").read_bytes()))
    reports, shipped = [report for reading in readings for report in reading.reports], aliases.shipped("football")

    assert {shipped[report.origin].get(report.home, report.home) for report in reports} <= own
    assert min(report.day for report in reports) == date(2014, 8, 8)
    assert not any(reading.set_aside for reading in readings)
