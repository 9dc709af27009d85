"""The publisher's quirks, each on a small file."""

import io
from datetime import date, time

import openpyxl
import pytest

from betting.errors import Unreadable
from betting.events.facts import ExpectedGoals, Schedule, Score, Shots
from betting.prices.quotes import Closing, MarketOdds, Prices
from sources.football.football_data.parser import parse
from tests.kit.builders import utc

HEADER = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,HTHG,HTAG,B365H,B365D,B365A"
FIRST = "E0,18/04/2026,15:00,Grünthal & Co,Dunmere,2,1,1,0,1.95,3.6,4.2"
SECOND = "E0,02/05/2026,12:30,Dunmere,Ashwick,0,0,0,0,2.5,3.2,2.9"
FIXTURES = "Div,Date,Time,HomeTeam,AwayTeam,B365H,B365D,B365A,B365CH,B365CD,B365CA"


def file(*lines):
    return "".join(f"{line}\r\n" for line in lines).encode()


def facts(*lines):
    """Of the one match, by kind."""
    (report,) = parse(file(*lines)).reports
    return {type(fact): fact for fact, _ in report.facts}


def stamps(*lines):
    (report,) = parse(file(*lines)).reports
    return {type(fact): at for fact, at in report.facts}


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for lines in sheets:
        sheet = book.create_sheet()
        sheet.append(HEADER.split(","))
        for line in lines:
            league, day, clock, home, away, *figures = line.split(",")
            moment = date(*map(int, reversed(day.split("/")))), time.fromisoformat(clock)
            sheet.append([league, *moment, home, away, *map(float, figures)])
    book.save(saved)
    return saved.getvalue()


CLEAN = file(HEADER, FIRST, SECOND)
SAVED = {
    "a byte-order mark": b"\xef\xbb\xbf" + CLEAN,
    "Windows-1252": CLEAN.decode().encode("cp1252"),
    "UTF-16 with tabs": CLEAN.decode().replace(",", "\t").encode("utf-16"),
    "LF and no last line end": CLEAN.replace(b"\r", b"").rstrip(),
    "semicolons and decimal commas": CLEAN.replace(b",", b";").replace(b".", b","),
    "a title and empty rows": file("Season 2025-26", "", HEADER, FIRST, ",,,,,", SECOND, ",,,", ""),
    "a lower-case header": file(HEADER.lower(), FIRST, SECOND),
    "a header in words": CLEAN.replace(b"HomeTeam", b"Home Team").replace(b"AwayTeam", b"away_team"),
    "prices' names in words": CLEAN.replace(b"B365", b"B365 "),
    "accents as characters of their own": CLEAN.replace("ü".encode(), "u\u0308".encode()),
    "empty header names and shorter rows": file(HEADER + ",,,", FIRST, SECOND),
    "rows longer than the header": file(HEADER, FIRST + ",,,,,7", SECOND),
    "a quoted comma": file("Referee," + HEADER, '"Whistle, A",' + FIRST, "," + SECOND),
    "spaces around names": CLEAN.replace(b"Dunmere", "Dunmere\u00a0 ".encode()),
    "two-digit years": CLEAN.replace(b"/2026", b"/26"),
    "ISO dates": CLEAN.replace(b"18/04/2026", b"2026-04-18").replace(b"02/05/2026", b"2026-05-02"),
    "American dates": CLEAN.replace(b"18/04/2026", b"4/18/2026").replace(b"02/05/2026", b"5/2/2026"),
    "named months": CLEAN.replace(b"18/04/2026", b"18-Apr-26").replace(b"02/05/2026", b"2 May 2026"),
    "a twelve-hour clock": CLEAN.replace(b"15:00", b"3:00:00 PM").replace(b"12:30", b"12:30 PM"),
    "a workbook": workbook([FIRST, SECOND]),
    "a workbook of several sheets": workbook([FIRST], [SECOND]),
    "two files pasted together": file(HEADER, FIRST, "\ufeff" + HEADER + ",,", SECOND),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(form):
    reading = parse(SAVED[form])

    assert reading.reports == parse(CLEAN).reports and len(reading.reports) == 2
    assert not reading.set_aside


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "it is empty"),
        (b"<html><body>Maintenance</body></html>", "it is a web page"),
        (file("Date,HomeTeam,Amount", "1,2,3"), "no column AwayTeam"),
        (b"PK\x03\x04broken", "no workbook"),
        (file(HEADER, FIRST, HEADER.replace("B365", "BW"), SECOND), "line 3 starts a table with other columns"),
        (file(HEADER, SECOND, FIRST.replace("Dunmere", '"Dunmere'), SECOND), "line 3 opens a quotation mark"),
        (file(HEADER, FIRST.replace("18/04/2026", "soon")), "no valid date"),
        (file(HEADER, FIRST.replace("18/04/2026", "5/4/2026")), "'5/4/2026' can be read in two ways"),
        (file(HEADER, FIRST, *(FIRST.replace("18/04/2026", f"2026-0{n}-04") for n in (1, 2, 3))), "for months"),
    ],
)
def test_what_is_no_season_file_is_refused_with_the_reason(data, why):
    with pytest.raises(Unreadable, match=why):
        parse(data)


def test_kick_offs_are_in_london_time_with_its_summer():
    assert facts(HEADER, FIRST)[Schedule].start == utc("2026-04-18T14:00")
    assert facts(HEADER, FIRST.replace("18/04", "17/01"))[Schedule].start == utc("2026-01-17T15:00")


@pytest.mark.parametrize(
    ("kick_off", "listed"),
    [
        ("20/04/2026,20:00", "2026-04-17T16:00"),  # Monday belongs to Friday's edition
        ("23/04/2026,19:45", "2026-04-21T12:00"),
        ("17/04/2026,17:30", "2026-04-17T15:30"),  # an hour before an early start
    ],
)
def test_a_price_is_known_from_its_edition(kick_off, listed):
    assert stamps(HEADER, FIRST.replace("18/04/2026,15:00", kick_off))[Prices] == utc(listed)


def test_the_close_is_known_from_the_start_and_the_result_from_the_next_morning():
    known = stamps(HEADER + ",PSCH,PSCD,PSCA", FIRST + ",2,3.7,4.1")

    assert (known[Closing], known[Score]) == (utc("2026-04-18T14:00"), utc("2026-04-19T05:00"))


def test_the_first_seasons_have_results_alone():
    found = facts("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,,,", "E0,14/08/93,Ashwick,Dunmere,0,3")

    assert found.keys() == {Schedule, Score}
    assert (found[Schedule].day, found[Score]) == (date(1993, 8, 14), Score(0, 3))


def test_betbrain_columns_give_the_average_and_the_handicaps_line():
    header = "Div,Date,HomeTeam,AwayTeam,Bb1X2,BbMxH,BbAvH,BbMxD,BbAvD,BbMxA,BbAvA,BbAH,BbAHh,BbAvAHH,BbAvAHA"

    result, handicap = facts(header, "E0,01/03/08,A,B,40,19,1.6,4,3.7,7,6,22,-0.75,1.8,2.05")[Prices].books

    assert result == MarketOdds("Average", "1x2", None, (1.6, 3.7, 6))
    assert handicap == MarketOdds("Average", "handicap", -0.75, (1.8, 2.05))


def test_the_maximum_is_nobodys_price():
    found = facts(HEADER + ",MaxH,MaxD,MaxA", FIRST + ",3.2,3.7,4.4")

    assert [book.bookmaker for book in found[Prices].books] == ["Bet365"]


def test_p_is_pinnacle_and_pp_is_paddy_power_and_the_close_has_its_own_line():
    header = HEADER + ",PPH,PPD,PPA,P>2.5,P<2.5,AHh,PAHH,PAHA,AHCh,PCAHH,PCAHA"

    found = facts(header, FIRST + ",1.9,3.5,4,1.8,2.1,-0.5,1.97,1.93,-0.25,1.8,2.1")

    assert {(book.bookmaker, book.market, book.line) for book in found[Prices].books} == {
        ("Bet365", "1x2", None), ("Paddy Power", "1x2", None),
        ("Pinnacle", "total", 2.5), ("Pinnacle", "handicap", -0.5),
    }  # fmt: skip
    assert found[Closing].books == (MarketOdds("Pinnacle", "handicap", -0.25, (1.8, 2.1)),)


def test_xg_and_shots_are_found_wherever_their_columns_stand():
    found = facts("HxG,AxG,HS,AS,HST,AST," + HEADER, "1.7,0.3,18,5,6,1," + FIRST)

    assert (found[ExpectedGoals], found[Shots]) == (ExpectedGoals(1.7, 0.3), Shots(18, 5, 6, 1))


@pytest.mark.parametrize("price", ["0", "0.42", "", "n/a", "inf"])
def test_an_impossible_price_costs_its_book_and_is_counted(price):
    reading = parse(file(HEADER + ",BWH,BWD,BWA", f"{FIRST},{price},3.5,4"))

    assert reading.reports == parse(file(HEADER, FIRST)).reports
    assert reading.set_aside == {"impossible or incomplete prices": 1}


def test_an_average_far_below_every_price_is_left_out():
    reading = parse(file(HEADER + ",AvgCH,AvgCD,AvgCA", FIRST + ",1.6,2.7,3.1"))

    assert reading.reports == parse(file(HEADER, FIRST)).reports
    assert reading.set_aside == {"averages that no market has": 1}


def test_a_bookmaker_that_has_vanished_is_no_fault():
    assert not parse(file(HEADER + ",BWH,BWD,BWA", FIRST + ",,,")).set_aside


@pytest.mark.parametrize("goals", ["-2", "", "210"])
def test_a_bad_score_costs_the_result_alone(goals):
    reading = parse(file(HEADER, FIRST.replace("Dunmere,2,", f"Dunmere,{goals},")))

    assert [type(fact) for fact, _ in reading.reports[0].facts] == [Schedule, Prices]
    assert "line 2" in reading.remarks()[0]


@pytest.mark.parametrize(
    ("good", "bad"),
    [("02/05/2026", "32/04/26"), ("02/05/2026", "04/13/2026"), ("02/05/2026", "Sat 2 May"), ("Ashwick", "Dunmere")],
)
def test_a_row_that_names_no_match_is_set_aside_and_not_guessed_at(good, bad):
    others = FIRST, FIRST.replace("18/04", "25/04"), FIRST.replace("18/04", "28/04")

    reading = parse(file(HEADER, *others, SECOND.replace(good, bad)))

    assert (len(reading.reports), reading.set_aside.total()) == (3, 1)


def test_a_last_row_that_is_cut_short_is_left_out():
    reading = parse(CLEAN[:-12])

    assert (len(reading.reports), dict(reading.set_aside)) == (1, {"rows that are cut short": 1})


@pytest.mark.parametrize("header", [FIXTURES, FIXTURES + ",FTHG,FTAG"])
def test_a_fixture_with_the_wrong_year_is_set_aside(header):
    rows = [f"E0,25/04/{year},15:00,Team {n},Rival {n},2,3.5,4,,," for n, year in enumerate([2026, 2016, 2026])]

    reading = parse(file(header, *rows))

    assert [report.home for report in reading.reports] == ["Team 0", "Team 2"]
    assert reading.set_aside == {"fixtures dated far from the rest": 1}


def test_a_fixture_has_no_closing_price_though_the_columns_are_there():
    assert facts(FIXTURES, "E0,25/04/2026,15:00,A,B,2,3.5,4,,,").keys() == {Schedule, Prices}


def test_an_extra_leagues_file_names_its_country():
    header = "Country,League,Season,Date,Time,Home,Away,HG,AG,Res,AvgCH,AvgCD,AvgCA"

    (report,) = parse(file(header, "Sweden ,Top Flight ,2026,04/05/2026,18:00,Norrby,Sydby,1,1,D,2,3.4,3.6")).reports

    assert (report.competition, report.day) == ("SWE", date(2026, 5, 4))
    assert [type(fact) for fact, _ in report.facts] == [Schedule, Closing, Score]
