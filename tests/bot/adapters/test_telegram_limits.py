"""Telegram's limits on sending, with their seconds scaled down."""

import asyncio
import threading
import time
from datetime import timedelta

from betting.notices import Recovered
from bot.adapters.pacing import COMMAND_BURST, COMMAND_GAP, REFUSALS, Limits, Pace, Pacer, Throttle
from storage.chats import outbox
from tests.kit.bot_api import BotApi, Refusal, bot_running, eventually
from tests.kit.stage import NO_EDGE, VALUE

GROUP, ADMIN, MEMBER = -50, 5, 6


def value_tips(stage, number):
    for n in range(number):
        stage.fixture(f"Team {n}", odds=VALUE)
    stage.publish()


def tips_to(api, chat):
    return [message for message in api.to(chat) if "⭐" in message.text]


def send_times(chat, number, urgent):
    """When the real limits let each of these messages go."""
    times = [0.0]
    pacer = Pacer(seconds=lambda: times[-1])
    for _ in range(number):
        times.append(times[-1] + pacer.delay(chat, urgent=urgent))
        pacer.count(chat)
    return times[1:]


def test_a_chat_gets_three_messages_at_once_and_then_one_a_second():
    assert send_times(7, 100, urgent=True) == [0, 0, *range(98)]


def test_a_group_gets_twenty_messages_a_minute_of_which_replies_may_take_fifteen():
    for urgent, most in ((True, 20), (False, 15)):
        times = send_times(GROUP, 100, urgent)
        assert max(sum(start <= at <= start + 60 for at in times) for start in times) == most


def test_only_a_run_of_429s_slows_the_whole_bot():
    def wait_after(refusals):
        pacer, began = Pacer(Limits(chat_gap=0.2)), time.monotonic()
        for chat in range(refusals):
            pacer.refused(chat, 60)
        asyncio.run(pacer.turn())
        return time.monotonic() - began

    assert wait_after(REFUSALS - 1) < 0.19 < wait_after(REFUSALS)


def test_tips_go_ahead_of_replies_that_have_used_up_a_group_s_minute(stage):
    stage.subscribe(GROUP)
    with bot_running(stage.bot_context, limits=Limits(gap=0, chat_gap=0)) as api:
        for _ in range(15):
            api.ask(GROUP, "/id", user=MEMBER)
        for _ in range(10):
            api.say(GROUP, "/id", user=MEMBER)
        value_tips(stage, 3)

        eventually(lambda: len(tips_to(api, GROUP)) == 3)
        assert len(api.to(GROUP)) == 18


def test_a_tip_does_not_wait_behind_an_edit_that_waits_for_the_group_s_next_minute(stage):
    stage.subscribe(GROUP)
    value_tips(stage, 1)
    with bot_running(stage.bot_context, limits=Limits(gap=0, chat_gap=0)) as api:
        (first,) = eventually(lambda: tips_to(api, GROUP))
        for _ in range(14):
            api.ask(GROUP, "/id", user=MEMBER)
        stage.clock.now += timedelta(minutes=1)
        stage.fixture("Team 0", odds=NO_EDGE)
        stage.publish()
        time.sleep(0.6)  # for the worker to find that the edit must wait
        stage.fixture("Calder", odds=VALUE)
        stage.publish()

        eventually(lambda: "Calder" in api.heard(GROUP))
        assert first.edits == 0


def test_one_member_s_commands_do_not_pile_up_in_front_of_another_s(stage):
    released = threading.Event()
    with bot_running(stage.bot_context) as api:
        api.admins, api.fault = {GROUP: [ADMIN]}, lambda method, chat: released.wait(20)
        for _ in range(30):
            api.say(GROUP, "/id", user=MEMBER)
        api.say(GROUP, "/stop", user=ADMIN)
        eventually(lambda: "getChatAdministrators" in api.calls)
        released.set()
        eventually(lambda: "/start first" in api.heard(GROUP))

    assert api.heard(GROUP).count("Your user id") == 1 + 5  # the one under way, and the latest five


def test_a_429_holds_only_its_own_chat_which_is_not_asked_again_meanwhile(stage):
    held, asked, api = range(10, 16), [], BotApi()

    def fault(method, chat):
        if chat in held:
            asked.append(chat)
            raise Refusal(429, "Too Many Requests: retry after 600", retry_after=600)

    api.fault = fault
    for chat in (*held, 7):
        stage.subscribe(chat)
    for _ in range(12):  # more rows than one look at the outbox takes in
        with stage.database.write() as session:
            outbox.post(session, held, outbox.News.RESULTS, stage.clock.now.replace(year=2020))
    value_tips(stage, 1)
    with bot_running(stage.bot_context, api):
        eventually(lambda: tips_to(api, 7))
        assert api.ask(8, "/id").text == "Your user id is 8."

    assert sorted(asked) == list(held) and stage.chat(10).subscribed


def test_a_reply_that_gets_a_429_is_sent_after_the_wait(stage):
    def once(method, chat):
        api.fault = lambda method, chat: None
        raise Refusal(429, "Too Many Requests: retry after 1", retry_after=1)

    with bot_running(stage.bot_context) as api:
        api.fault, began = once, time.monotonic()
        assert api.ask(7, "/id").at - began >= 1


def test_a_long_batch_is_paced_and_no_part_of_it_comes_twice(stage):
    stage.subscribe()
    value_tips(stage, 3)
    with stage.database.write() as session:
        for letter in "abcd":
            outbox.post_notice(session, [7], Recovered(letter * 3000), stage.clock.now)
    with bot_running(stage.bot_context, limits=Limits(gap=0, chat_gap=0.2)) as api:
        eventually(lambda: "ddd" in api.heard(7))

    assert [message.text.removeprefix("✅ ")[0] for message in api.sent] == [*"⭐⭐⭐abcd"] and len(stage.bets()) == 3
    assert api.sent[-1].at - api.sent[0].at > 0.6


def test_stop_ends_a_batch_that_is_waiting_for_its_turn(stage):
    stage.subscribe()
    value_tips(stage, 6)
    with bot_running(stage.bot_context, limits=Limits(gap=0, chat_gap=0.5)) as api:
        eventually(lambda: len(api.sent) >= 3)
        api.say(7, "/stop")
        eventually(lambda: "Stopped" in api.heard(7))

    assert len(tips_to(api, 7)) < 6 and "Stopped" in api.sent[-1].text


def test_presses_in_a_group_are_answered_at_once_and_their_edits_merge(stage):
    api = BotApi()
    api.admins = {GROUP: [ADMIN]}
    with bot_running(stage.bot_context, api, Limits(gap=0, chat_gap=0.3)):
        welcome = api.subscribe(GROUP, ADMIN)
        for state in ("on", "off") * 12:
            api.press(welcome, "", ADMIN, data=f"sport:{state}:football")
        eventually(lambda: "sport:on:football" in welcome.buttons.values())

    assert welcome.edits < 14 and "sport:on:football" in welcome.buttons.values()
    assert api.calls.count("getChatAdministrators") == 1


def test_a_flood_is_warned_once_and_again_only_after_a_full_pause():
    times = [0.0]
    throttle = Throttle(lambda: times[-1])
    flood = [Pace.FINE] * COMMAND_BURST + [Pace.WARN, Pace.DROP]

    assert [throttle.admit("ann") for _ in flood] == flood
    assert throttle.admit("bob") is Pace.FINE
    times.append(COMMAND_GAP)
    assert [throttle.admit("ann"), throttle.admit("ann")] == [Pace.FINE, Pace.DROP]
    times.append((COMMAND_BURST + 1) * COMMAND_GAP)
    assert [throttle.admit("ann") for _ in flood] == flood
