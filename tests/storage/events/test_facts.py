"""Facts as of an instant, and which event a report is about."""

from datetime import timedelta

import pytest

from betting.events.facts import ExpectedGoals, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from sources import aliases
from sources.football.football_data.parser import parse
from storage.events import facts
from storage.identity import aliases as stored_aliases
from storage.identity import names
from storage.ingest.recorder import Recorder
from tests.kit.builders import FRIDAY, no_aliases, utc

LATER = utc("2027-06-01")


@pytest.fixture
def read(database):
    """Rows of "date,home,away,odds" are a fixture list; with a score added they are a season file."""

    def read(*rows, now=LATER, live=False):
        header = "Div,Time,B365D,B365A,Date,HomeTeam,AwayTeam,B365H" + ",FTHG,FTAG" * (rows[0].count(",") > 3)
        reading = parse("\n".join([header, *(f"E0,15:00,3.5,4,{row}" for row in rows), ""]).encode())
        return (
            Recorder(database, "football", lambda _: aliases.shipped("football"), live=live).record(reading, now).added
        )

    return read


@pytest.fixture
def known(database):
    def known(now=LATER):
        with database.read() as session:
            return facts.events(session, "football", now)

    return known


def test_an_import_shows_each_fact_only_from_its_assumed_instant(read, known):
    read("18/04/2026,A,B,2,1,0")

    assert known(FRIDAY - timedelta(seconds=1)) == []
    assert known(FRIDAY)[0].quotes and not known(utc("2026-04-18T23:00"))[0].ended
    assert known(utc("2026-04-19T05:00"))[0].score == Score(1, 0)


def test_a_live_read_is_known_at_once_even_if_it_comes_early(read, known):
    early = FRIDAY - timedelta(hours=2)
    read("18/04/2026,A,B,2", now=early, live=True)

    assert [(feed.known_at, feed.seen_at) for feed in known(early)[0].feeds] == [(early, early)]


def test_reading_the_same_again_adds_nothing(read):
    assert [read("18/04/2026,A,B,2,1,0", live=live) for live in (False, False, True)] == [3, 0, 0]


def test_a_correction_is_known_from_now_and_leaves_the_past_as_it_was(read, known):
    noticed = utc("2026-04-25")
    read("18/04/2026,A,B,2,1,0")
    read("18/04/2026,A,B,2,1,1", now=noticed)

    assert known(noticed - timedelta(hours=1))[0].score == Score(1, 0)
    assert known(noticed)[0].score == Score(1, 1)


def test_a_correction_can_be_corrected_back(read, known):
    for away in (0, 1, 0):
        read(f"18/04/2026,A,B,2,1,{away}")

    assert known()[0].score == Score(1, 0)


def test_a_match_moved_within_the_weekend_is_one_match_whatever_the_stale_list_says(read, known):
    read("18/04/2026,A,B,2")
    read("20/04/2026,A,B,2,1,0")
    read("18/04/2026,A,B,2.1")

    assert [(event.day.day, event.ended) for event in known()] == [(20, True)]


@pytest.mark.parametrize(("live", "score"), [(True, ""), (False, ",1,0")])
def test_a_match_that_is_brought_forward_keeps_its_new_day(read, known, live, score):
    read(f"18/04/2026,A,B,2{score}", live=live)
    read(f"17/04/2026,A,B,2{score}", live=live)

    assert [event.day.day for event in known()] == [17]


@pytest.mark.parametrize("moved_to", [19, 21], ids=["within its edition", "to the next edition"])
def test_a_match_that_is_moved_and_moved_back_has_the_date_of_the_latest_list(read, known, moved_to):
    days = [18, moved_to, 18, 18, moved_to, 18]
    hours = [FRIDAY + timedelta(hours=hour) for hour in range(len(days))]
    for day, now in zip(days, hours, strict=True):
        read(f"{day}/04/2026,A,B,2", now=now, live=True)

    assert [event.day.day for now in (*hours, LATER) for event in known(now)] == [*days, 18]


def test_a_postponed_match_is_the_same_match_months_later(read, known):
    read("10/01/2026,A,B,2", "10/01/2026,C,D,2")
    read("10/01/2026,C,D,2,0,0", "17/01/2026,D,C,2,0,0")
    (waiting,) = (event for event in known() if not event.ended)

    read("14/04/2026,A,B,2")

    assert [(event.id, event.day.month) for event in known() if event.home == "A"] == [(waiting.id, 4)]


def test_a_second_meeting_is_not_mistaken_for_a_match_whose_result_is_merely_late(read, known):
    read("10/01/2026,A,B,2")
    read("14/02/2026,A,B,2")
    read("10/01/2026,A,B,2,1,0", "14/02/2026,A,B,2,0,3")

    assert [event.score for event in known()] == [Score(1, 0), Score(0, 3)]


def test_a_pair_that_meets_twice_in_three_days_is_two_matches(read, known):
    for _ in range(2):
        read("10/01/2026,A,B,2,1,0", "13/01/2026,A,B,2,0,3")

    assert [event.score for event in known()] == [Score(1, 0), Score(0, 3)]


def test_one_club_under_two_spellings_is_one_and_similar_names_are_two(read, known):
    clubs = ["Dusseldorf", "Fortuna Dusseldorf", "M'Gladbach", "Leipzig", "RB Leipzig"]
    read(*(f"1{n}/01/2026,{club},Rival {n},2,1,0" for n, club in enumerate(clubs)))

    assert {event.home for event in known()} == {"Fortuna Dusseldorf", "M'gladbach", "Leipzig", "RB Leipzig"}


def test_a_second_sources_unknown_name_is_set_aside_until_it_has_an_alias(database, read, known, every_sport):
    read("18/04/2026,Ashwick,B,2,1,0")
    xg = [(ExpectedGoals(1.5, 0.5), LATER)]

    def second_source():
        reading = ParsedBatch(
            [EventReport("other", SourceRank.SECONDARY, "E0", "Ashwick Town", "B", known()[0].day, xg)]
        )
        Recorder(database, "football", no_aliases, live=False).record(reading, LATER)
        with database.read() as session:
            return dict(reading.set_aside), [row.name for row in names.unknown(session)], known()[0].get(ExpectedGoals)

    assert second_source() == ({"events with an unknown team": 1}, ["Ashwick Town"], None)
    with database.write() as session:
        stored_aliases.add(session, [every_sport["football"]], "Ashwick Town", "ashwick", LATER)
    assert second_source() == ({}, [], ExpectedGoals(1.5, 0.5))
