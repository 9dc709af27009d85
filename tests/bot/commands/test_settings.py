from datetime import time, timedelta

import pytest

from betting.bets.staking import Staking
from betting.prices.bookmakers import bookmaker, by_country
from sources.feeds.kambi.operators import NAMES
from sources.feeds.odds_api.queries import FIRMS
from tests.kit.stage import VALUE


@pytest.fixture(autouse=True)
def subscribed(stage):
    stage.subscribe()


def labels(reply):
    return [key.label for row in reply.buttons for key in row]


def test_values_are_typed_in_either_language(stage):
    for typed in ("tysta timmar 22 till 7", "insats fast 25", "dagsrapport av", "odds bråk", "least edge 2,5%"):
        stage.ask(f"/settings {typed}")
    stage.ask("/settings odds 1/2 to 4")
    stage.ask("/settings timmar före start 2 dygn")

    mine = stage.chat().preferences
    assert (mine.quiet, mine.staking, mine.digest) == ((time(22), time(7)), Staking(flat=25_00), None)
    assert (mine.odds_format, mine.min_edge, mine.odds_range, mine.hours_before) == ("fractional", 0.025, (1.5, 4), 48)


def test_a_wrong_filter_says_what_to_type_and_changes_nothing(stage):
    before = stage.chat()
    for typed in ("edge 50", "edge nan", "range 3", "range 0.5-2", "range 1/0-2", "hours 0", "hours 999"):
        assert stage.text(f"/settings {typed}").startswith("Give ")
    assert stage.chat() == before


def test_a_filter_that_is_lifted_brings_the_tip_that_it_held_back(stage):
    stage.press("follow:off:football/daily")
    stage.press("follow:on:football/value")
    stage.press("set:range:1-2")
    stage.fixture(odds=VALUE)
    stage.publish()
    assert stage.deliver() == []

    stage.press("set:range:any")

    assert "Ashwick at 2.10" in stage.deliver()[0]


def test_typed_leagues_are_obeyed(stage):
    assert stage.text("/settings leagues premier league").startswith("Leagues: Premier League\n")
    assert stage.chat().preferences.muted == ("D1",)
    assert "“narnia” was left out" in stage.text("/settings ligor bundesliga och narnia")
    assert stage.chat().preferences.muted == ("E0",)
    stage.ask("/settings leagues all")
    assert stage.chat().preferences.muted == ()


def test_one_unknown_bookmaker_does_not_reject_the_others_and_none_needs_a_price(stage):
    said = stage.text("/settings bookmakers bet365 coral, nosuchbook, svenska spel")

    assert stage.chat().preferences.bookmakers == ("Bet365", "Coral", "Svenska Spel")
    assert "“nosuchbook” was left out" in said and "no prices lately from Bet365, Coral, Svenska Spel" in said


def test_the_chat_s_own_country_comes_first_and_decides_which_unibet_is_meant(stage):
    stage.ask("/settings zone stockholm")

    assert labels(stage.ask("/settings bookmakers unibet"))[0] == "✅ Sweden"
    assert stage.chat().preferences.bookmakers == ("Unibet (SE)",)


def test_bookmakers_with_no_prices_are_marked_and_an_unlisted_one_with_prices_is_offered(stage):
    stage.fixture(odds=VALUE | {"Corner Shop": (1.9, 3.6, 3.6)})

    assert {"Coral", "Betfred ∅"} <= set(labels(stage.press("books:GB")))
    assert "Corner Shop" in labels(stage.press("books:"))


def test_every_bookmaker_that_a_feed_names_is_on_the_list():
    named = {name for name in (*FIRMS.values(), *NAMES.values()) if bookmaker(name).can_be_tipped}

    assert named <= {name for names in by_country().values() for name in names}


def test_a_question_outlasts_a_mistyped_answer_but_not_another_command_or_an_hour(stage):
    for typed in ("/settings hours", "soon", "36"):
        stage.ask(typed)
    for typed in ("/settings hours", "/reset abc", "12"):
        stage.ask(typed)
    stage.ask("/settings hours")
    stage.clock.now += timedelta(hours=1)

    assert "no command" in stage.text("6")
    assert stage.chat().preferences.hours_before == 36


def test_a_bet_has_not_gone_because_its_bookmaker_was_dropped(stage):
    stage.fixture(odds=VALUE)
    stage.publish()
    assert stage.deliver()

    stage.ask("/settings bookmakers bwin")

    assert "Gone" not in stage.text("/tips")
