"""Aliases belong to a source, and fixtures teach them."""

import tomllib
from datetime import timedelta
from importlib.resources import files

import pytest

from betting.errors import UserError
from betting.events.facts import Schedule
from betting.events.listings import Listing
from betting.events.reports import EventReport, ParsedBatch, SourceRank, report_of
from betting.prices.quotes import Feed
from sources import aliases as shipped
from storage.events import facts
from storage.identity import aliases, names
from storage.ingest.recorder import Recorder
from tests.kit.builders import FRIDAY, KICK_OFF, books

SHIPPED = {"other": {"The Ashes": "Ashwick", "Dunmere": "Dunmere Town"}}
LATER = KICK_OFF + timedelta(days=7)


def listed(home, away, start=KICK_OFF):
    said = [(Schedule(start.date(), start), FRIDAY)]
    return EventReport("primary", SourceRank.LISTING, "E0", home, away, start.date(), said)


def priced(home, away, start=KICK_OFF, competition="E0", origin="feed"):
    listing = Listing("", competition, home, away, start, books=books(Coral=(2.0, 3.4, 3.6)))
    return report_of(listing, origin, Feed(is_live=True), FRIDAY)


@pytest.fixture
def record(database):
    def record(*reports):
        Recorder(database, "football", lambda _: SHIPPED, live=True).record(ParsedBatch(list(reports)), FRIDAY)
        with database.read() as session:
            return {(row.source, row.name): row.team for row in aliases.in_use(session)}

    record(listed("Ashwick", "Dunmere"), listed("Grünthal", "Larkfield"), listed("Dunmere", "Larkfield", LATER))
    return record


def quoted(database):
    with database.read() as session:
        return [(event.home, event.away) for event in facts.events(session, "football", FRIDAY) if event.quotes]


def unknown(database):
    with database.read() as session:
        return [row.name for row in names.unknown(session)]


def test_a_fixture_teaches_the_name_of_its_other_side_and_its_prices_are_stored_at_once(record, database):
    assert record(priced("Ashwick", "Dunmere Rovers")) == {("feed", "Dunmere Rovers"): "Dunmere"}
    assert quoted(database) == [("Ashwick", "Dunmere")]


@pytest.mark.parametrize(
    "report",
    [
        priced("Ashwick", "Dunmere FC", KICK_OFF + timedelta(hours=2)),
        priced("Ashwick", "Dunmere FC", competition="E1"),
        priced("Dunmere FC", "Ashwick"),
        priced("Rovers", "Town"),
    ],
    ids=["another start", "another league", "the other way round", "no side agrees"],
)
def test_likeness_alone_teaches_nothing(record, database, report):
    assert record(report) == {}
    assert quoted(database) == [] and unknown(database)


@pytest.mark.parametrize(
    "first, away, team", [("The Ashes", "Dunm", "Dunmere"), ("FC Grunthal 04", "Lark", "Larkfield")]
)
def test_a_side_that_is_spelt_much_like_its_team_counts_once_the_league_and_start_agree(record, first, away, team):
    assert record(priced(first, away))["feed", away] == team


def test_a_placeholder_is_no_name_to_learn_or_to_ask_the_operator_about(record, database):
    assert (record(priced("Ashwick", "TBD Away")), quoted(database), unknown(database)) == ({}, [], [])


@pytest.mark.parametrize("away", ["Real Madrid U19", "Dunmere Women", "Dunmere U21", "Dunmere II", "Dunmere Reserves"])
def test_a_women_s_youth_or_reserve_team_is_never_the_club_however_often_it_takes_its_place(record, database, away):
    record(listed("Grünthal", "Dunmere", LATER + timedelta(days=7)))

    learnt = record(priced("Ashwick FC", away), priced("Grünthal", away, LATER + timedelta(days=7)))

    assert (learnt, quoted(database)) == ({}, []) and away in unknown(database)


def test_a_name_that_does_not_resemble_its_team_has_to_take_its_place_in_two_matches(record, database):
    for _ in range(2):
        assert (record(priced("Ashwick", "The Herons")), quoted(database)) == ({}, [])

    assert record(priced("The Herons", "Larkfield", LATER)) == {("feed", "The Herons"): "Dunmere"}


def test_one_name_leads_to_the_next(record):
    learnt = record(priced("Dunm", "Lark", LATER), priced("Ashwick", "Dunm"), priced("Grunthal 04", "Lark"))

    assert learnt == {("feed", "Dunm"): "Dunmere", ("feed", "Lark"): "Larkfield", ("feed", "Grunthal 04"): "Grünthal"}


def test_a_name_of_which_two_fixtures_say_different_things_stays_unknown(record, database):
    assert record(priced("Ashwick", "City"), priced("Grünthal", "City")) == {}
    assert unknown(database) == ["City"]


def test_an_alias_holds_for_its_own_source_alone(record, database):
    record(priced("Ashwick", "Dunm"))

    with database.read() as session:
        known = names.Names(session, "football", SHIPPED)
    assert (known.team("Dunm", "feed/results"), known.team("Dunm", "other")) == ("Dunmere", None)
    assert (known.team("Dunmere", "other"), known.team("Dunmere", "primary")) == ("Dunmere Town", "Dunmere")


def test_a_club_that_the_primary_source_respells_stays_one_club(record, database):
    record(listed("Ashwick", "Dunmere Utd"))

    with database.read() as session:
        assert names.teams(session, "football") == ["Ashwick", "Dunmere", "Grünthal", "Larkfield"]


def test_an_alias_that_is_undone_is_not_learnt_again_and_the_operator_can_name_the_team(record, database, every_sport):
    record(priced("Ashwick", "Dunm"))
    with database.write() as session:
        assert aliases.undo(session, " dunm ", FRIDAY) == ["Dunmere"]
    assert (record(priced("Ashwick", "Dunm")), unknown(database)) == ({}, ["Dunm"])

    with database.write() as session:
        with pytest.raises(UserError, match="No alias that was added or learnt is called 'Dunm'"):
            aliases.undo(session, "Dunm", FRIDAY)
        aliases.add(session, [every_sport["football"]], "Dunm", "dunmere", FRIDAY)
    assert (record(priced("Ashwick", "Dunm")), unknown(database)) == ({("", "Dunm"): "Dunmere"}, [])


@pytest.mark.parametrize(
    "file", [f for f in files(shipped).iterdir() if f.name.endswith(".toml")], ids=lambda f: f.name
)
def test_no_shipped_alias_means_two_teams_or_hides_a_team(file):
    meanings = {}
    for team, spellings in tomllib.loads(file.read_text("utf-8")).items():
        for name in (team, *spellings):
            assert meanings.setdefault(name.casefold(), team) == team
