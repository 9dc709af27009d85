"""Aliases belong to a source, and fixtures teach them."""

import tomllib
from datetime import timedelta
from importlib.resources import files

import pytest

from betting.errors import UserError
from betting.events.facts import Schedule
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import Prices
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
    said = [(Prices(books(Coral=(2.0, 3.4, 3.6))), FRIDAY)]
    return EventReport(origin, SourceRank.SECONDARY, competition, home, away, start.date(), said, listed_start=start)


@pytest.fixture
def record(database):
    def record(*reports):
        Recorder(database, "football", SHIPPED, live=True).record(ParsedBatch(list(reports)), FRIDAY)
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
    assert record(priced("Ashwick", "DM Rovers")) == {("feed", "DM Rovers"): "Dunmere"}
    assert quoted(database) == [("Ashwick", "Dunmere")]


@pytest.mark.parametrize(
    "report",
    [
        priced("Ashwick", "Dunmere FC", KICK_OFF + timedelta(hours=2)),
        priced("Ashwick", "Dunmere FC", competition="E1"),
        priced("Dunmere FC", "Ashwick"),
        priced("Ashwik", "Dunmere FC Women"),
        priced("Ashwick", "TBD Away"),
    ],
    ids=["another start", "another league", "the other way round", "no side agrees", "a placeholder"],
)
def test_likeness_alone_teaches_nothing(record, database, report):
    assert record(report) == {}
    assert quoted(database) == [] and unknown(database)


@pytest.mark.parametrize(
    "first, away, team", [("The Ashes", "DM", "Dunmere"), ("FC Grunthal 04", "Larks", "Larkfield")]
)
def test_a_side_that_is_spelt_much_like_its_team_counts_once_the_league_and_start_agree(record, first, away, team):
    assert record(priced(first, away))["feed", away] == team


def test_one_name_leads_to_the_next(record):
    learnt = record(priced("DM", "Larks", LATER), priced("Ashwick", "DM"), priced("Greens", "Larks"))

    assert learnt == {("feed", "DM"): "Dunmere", ("feed", "Larks"): "Larkfield", ("feed", "Greens"): "Grünthal"}


def test_a_name_of_which_two_fixtures_say_different_things_stays_unknown(record, database):
    assert record(priced("Ashwick", "City"), priced("Grünthal", "City")) == {}
    assert unknown(database) == ["City"]


def test_an_alias_holds_for_its_own_source_alone(record, database):
    record(priced("Ashwick", "DM"))

    with database.read() as session:
        known = names.Names(session, "football", SHIPPED)
    assert (known.team("DM", "feed/results"), known.team("DM", "other")) == ("Dunmere", None)
    assert (known.team("Dunmere", "other"), known.team("Dunmere", "primary")) == ("Dunmere Town", "Dunmere")


def test_a_club_that_the_primary_source_respells_stays_one_club(record, database):
    record(listed("Ashwick", "Dunmere Utd"))

    with database.read() as session:
        assert names.teams(session, "football") == ["Ashwick", "Dunmere", "Grünthal", "Larkfield"]


def test_an_alias_that_is_undone_is_not_learnt_again_and_the_operator_can_name_the_team(record, database, every_sport):
    record(priced("Ashwick", "DM"))
    with database.write() as session:
        assert aliases.undo(session, " dm ", FRIDAY) == ["Dunmere"]
    assert (record(priced("Ashwick", "DM")), unknown(database)) == ({}, ["DM"])

    with database.write() as session:
        with pytest.raises(UserError, match="No alias that was added or learnt is called 'DM'"):
            aliases.undo(session, "DM", FRIDAY)
        aliases.add(session, [every_sport["football"]], "DM", "dunmere", FRIDAY)
    assert (record(priced("Ashwick", "DM")), unknown(database)) == ({("", "DM"): "Dunmere"}, [])


@pytest.mark.parametrize(
    "file", [f for f in files(shipped).iterdir() if f.name.endswith(".toml")], ids=lambda f: f.name
)
def test_no_shipped_alias_means_two_teams_or_hides_a_team(file):
    meanings = {}
    for team, spellings in tomllib.loads(file.read_text("utf-8")).items():
        for name in (team, *spellings):
            assert meanings.setdefault(name.casefold(), team) == team
