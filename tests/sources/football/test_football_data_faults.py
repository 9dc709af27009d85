"""Files that were merged, converted or mistyped on their way from the publisher."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random

import pytest

from betting.errors import Unreadable, UserError
from betting.events.facts import Schedule, Score, Shots
from betting.prices.quotes import Closing, MarketOdds, Prices
from sources import aliases
from sources.football.football_data.parser import IMPORTER, parse
from storage.events import facts
from storage.ingest.recorder import Recorder
from storage.tips import journal
from tests.kit.builders import FRIDAY, utc
from tests.kit.cli import tipster

HEADER = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG,HS,AS,HST,AST"
PLAYED = "2,1,H,1,0,12,9,5,3"
OPENING = date(2021, 8, 14)
WEEKS = [OPENING + timedelta(weeks=week) for week in range(40)]


def file(*lines):
    return "".join(f"{line}\n" for line in lines).encode()


def row(day=OPENING, figures=PLAYED, home="Ashwick", league="E0", form="%d/%m/%Y"):
    return f"{league},{day:{form}},{home},{home[::-1]},{figures}"


def others(figures=PLAYED, **more):
    return [row(figures=figures, home=f"Team {n}", **more) for n in range(4)]


def said(reading, kind, home="Ashwick"):
    return [fact for each in reading.reports if each.home == home for fact, _ in each.facts if type(fact) is kind]


@pytest.mark.parametrize(
    ("figures", "around", "score"),
    [
        ("0,2,A,,,,,,", others(), Score(0, 2, awarded=True)),
        ("0,3,A,,,12,9,5,3", others(), Score(0, 3, awarded=True)),
        ("3,0,H,,,,,,", [*others(), row(figures="0,3,A,,,,,,", home="Calder")], Score(3, 0, awarded=True)),
        ("2,0,H,,,12,9,5,3", others(), Score(2, 0)),
        ("2,1,H,,,,,,", others(), Score(2, 1)),
        ("0,0,D,,,,,,", others(), Score(0, 0)),
        ("5,0,H,,,,,,", others(), Score(5, 0)),
        ("1,0,H,,,,,,", others("2,1,H,1,0,,,,"), Score(1, 0)),
        ("3,0,H,,,,,,", others(day=WEEKS[30]), Score(3, 0)),
        ("3,0,H,,,,,,", others(league="D1"), Score(3, 0)),
        ("3,0,H,,,,,,", [*others("1,1,D,,,,,,")[:2], *others(day=WEEKS[1])], Score(3, 0)),
    ],
    ids=[
        "nothing but a score", "a forfeit after play", "two in a round", "shots", "both scored", "a draw", "five goals",
        "a league without shots", "a season without half-times", "a league without them", "a round without them",
    ],
)  # fmt: skip
def test_a_score_was_awarded_only_if_it_is_to_nil_and_lacks_what_its_round_has(figures, around, score):
    assert said(parse(file(HEADER, row(figures=figures), *around)), Score) == [score]


def test_the_recorded_awards_are_found_and_no_others(recorded):
    names = "0506/I1", "1213/I1", "1617/F1", "1617/I1", "1819/E1", "2425/D1"
    readings = [parse((recorded / f"football/football-data/mmz4281/{name}.csv").read_bytes()) for name in names]

    reports = [report for reading in readings for report in reading.reports]
    awarded = [each.home for each in reports for fact, _ in each.facts if isinstance(fact, Score) and fact.awarded]
    assert awarded == ["Cagliari", "Bastia", "Sassuolo", "Bolton", "Union Berlin"]


@pytest.mark.parametrize("figures", ["2,1,A,1,0", "2,1,d,1,0", "1,1,H,1,0", "2,1,H,3,0", "2,1,H,0,2"])
def test_a_result_that_its_own_row_contradicts_is_set_aside(figures):
    reading = parse(file(HEADER, row(figures=figures)))

    assert [type(fact) for fact, _ in reading.reports[0].facts] == [Schedule]
    assert reading.set_aside == {"results that their own row contradicts": 1}


def test_two_results_of_one_match_are_both_set_aside_and_a_repeated_one_stands():
    reading = parse(file(HEADER, row(), row(figures="0,0,D,0,0"), *others()[:1] * 2))

    assert {report.home for report in reading.reports} == {"Team 0"}
    assert reading.set_aside == {"rows that give one match different results": 2}


@pytest.mark.parametrize(("shots", "kept"), [("4,9,5,3", [Shots(4, 9, None, 3)]), ("412,9,5,3", [])])
def test_impossible_shots_cost_only_themselves(shots, kept):
    reading = parse(file(HEADER, row(figures=f"2,1,H,1,0,{shots}")))

    assert (said(reading, Score), said(reading, Shots), reading.set_aside.total()) == ([Score(2, 1)], kept, 1)


@pytest.mark.parametrize("clock", ["25:00", "15:61", "115:00", "-3:00", "14.08.21"])
def test_an_impossible_time_is_counted_and_not_stored(clock):
    reading = parse(file("Time," + HEADER, f"{clock},{row()}"))

    assert (said(reading, Schedule)[0].start, reading.set_aside.total()) == (utc("2021-08-14T11:00"), 1)


@pytest.mark.parametrize("name", ["Ash\0wick", "\x1b[32mAshwick", "Ashw\ufffdck", "<b>Ashwick</b>", "**Ashwick**"])
def test_a_garbled_name_does_not_become_a_team(name):
    reading = parse(file(HEADER, row(), row(WEEKS[1], home=name)))

    assert ([report.home for report in reading.reports], reading.set_aside.total()) == (["Ashwick"], 1)


def test_a_name_with_an_angle_bracket_is_kept_as_text():
    assert [report.home for report in parse(file(HEADER, row(home="Ashwick <i>"))).reports] == ["Ashwick <i>"]


def swapped(day):
    return day if day.day > 12 else date(day.year, day.day, day.month)


@pytest.mark.parametrize("form", ["%d/%m/%y", "%Y-%m-%d"])
@pytest.mark.parametrize("weeks", [10, 40])
def test_a_file_whose_early_days_were_taken_for_months_is_refused_by_its_rows(weeks, form):
    with pytest.raises(Unreadable, match=rf"swapped on line 5 \({date(2021, 4, 9):{form}}\), line"):
        parse(file(HEADER, *(row(swapped(day), form=form) for day in WEEKS[:weeks])))


def test_a_british_and_an_american_file_in_one_are_refused():
    with pytest.raises(Unreadable, match="swapped between '13/11/2021' and '08/14/2021'"):
        parse(file(HEADER, *map(row, WEEKS), *(row(day, league="D1", form="%m/%d/%Y") for day in WEEKS[:5])))


def test_rows_in_any_order_and_with_long_breaks_are_no_sign_of_swapped_dates():
    played = [*WEEKS[:14], *WEEKS[24:], *(day + timedelta(weeks=51) for day in WEEKS)]

    reading = parse(file(HEADER, *map(row, Random(1).sample(played, len(played)))))

    assert (sorted(report.day for report in reading.reports), reading.remarks()) == (played, [])


@pytest.mark.parametrize("stray", [date(2012, 9, 18), date(2062, 3, 19), date(2021, 1, 15), date(2022, 7, 3)])
def test_one_date_with_the_wrong_year_or_month_costs_its_row(stray):
    played = [day + timedelta(after) for day in WEEKS for after in (0, 1)]

    reading = parse(file(HEADER, *map(row, played), row(stray)))

    assert [report.day for report in reading.reports] == played
    assert reading.set_aside == {"rows dated far from the rest": 1}


def test_an_extra_leagues_prices_are_closing_in_its_results_and_early_in_its_fixtures():
    header, match = "Country,League,Date,Time,Home,Away,PH,PD,PA", "Norway,Top,12/05/2018,17:00,Ashwick,Sydby,2,3.5,4"
    books = (MarketOdds("Pinnacle", "1x2", None, (2, 3.5, 4)),)

    results, fixtures = parse(file(header + ",HG,AG,Res", match + ",1,0,H")), parse(file(header, match))

    assert results.reports[0].facts[1] == (Closing(books), utc("2018-05-12T16:00"))
    assert (said(results, Prices), said(fixtures, Prices), said(fixtures, Closing)) == ([], [Prices(books)], [])


NO_DIV = file("Date,HomeTeam,AwayTeam,FTHG,FTAG", "2022-10-15,Ashwick,Dunmere,3,1")


@pytest.mark.parametrize("data", [NO_DIV, file(HEADER, row(league=""))])
def test_a_file_that_names_no_league_is_told_how_to(data):
    with pytest.raises(Unreadable, match="--league E0"):
        parse(data)


def test_a_given_league_is_only_for_rows_that_name_none():
    reading = IMPORTER.parser_for_league("sc0")(file(HEADER, row(league=""), row(league="D1", home="Calder")), "")

    assert [(report.home, report.competition) for report in reading.reports] == [("Ashwick", "SC0"), ("Calder", "D1")]


def test_a_given_league_must_exist_and_cannot_stand_for_several():
    with pytest.raises(UserError, match="no league 'EPL'"):
        IMPORTER.parser_for_league("EPL")
    with pytest.raises(Unreadable, match="several leagues"):
        parse(file(HEADER.replace("Div", "League"), row(league="First"), row(league="Second")), league="E0")


def test_import_stores_a_file_under_the_given_league(home, database):
    (path := home / "results.csv").write_bytes(NO_DIV)

    assert tipster(home, "import", "football-data", "--league", "E1", path).returncode == 0

    with database.read() as session:
        (event,) = facts.events(session, "football", FRIDAY)
    assert (event.competition, event.home, event.score) == ("E1", "Ashwick", Score(3, 1))


def record(database, data):
    Recorder(database, "football", lambda _: aliases.shipped("football"), live=False).record(parse(data), FRIDAY)


def test_another_sources_alias_does_not_rename_a_club(database):
    record(database, file(HEADER, row(date(1998, 10, 17), home="Wimbledon"), row(home="AFC Wimbledon", league="E2")))

    with database.read() as session:
        assert {event.home for event in facts.events(session, "football", FRIDAY)} == {"Wimbledon", "AFC Wimbledon"}


@pytest.mark.parametrize(("bet365", "tipped"), [("2.3,3.6,2.9", []), ("2.9,3.3,2.55", ["Bet365"])])
def test_prices_that_mirror_everyone_elses_are_no_value(stage, every_sport, bet365, tipped):
    firms = {"B365": bet365, "BW": "2.8,3.5,2.35", "CL": "2.85,3.5,2.35", "Avg": "2.8,3.5,2.36", "BFE": "2.96,3.8,2.48"}
    header = "Div,Date,Time,HomeTeam,AwayTeam," + ",".join(firm + side for firm in firms for side in "HDA")
    stage.sport = replace(stage.sport, strategies=[every_sport["football"].strategy("value")])
    record(stage.database, file(header, "E0,18/04/2026,15:00,Ashwick,Dunmere," + ",".join(firms.values())))

    stage.publish()

    with stage.database.read() as session:
        assert [bet.wager.bookmaker for bet in journal.record(session)] == tipped
