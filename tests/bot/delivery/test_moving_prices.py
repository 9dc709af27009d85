"""A tip lives until its value has gone, and a chat is booked only at a price that can be had."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from betting.prices.quotes import Feed
from betting.tips.journal import Back, Corrected, Gone, Published, Settled, Why
from betting.tips.strategies.fixed_odds import FixedOdds
from betting.tips.strategies.singles import staked
from bot.delivery.news import Composer
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from jobs.upkeep.check import check
from storage.chats import chats, outbox
from storage.db.driver import FAILURES
from tests.kit.bot_api import Refusal, bot_running, eventually
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.moving_prices import CUT, HOUR, held, move, record, story
from tests.kit.stage import FAIR, NO_EDGE, VALUE
from tests.kit.subscribers import Inbox

POLLED = Feed(shelf_life=timedelta(days=1), is_live=True)
AWAY_VALUE = {"Average": FAIR, "Smarkets": FAIR, "Bet365": (1.8, 3.6, 4.2)}


def test_a_cut_price_is_marked_gone_stays_with_its_holder_and_is_booked_for_nobody_else(told):
    move(told, CUT)
    told.subscribe(8)

    assert told.deliver() == [] and told.bets(8) == []
    assert [text for _, _, text in told.edited] == [
        "🚫 Ashwick v Dunmere · Premier League · Sat 15:00\n"
        "Ashwick at 2.10, Bet365 (seen Fri 17:03)\n"
        "The value has gone: the prices have moved\n"
        "Your play-money bet stands: 113.63 at 2.10, Bet365"
    ]
    assert held(told) == [("home", 2.1)] and record(told) == [("Ashwick", 2.1)]
    assert story(told)[1:] == [Gone(Why.NO_VALUE)]


def test_nobody_is_booked_between_a_cut_and_the_decision_on_it(stage):
    move(stage, VALUE)
    stage.fixture(odds=VALUE | {"Bet365": (1.9, 3.6, 3.6)})
    stage.subscribe()

    assert stage.deliver() == [] and "being checked" in stage.text("/tips")

    stage.publish()

    assert "at 2.06, Coral" in stage.deliver()[0] and held(stage) == [("home", 2.06)]


def test_nobody_is_booked_at_a_price_past_its_shelf_life_though_nothing_is_deciding(stage):
    move(stage, VALUE, feed=Feed(shelf_life=HOUR, is_live=True))
    stage.clock.now += HOUR
    stage.subscribe()

    assert stage.deliver() == []
    stage.publish()
    assert stage.deliver() == [] and story(stage)[1:] == [Gone(Why.WITHDRAWN)]


def test_a_bet_that_could_not_be_told_before_its_price_was_cut_is_refunded(stage):
    async def down(batch, lines):
        raise ConnectionError

    stage.subscribe()
    move(stage, VALUE)
    stage.deliver(down)
    move(stage, VALUE | {"Bet365": (1.9, 3.6, 3.6)})

    (message,) = stage.deliver()

    assert "2.10" not in message and held(stage) == [("home", 2.06)]
    assert stage.balance() == 10_000_00 - stage.bets()[1].stake and check(stage.job_context) == []


def test_a_price_that_is_cut_while_a_chat_s_earlier_messages_go_out_is_not_told(stage):
    async def cut(batch, lines):
        stage.fixture("Second", start=KICK_OFF + HOUR, odds=CUT)

    stage.subscribe()
    stage.fixture("Second", start=KICK_OFF + HOUR, odds=VALUE)
    move(stage, VALUE)

    pushed = stage.deliver(cut)
    stage.publish()
    pushed += stage.deliver()

    assert [text.split()[1] for text in pushed] == ["Ashwick"] and held(stage) == [("home", 2.1)]


def test_a_price_that_is_cut_while_its_own_message_is_on_its_way_is_still_marked_gone(stage):
    async def cut(batch, lines):
        move(stage, CUT)

    stage.subscribe()
    move(stage, VALUE)
    stage.deliver(cut)

    assert ["gone" in text for _, _, text in stage.edited] == [True]


def test_a_filler_is_booked_at_its_current_price_or_not_at_all(stage):
    move(stage, NO_EDGE)
    move(stage, NO_EDGE | {"Bet365": (1.85, 3.7, 3.7)})
    stage.subscribe(7)
    stage.deliver()
    move(stage, {"Average": FAIR})
    stage.subscribe(8)
    stage.deliver()

    assert (held(stage, 7), held(stage, 8), record(stage)) == ([("home", 1.85)], [], [("Ashwick", 1.96)])


def test_value_that_comes_back_is_edited_in_and_neither_pushed_nor_booked_again(told):
    move(told, CUT)
    told.deliver()
    move(told, CUT | {"bwin": (2.12, 3.6, 3.6)})

    assert told.deliver() == [] and held(told) == [("home", 2.1)]
    assert "Ashwick at 2.12, bwin" in told.edited[-1][2] and "The value is back" in told.edited[-1][2]
    assert story(told)[1:] == [Gone(Why.NO_VALUE), Back()]


def test_value_that_goes_and_comes_back_before_the_edit_needs_none(told):
    move(told, CUT)
    move(told, VALUE)

    assert (told.deliver(), told.edited) == ([], [])


def test_edits_wait_behind_every_chat_s_new_tips(told):
    async def note(batch, lines):
        edits_so_far.append(len(inbox.edited))

    told.subscribe(8)
    told.deliver()
    told.fixture("Far", start=FRIDAY + timedelta(days=6), odds=VALUE)
    move(told, CUT)
    edits_so_far, inbox = [], Inbox(note)
    asyncio.run(OutboxWorker(told.bot_context, inbox, ChatLocks()).drain())

    assert edits_so_far == [0, 0] and len(inbox.edited) == 2


def test_value_that_goes_only_at_a_chat_s_own_bookmaker_has_gone_for_that_chat_alone(told):
    told.subscribe(8)
    told.ask("/settings bookmakers coral", 8)
    told.deliver()
    move(told, VALUE | {"Coral": (1.9, 3.6, 3.6)})
    told.deliver()

    assert [chat for chat, _, text in told.edited if "gone" in text] == [8] and story(told)[1:] == []


def test_value_that_comes_later_at_a_chat_s_own_bookmaker_is_pushed_then(stage):
    move(stage, VALUE)
    stage.subscribe()
    stage.ask("/settings bookmakers bwin")
    assert stage.deliver() == []

    move(stage, VALUE | {"bwin": (2.08, 3.6, 3.6)})

    assert "Ashwick at 2.08, bwin" in stage.deliver()[0] and held(stage) == [("home", 2.08)]


@pytest.mark.parametrize(("odds", "days"), [(NO_EDGE, 4), (VALUE, 4), (VALUE, 7)])
def test_a_match_a_minute_beyond_the_horizon_is_pushed_when_it_enters_the_record(stage, odds, days):
    stage.subscribe()
    stage.fixture(start=FRIDAY + timedelta(days, minutes=1), odds=odds)
    for _ in range(2):
        due = stage.publish().next_at
        stage.deliver()
        assert len(record(stage)) == len(stage.bets())
        stage.clock.now = due

    assert len(stage.bets()) == 1


def test_a_filler_that_becomes_value_enters_the_record_again_and_is_told_but_not_booked_twice(stage):
    stage.subscribe()
    move(stage, NO_EDGE)
    stage.deliver()
    move(stage, VALUE)

    (message,) = stage.deliver()

    assert message.startswith("⭐") and "This has become value. You hold it at 1.96" in message
    assert held(stage) == [("home", 1.96)] and record(stage) == [("Ashwick", 1.96), ("Ashwick", 2.1)]


def test_a_value_tip_is_booked_against_a_filler_on_the_other_side(stage):
    stage.subscribe()
    move(stage, NO_EDGE)
    stage.deliver()
    move(stage, AWAY_VALUE)
    stage.subscribe(8)
    stage.deliver()

    assert (held(stage, 7), held(stage, 8)) == ([("home", 1.96), ("away", 4.2)], [("away", 4.2)])
    assert check(stage.job_context) == []


def test_where_prices_keep_coming_a_day_s_fillers_are_chosen_at_one_time_from_all_leagues(stage):
    stage.subscribe()
    for league, price in (("E0", 1.9), ("D1", 1.98)):
        for number in range(3):
            odds = NO_EDGE | {"Bet365": (price, 3.5, 3.5)}
            stage.fixture(f"{league} {number}", odds=odds, competition=league, feed=POLLED)
        stage.publish()
        stage.clock.now += HOUR
    assert record(stage) == []

    stage.clock.now = utc("2026-04-18T09:00")
    stage.publish()

    assert record(stage) == [("D1 0", 1.98), ("D1 1", 1.98), ("D1 2", 1.98)]


def test_a_bet_is_void_if_the_match_turns_out_to_have_begun_before_its_chat_was_told(told):
    told.clock.now = KICK_OFF - HOUR
    told.subscribe(8)
    told.deliver()
    told.result("Ashwick", "Dunmere", 1, 0)
    told.settle()
    told.deliver()
    told.result("Ashwick", "Dunmere", 1, 0, start=KICK_OFF - 2 * HOUR)
    told.settle()

    (correction,) = told.deliver()

    assert "void: already started" in correction and told.pushed[-1][0].chat == 8
    assert told.balance(8) == 10_000_00 < told.balance(7) and check(told.job_context) == []


def test_a_tip_is_void_in_the_record_if_the_match_turns_out_to_have_begun_before_it(stage):
    stage.fixture(odds=VALUE)
    stage.clock.now = KICK_OFF - HOUR
    stage.publish()
    stage.result("Ashwick", "Dunmere", 1, 0, start=KICK_OFF - 2 * HOUR)
    stage.settle()

    assert story(stage)[-1].outcome.void and check(stage.job_context) == []


class HomeTreble(FixedOdds):
    def tips(self, board, changed, record):
        singles = list(self.singles(board, self.picks(board.events.values())))
        legs = [single.legs[0] for single in singles if single.legs[0].pick.selection == "home"]
        return [] if record else [staked(self.wager(self.priced_legs(legs, board)[0]))]


@pytest.mark.parametrize(("odds", "booked"), [(NO_EDGE, True), (AWAY_VALUE, False)])
def test_a_treble_goes_with_singles_on_its_own_sides_and_never_against_one(stage, odds, booked):
    stage.sport = replace(stage.sport, strategies=[HomeTreble(name="value"), stage.sport.strategies[0]])
    stage.subscribe()
    stage.press("follow:on:football/value")
    stage.fixture("Calder")
    stage.fixture("Eastmoor")
    move(stage, odds)

    heard = "\n".join(stage.deliver())

    assert [len(bet.wager.legs) for bet in stage.bets()] == [1, 1, 1, *[3] * booked]
    assert ("Treble: " in heard) == booked


def test_a_match_that_moves_far_ahead_is_marked_gone_and_its_bet_is_void_after_48_hours(told):
    told.fixture(start=KICK_OFF + timedelta(days=3), odds=VALUE)
    told.publish()
    told.settle()
    told.deliver()

    assert "moved to another date" in told.edited[0][2] and "stands" not in told.edited[0][2]
    assert told.bets()[0].outcome is None

    told.clock.now = KICK_OFF + timedelta(hours=49)
    told.settle()
    assert told.bets()[0].outcome.void


def test_tips_shows_today_s_price_beside_the_bet_that_is_held_and_what_has_gone(told):
    assert "stake 113.63" in told.text("/tips")

    move(told, VALUE | {"Bet365": (1.9, 3.6, 3.6)})
    assert "Ashwick at 2.06, Coral" in told.text("/tips") and "Booked: 113.63 at 2.10, Bet365" in told.text("/tips")

    move(told, CUT)
    assert (
        told.text("/tips")
        == "Gone since you were booked\n🚫 Ashwick v Dunmere · Ashwick at 2.10 · the prices have moved"
    )


def test_the_journal_tells_a_tip_s_whole_life_and_cannot_be_changed(told):
    move(told, CUT)
    move(told, VALUE)
    for score in ((1, 0), (1, 1)):
        told.result("Ashwick", "Dunmere", *score)
        told.settle()

    assert list(map(type, story(told))) == [Published, Gone, Back, Settled, Corrected]
    assert [entry.outcome.legs[0].score for entry in story(told)[3:]] == [(1, 0), (1, 1)]
    for statement in ("DELETE FROM journal", "UPDATE journal SET kind = 'back'"):
        with pytest.raises(FAILURES, match="append-only"), told.database.write() as session:
            session.connection().exec_driver_sql(statement)


def test_a_group_that_becomes_a_supergroup_is_not_told_again(told):
    with told.database.write() as session:
        chats.renumber(session, 7, -7)
    told.press("follow:on:football/daily", -7)
    move(told, CUT)
    move(told, VALUE)

    assert Composer(told.bot_context).prepare(-7).messages == []


def test_on_telegram_the_tip_s_own_message_is_edited_also_after_an_outage_or_if_another_is_deleted(stage):
    def down_once(method, chat):
        api.fault = lambda method, chat: None
        raise Refusal(502, "Bad Gateway")

    move(stage, VALUE)
    with bot_running(stage.bot_context) as api:
        api.subscribe(7)
        api.subscribe(8)
        kept, deleted = (eventually(lambda c=chat: [m for m in api.to(c) if "⭐" in m.text])[0] for chat in (7, 8))
        api.sent.remove(deleted)
        before, api.fault = len(api.sent), down_once
        move(stage, CUT)

        def is_done():
            stage.clock.now += timedelta(seconds=1)
            with stage.database.read() as session:
                return not outbox.pending(session, 7) and not outbox.pending(session, 8)

        eventually(is_done)

    assert "The value has gone" in kept.text and kept.edits == 1 and len(api.sent) == before


def test_match_shows_an_open_tip_as_value_does_after_a_later_sharp_price(told):
    told.clock.now += 2 * HOUR
    told.fixture(odds={"Smarkets": FAIR}, origin="live", feed=Feed(POLLED.shelf_life, is_live=True))
    told.publish()

    assert "Ashwick at 2.10, Bet365" in told.text("/value")
    assert "⭐ Ashwick" in told.text("/match ashwick") and "best 2.10, Bet365" in told.text("/match ashwick")


def test_match_stars_nothing_that_has_not_been_tipped(stage):
    stage.subscribe()
    stage.fixture(odds=VALUE, start=FRIDAY + timedelta(days=9))
    stage.publish()

    shown = stage.text("/match ashwick")

    assert "best 2.10, Bet365" in shown and "⭐" not in shown
