from datetime import timedelta

import pytest

from betting.errors import Unreadable
from betting.sources import PlanContext, Response
from sources.football.football_data.source import Fixtures, FootballData
from tests.kit.builders import FRIDAY, KICK_OFF, event, utc
from tests.sources.football.test_football_data import CLEAN, FIRST, FIXTURES, file


def plan(now=FRIDAY, events=(), leagues=("E0", "D1"), sources=(Fixtures, FootballData)):
    requests = (request for source in sources for request in source(leagues).plan(PlanContext(now, events, {})))
    return {request.url.removeprefix("https://football-data.co.uk/"): request for request in requests}


def test_six_seasons_are_read_newest_first():
    seasons = [f"mmz4281/{season}/E0.csv" for season in ("2526", "2425", "2324", "2223", "2122", "2021")]

    requests = plan(leagues=["E0"], sources=[FootballData])

    assert list(requests) == seasons
    assert [request.backfill for request in requests.values()] == [False, True, True, True, True, True]


@pytest.mark.parametrize(("league", "page"), [("E0", "fixtures.csv"), ("SWE", "new_league_fixtures.csv")])
def test_only_a_page_of_fixtures_that_lists_a_chosen_league_is_read_and_it_never_waits(league, page):
    requests = plan(leagues=[league], sources=[Fixtures])

    assert {name: request.backfill for name, request in requests.items()} == {page: False}


@pytest.mark.parametrize(
    ("read_at", "minutes"),
    [
        ("2026-04-17T08:56", 3),
        ("2026-04-21T09:16", 3),
        ("2026-04-18T08:34", 3),
        ("2026-04-17T06:40", 20),
        ("2026-04-17T02:00", 60),
        ("2026-04-17T20:00", 60),
        ("2026-04-16T09:00", 60),
    ],
)
def test_fixtures_are_polled_briskly_while_an_edition_can_come_and_hourly_otherwise(read_at, minutes):
    assert plan()["fixtures.csv"].again(utc(read_at)) == utc(read_at) + timedelta(minutes=minutes)


def test_a_season_file_is_asked_for_again_only_when_it_can_have_changed():
    evening = KICK_OFF + timedelta(hours=4)
    requests = plan(evening, [event(competition="E0")])

    assert requests["mmz4281/2526/E0.csv"].again(evening) == evening + timedelta(hours=3)
    assert requests["mmz4281/2526/D1.csv"].again(evening) == evening + timedelta(days=1)
    assert requests["mmz4281/2425/E0.csv"].again(evening) is None


@pytest.mark.parametrize(
    ("page", "body", "why"),
    [
        ("mmz4281/2526/D1.csv", CLEAN, "asked for D1 and got E0"),
        ("mmz4281/2425/E0.csv", CLEAN, "got another"),
        ("mmz4281/2526/E0.csv", CLEAN[:-12], "cut short"),
        ("fixtures.csv", b"<html>Back soon</html>", "web page"),
        ("fixtures.csv", file(FIXTURES, "E0,soon,15:00,A,B,2,3.5,4,,,"), "no row could be read"),
    ],
    ids=["another league", "another season", "cut short", "HTML", "nothing but bad rows"],
)
def test_a_wrong_answer_is_refused_whole(page, body, why):
    with pytest.raises(Unreadable, match=why):
        plan()[page].parse(Response(body))


def test_a_result_with_a_mistyped_year_is_set_aside():
    reading = plan()["mmz4281/2526/E0.csv"].parse(Response(CLEAN + file(FIRST.replace("2026", "2016")))).reading

    assert (len(reading.reports), dict(reading.set_aside)) == (2, {"rows dated outside their season": 1})


def test_only_the_chosen_leagues_fixtures_are_kept():
    body = file(FIXTURES, "E0,18/04/2026,15:00,A,B,2,3.5,4,,,", "SP1,18/04/2026,15:00,C,D,2,3.5,4,,,")

    assert [report.home for report in plan()["fixtures.csv"].parse(Response(body)).reading.reports] == ["A"]


def test_unchanged_fixtures_are_read_again_for_a_league_that_has_been_added():
    memo = plan(leagues=["E0"])["fixtures.csv"].parse(Response(file(FIXTURES))).memo

    (same,), (more,) = (Fixtures(leagues).plan(PlanContext(FRIDAY, (), memo)) for leagues in (["E0"], ["E0", "D1"]))

    assert same.conditional and not more.conditional
