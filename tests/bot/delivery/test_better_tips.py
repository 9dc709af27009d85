"""A value tip's message keeps its edge current, and a chat is told again when the tip is clearly better for it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from jobs.upkeep.check import check
from tests.kit.moving_prices import CUT, held, move
from tests.kit.stage import VALUE


def bet365(odds):
    """The fair odds are 2.00."""
    return VALUE | {"Bet365": (odds, 3.4, 3.4)}


async def down(batch, lines):
    raise ConnectionError


@pytest.mark.parametrize(("odds", "edge"), [(2.14, "+7.0%"), (2.07, "+3.5%")])
def test_a_small_move_is_edited_in_and_not_pushed(told, odds, edge):
    move(told, bet365(odds))

    assert told.deliver() == [] and held(told) == [("home", 2.1)]
    ((_chat, _message, edited),) = told.edited
    assert f"Ashwick at {odds}, Bet365" in edited and f"expected {edge}" in edited


def test_a_restless_price_brings_few_edits_and_the_last_one_is_current(told):
    for odds in (2.12, 2.14) * 4 + (2.08,):
        move(told, bet365(odds))
        told.deliver()
    assert len(told.edited) == 3

    told.clock.now = told.publish().next_at
    told.publish()
    told.deliver()

    assert "Ashwick at 2.08" in told.edited[-1][2]


def test_an_edge_that_has_grown_by_three_points_is_pushed_once_and_not_booked_again(told):
    move(told, bet365(2.16))

    assert told.deliver() == [
        "📈 The edge has grown from +5.0% to +8.0%\n⭐ Ashwick v Dunmere · Premier League · Sat 15:00\n"
        "Ashwick at 2.16, Bet365 (seen Fri 17:06)\nOur chance 50.0% · expected +8.0% · unproven\n"
        "Take 2.03 or better\nPlay money is already booked: 113.63 at 2.10, Bet365"
    ]
    assert "2.16, Bet365" in str(told.press(told.buttons[0][0].data).paragraphs)
    assert [text for _chat, _message, text in told.edited] == [
        "Ashwick v Dunmere: Ashwick\nA later message has this tip's price."
    ]
    for odds in (2.1, 2.16, 2.2):
        move(told, bet365(odds))
        assert told.deliver() == []
    assert held(told) == [("home", 2.1)] and check(told.job_context) == []


def test_a_tip_at_the_least_edge_that_grows_to_twenty_per_cent_is_pushed(stage):
    stage.subscribe()
    move(stage, CUT | {"Bet365": (1.8, 3.6, 4.056)})
    stage.deliver()
    move(stage, CUT | {"Bet365": (1.8, 3.4, 4.8)})

    assert stage.deliver()[0].startswith("📈 The edge has grown from +1.4% to +20.0%")


def test_the_later_message_is_the_one_that_says_gone(told):
    told.subscribe(8)
    move(told, bet365(2.2))
    told.deliver()
    (first,) = (message for chat, message, _text in told.edited if chat == 7)
    later = 1 + [batch.chat for batch, _text in told.pushed[1:]].index(7)
    move(told, CUT)
    told.deliver()

    (gone,) = (message for chat, message, text in told.edited if chat == 7 and "has gone" in text)
    assert gone == later != first


def test_a_push_that_failed_is_sent_again_unless_the_price_has_fallen_back(told):
    move(told, bet365(2.2))
    told.deliver(down)
    told.clock.now += timedelta(minutes=5)
    assert "to +10.0%" in told.deliver()[0]

    move(told, bet365(2.3))
    told.deliver(down)
    move(told, bet365(2.2))
    assert told.deliver() == []


def test_value_at_a_bookmaker_that_the_chat_has_changed_to_is_pushed(told):
    told.ask("/settings bookmakers bwin")
    assert told.deliver() == []

    move(told, VALUE | {"bwin": (2.08, 3.6, 3.6)})
    assert told.deliver()[0].startswith("🔔 Now value at bwin\n⭐ Ashwick")
    told.ask("/settings bookmakers coral")
    assert told.deliver()[0].startswith("🔔 Now value at Coral\n⭐ Ashwick")
    told.ask("/settings bookmakers bet365, bwin")
    assert told.deliver() == []


def test_a_bookmaker_that_had_the_value_when_the_chat_was_told_is_no_news(stage):
    stage.subscribe()
    stage.ask("/settings bookmakers bet365, coral")
    move(stage, VALUE)
    stage.deliver()

    move(stage, bet365(1.9))

    assert stage.deliver() == [] and "Ashwick at 2.06, Coral" in stage.edited[-1][2]


@pytest.mark.parametrize(("bet", "pushes"), [("ashwick 2.10 50", 0), ("dunmere 3.60 50", 1)])
def test_a_chat_that_has_recorded_that_bet_is_not_told_again(told, bet, pushes):
    told.ask(f"/bet {bet}")
    move(told, bet365(2.2))

    assert len(told.deliver()) == pushes


def test_a_leg_of_a_multiple_or_an_undone_bet_does_not_count_as_that_bet(told):
    told.fixture("Leeds")
    told.ask("/bet ashwick 2.10 + leeds 1.96 10")
    told.press(told.ask("/bet ashwick 2.10 50").buttons[0][0].data)
    move(told, bet365(2.2))

    assert "The edge has grown" in told.deliver()[0]


def test_a_restart_does_not_tell_of_a_grown_edge_once_more(told):
    move(told, bet365(2.2))
    told.deliver()
    told.bot_context, told.job_context = replace(told.bot_context), replace(told.job_context)
    move(told, bet365(2.21))

    assert told.deliver() == [] and held(told) == [("home", 2.1)]


@pytest.mark.parametrize("command", ["/stop", "/settings range 1.5-2.15"])
def test_a_chat_that_would_not_get_the_tip_now_is_not_told_again(told, command):
    told.ask(command)
    move(told, bet365(2.2))

    assert told.deliver() == []


def test_leaving_daily_for_value_sends_nothing_again_until_the_tip_is_better(told):
    told.press("follow:off:football/daily")
    told.press("follow:on:football/value")
    assert told.deliver() == []

    move(told, bet365(2.2))

    (again,) = told.deliver()
    assert "The edge has grown" in again and held(told) == [("home", 2.1)]
