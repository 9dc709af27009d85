"""/value, a chat's filters for value tips, and what is said while a sport is not ready."""

from dataclasses import replace
from datetime import timedelta

import pytest
from msgspec import structs

from storage.chats import chats, outbox
from tests.kit.builders import KICK_OFF
from tests.kit.stage import VALUE

HOUR = timedelta(hours=1)


def choose(stage, **filters):
    stage.subscribe()
    with stage.database.write() as session:
        chats.set_preferences(session, 7, structs.replace(stage.chat().preferences, **filters), stage.clock.now)


def price(stage, odds, home="Ashwick"):
    stage.clock.now += timedelta(minutes=3)
    stage.fixture(home, odds=VALUE | {"Bet365": (odds, 3.6, 3.6)})
    return stage.publish()


def has_news(stage):
    with stage.database.read() as session:
        return bool(outbox.pending(session, 7))


def test_value_lists_the_best_first_at_the_chat_s_bookmakers_and_each_pick_once(stage):
    stage.subscribe()
    price(stage, 2.1)
    price(stage, 2.16, "Calder")
    stage.fixture("Filler")
    stage.publish()

    everywhere = stage.ask("/value")
    stage.ask("/settings bookmakers coral")

    assert [lines[1:3] for lines in everywhere.paragraphs] == [
        ["Calder at 2.16, Bet365 (seen Fri 17:06)", "Our chance 50.0% · expected +8.0% · unproven"],
        ["Ashwick at 2.10, Bet365 (seen Fri 17:03)", "Our chance 50.0% · expected +5.0% · unproven"],
    ]
    assert [key.label for key in everywhere.buttons[1]] == ["2. I bet this", "2. Why?"]
    assert stage.text("/value").count("2.06, Coral") == 2
    stage.ask("/settings bookmakers bwin")
    assert stage.text("/value").startswith("Nothing is value at your bookmakers")


@pytest.mark.parametrize("filters", [{"min_edge": 0.07}, {"odds_range": (2.14, 3.0)}])
def test_a_better_price_at_the_same_bookmaker_brings_a_tip_within_the_filters_once(stage, filters):
    choose(stage, **filters)
    price(stage, 2.1)
    assert stage.deliver() == [] and stage.text("/value") == "1 value tip is outside your filters (/settings)."

    price(stage, 2.12)
    assert not has_news(stage)
    price(stage, 2.14)
    assert "Ashwick at 2.14" in stage.deliver()[0]

    for odds in (2.1, 2.16):
        price(stage, odds)
        assert stage.deliver() == [] and "Gone" not in stage.text("/tips")
    assert [bet.wager.odds for bet in stage.bets()] == [2.14] and "gone" not in str(stage.edited)


def test_time_alone_brings_a_tip_within_the_filters_and_publish_is_due_then(stage):
    choose(stage, hours_before=3)
    price(stage, 2.1)
    stage.clock.now = KICK_OFF - 3 * HOUR - timedelta(minutes=4)
    due = stage.publish().next_at
    assert stage.deliver() == [] and due == KICK_OFF - 3 * HOUR

    stage.clock.now = due
    stage.publish()

    assert "Ashwick at 2.10" in stage.deliver()[0]


def test_odds_above_the_range_are_left_out_but_no_filler_is(stage):
    choose(stage, odds_range=(1.01, 1.5), hours_before=1, min_edge=0.1)
    stage.fixture("Filler")
    price(stage, 2.1)
    stage.deliver()

    assert [bet.wager.legs[0].home for bet in stage.bets()] == ["Filler"]


@pytest.mark.parametrize("command", ["/tips", "/value"])
def test_a_sport_that_is_loading_or_training_says_so(stage, command):
    ready = stage.bot_context
    stage.subscribe()
    out_of_season = stage.text(command)
    stage.bot_context = replace(ready, sports=[replace(stage.sport, minimum_history=100)])
    loading = stage.text(command)
    stage.bot_context = ready
    stage.fixture(odds=VALUE)
    training = stage.text(command)
    stage.publish()

    assert loading == "Football is still loading its history. Ask again in a while."
    assert training == "Football is still training its models. Ask again in a few minutes."
    assert "still" not in out_of_season + stage.text(command)
