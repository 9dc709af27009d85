"""Groups and channels as Telegram runs them, and a second copy of the bot."""

import asyncio
import logging
from dataclasses import replace
from datetime import timedelta

import pytest
from telegram import Bot

from bot.adapters.admins import REMEMBERED, VALID, Admins, Press
from jobs.upkeep.operator_alerts import alert_operators
from storage.chats import outbox
from storage.status import health
from tests.kit.bot_api import ANONYMOUS, TOKEN, BotApi, Refusal, bot_running, eventually
from tests.kit.servers import serving
from tests.kit.stage import VALUE

GROUP, CHANNEL, ADMIN, MEMBER, HIDDEN, OPERATOR = -50, -1000077, 5, 6, 9, 1
AS_GROUP = {"user": ANONYMOUS, "sender_chat": {"id": GROUP, "type": "supergroup"}}
MUTES = [
    Refusal(400, "Bad Request: not enough rights to send text messages to the chat"),
    Refusal(400, "Bad Request: have no rights to send a message"),
    Refusal(400, "Bad Request: need administrator rights in the channel chat"),
    Refusal(400, "Bad Request: TOPIC_CLOSED"),
    Refusal(400, "Bad Request: CHAT_RESTRICTED"),
    Refusal(403, "Forbidden: CHAT_WRITE_FORBIDDEN"),
]


@pytest.fixture
def api(stage):
    api = BotApi()
    api.admins, api.channels, api.statuses = {GROUP: [ADMIN]}, {CHANNEL}, {HIDDEN: "left"}
    with bot_running(stage.bot_context, api):
        yield api


def pending(stage, chat=GROUP):
    with stage.database.read() as session:
        return outbox.pending(session, chat)


def report(stage):
    with stage.database.read() as session:
        return health.read(session, [], stage.clock.now)


def wake(stage, kind=outbox.News.TIPS):
    with stage.database.write() as session:
        outbox.post(session, [GROUP], kind, stage.clock.now)


def test_an_anonymous_admin_subscribes_with_start_and_the_button_which_a_member_cannot_press(stage, api):
    offer = api.ask(GROUP, "/start", **AS_GROUP)
    assert "admins" in api.press(offer, "18", MEMBER) and stage.chat(GROUP) is None

    assert api.press(offer, "18", HIDDEN) == "" and stage.chat(GROUP).subscribed
    assert "admins" in api.press(offer, "", HIDDEN, data="sport:off:football")
    assert "admins" in api.press(api.ask(GROUP, "/forget", **AS_GROUP), "Erase", HIDDEN) and stage.chat(GROUP)


def test_a_stranger_cannot_subscribe_a_group_unless_an_anonymous_admin_has_asked(stage, api):
    offer = api.ask(GROUP, "/start", user=MEMBER)

    assert "admins" in api.press(offer, "18", HIDDEN) and stage.chat(GROUP) is None
    api.statuses[11] = "creator"  # missing from the list, but owned up to when asked for by id
    assert api.press(offer, "18", 11) == ""


def test_an_anonymous_admin_confirms_any_press_once_by_sending_its_code(stage, api):
    stage.subscribe(GROUP)
    question, bankroll = api.ask(GROUP, "/reset", **AS_GROUP), stage.chat(GROUP).bankroll
    confirm = api.press(question, "anew", HIDDEN).partition("send ")[2]
    api.press(question, "Cancel", MEMBER)
    assert "admins" in api.ask(GROUP, confirm, user=MEMBER).text and stage.chat(GROUP).bankroll == bankroll

    api.say(GROUP, confirm, **AS_GROUP)

    eventually(lambda: "You have a new bankroll" in question.text)
    assert "out of date" in api.ask(GROUP, confirm, **AS_GROUP).text


def test_what_is_known_of_admins_expires():
    api, now = BotApi(), [0.0]
    api.admins, api.statuses = {GROUP: [ADMIN]}, {HIDDEN: "left"}

    async def run(url):
        async with Bot(TOKEN, base_url=f"{url}/bot") as bot:
            admins = Admins(bot, lambda: now[0])
            admins.note_anonymous_start(GROUP)
            code = admins.hold(GROUP, HIDDEN, Press("cancel", 1, None))
            assert await admins.includes(GROUP, ADMIN) and admins.confirm(GROUP - 1, code) is None
            api.admins, now[0] = {}, REMEMBERED
            assert not await admins.includes(GROUP, ADMIN) and await admins.may_have_started(GROUP, HIDDEN)
            now[0] = VALID
            assert admins.confirm(GROUP, code) is None and not await admins.may_have_started(GROUP, HIDDEN)

    with serving(api.answer) as url:
        asyncio.run(run(url))


def test_a_press_and_a_command_are_answered_while_the_admins_cannot_be_looked_up(api):
    api.refusals["getChatAdministrators"] = Refusal(502, "Bad Gateway")

    assert "try again" in api.press(api.ask(GROUP, "/start", user=ADMIN), "18", ADMIN)
    assert "try again" in api.ask(GROUP, "/stop", user=ADMIN).text


def test_a_mute_is_waited_out_quietly_and_the_tip_follows_when_it_ends(stage, caplog):
    api, left = BotApi(), MUTES * 2

    def fault(method, chat):
        if left:
            raise left.pop()

    def has_arrived():
        assert stage.chat(GROUP).subscribed and not report(stage).problems
        if all(row.retry_at for row in pending(stage)):
            assert len(pending(stage)) <= 1
            wake(stage)
        return "Ashwick" in api.heard(GROUP)

    api.fault = fault
    stage.subscribe(GROUP)
    stage.fixture(odds=VALUE)
    stage.publish()
    with bot_running(stage.bot_context, api):
        eventually(has_arrived)

    assert len(stage.bets(GROUP)) == 1
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING or record.exc_info]


def test_an_edit_that_a_mute_refuses_is_made_when_it_ends(stage, api):
    stage.subscribe(GROUP)
    stage.fixture(odds=VALUE)
    stage.publish()
    (tip,) = eventually(lambda: not pending(stage) and api.to(GROUP))
    api.refusals["editMessageText"] = MUTES[0]
    stage.clock.now += timedelta(minutes=1)
    stage.fixture(odds=VALUE | {"Bet365": (1.9, 3.6, 3.6), "Coral": (1.9, 3.6, 3.6)})
    stage.publish()
    eventually(lambda: any(row.attempts for row in pending(stage)))

    api.refusals.clear()
    wake(stage, outbox.News.EDITS)

    eventually(lambda: "gone" in tip.text)


def test_a_channel_is_announced_only_once_the_bot_can_post_there(stage, api):
    before = api.membership(CHANNEL, "administrator", by=OPERATOR, can_post_messages=False)
    eventually(lambda: "cannot post" in api.heard(OPERATOR))
    assert stage.chat(CHANNEL) is None and "now go" not in api.heard(OPERATOR)

    api.membership(CHANNEL, "administrator", by=OPERATOR, was=before, can_post_messages=True)

    eventually(lambda: "now go" in api.heard(OPERATOR))
    assert stage.chat(CHANNEL).subscribed


def test_a_group_is_greeted_with_the_button_once_as_soon_as_the_bot_may_write(stage, api):
    muted = api.membership(GROUP, "restricted", by=MEMBER)
    member = api.membership(GROUP, "member", by=ADMIN, was=muted)
    api.membership(GROUP, "administrator", by=ADMIN, was=member)
    api.membership(7, "member", by=7)
    api.say(GROUP, "/id", user=MEMBER)
    eventually(lambda: "user id" in api.heard(GROUP))
    greeting, _ = api.sent

    assert api.press(greeting, "18", ADMIN) == "" and stage.chat(GROUP).subscribed


def test_a_greeting_does_not_get_round_the_invitation_unless_an_operator_added_the_bot(stage):
    with bot_running(replace(stage.bot_context, invite="s3same")) as api:
        api.membership(GROUP, "member", by=ADMIN)
        api.membership(GROUP - 1, "member", by=OPERATOR)
        (closed,), (opened,) = (eventually(lambda c=chat: api.to(c)) for chat in (GROUP, GROUP - 1))

    assert not closed.buttons and "/start@TestTipsterBot" in closed.text and opened.buttons


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ("terminated by other getUpdates request; make sure that only one bot instance is running", "second copy"),
        ("can't use getUpdates method while webhook is active", "webhook"),
    ],
)
def test_a_409_shows_in_status_and_reaches_the_operators_and_so_does_its_end(stage, description, cause):
    api, jobs = BotApi(), replace(stage.job_context, admins=[OPERATOR])
    api.refusals["getUpdates"] = Refusal(409, f"Conflict: {description}")
    with bot_running(stage.bot_context, api):
        eventually(lambda: report(stage).problems)
        api.refusals.clear()
        alert_operators(jobs)
        eventually(lambda: cause in api.heard(OPERATOR))
    assert cause in stage.text("/status", OPERATOR)

    for _ in range(2):
        stage.clock.now += timedelta(minutes=10)
        alert_operators(jobs)

    assert not report(stage).problems and "✅ telegram works again." in "".join(stage.deliver())
