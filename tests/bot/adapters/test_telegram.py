"""The adapter, through python-telegram-bot and the stand-in for the Bot API."""

import asyncio
import threading
from dataclasses import replace
from datetime import timedelta

import pytest

from betting.errors import UserError
from bot.adapters import telegram
from storage.db.driver import execute
from storage.status import bot_address
from tests.kit.bot_api import TOKEN, BotApi, Refusal, bot_running, eventually
from tests.kit.servers import serving

GROUP, SUPERGROUP, CHANNEL, ADMIN, MEMBER, OPERATOR = -50, -1000050, -1000077, 5, 6, 1


@pytest.fixture
def api(stage):
    api = BotApi()
    api.admins = {GROUP: [ADMIN], SUPERGROUP: [ADMIN], CHANNEL: [OPERATOR]}
    with bot_running(stage.bot_context, api):
        yield api


def tip(stage, home="Ashwick"):
    stage.fixture(home)
    stage.publish()


def refusing(*refusals):
    """Each message in turn is refused so, and those after them are taken."""
    left = list(refusals)

    def fault(method, chat):
        if left:
            raise left.pop(0)

    return fault


def test_only_pressing_18_subscribes_and_the_open_tips_follow_at_once(stage, api):
    tip(stage, "<b>Fenwick</b> & Holt")
    offer = api.ask(7, "/start")
    assert stage.chat() is None and "/start first" in api.ask(7, "/bankroll").text

    api.press(offer, "18")

    eventually(lambda: "<b>Fenwick</b> & Holt 1.96" in api.heard(7))
    assert "You are subscribed" in api.to(7)[2].text


@pytest.mark.parametrize("invite", [None, "sesame"])
def test_the_bot_stores_its_address_for_the_site_but_not_its_invite_code(stage, invite):
    def stored():
        with stage.database.read() as session:
            return bot_address.LATEST.get(session)

    with bot_running(replace(stage.bot_context, invite=invite), BotApi()):
        eventually(lambda: stored() == bot_address.BotAddress("TestTipsterBot", invite_only=bool(invite)))


def test_the_menu_is_set_and_anything_else_gets_a_helpful_answer(api):
    assert {"tips", "bankroll", "results", "record", "help"} <= set(eventually(lambda: api.menu))
    assert "status" not in api.menu
    assert "Did you mean /bankroll?" in api.ask(7, "/bankrol").text
    assert "/start gets you going" in api.ask(7, "hello <there>").text
    assert api.ask(7, "/ID").text == "Your user id is 7."
    explained = api.ask(7, "/help")
    assert all(word in explained.text for word in ("/start", "/today", "gamcare", "backups"))
    api.press(explained, "What the words mean")
    eventually(lambda: "CLV" in explained.text and "Kelly" in explained.text)


@pytest.mark.parametrize("refusal", [Refusal(502, "Bad Gateway"), Refusal(429, "Too Many Requests", retry_after=1)])
def test_a_tip_that_telegram_could_not_take_is_sent_again_and_booked_once(stage, api, refusal):
    api.subscribe(7)
    api.fault = refusing(refusal)
    tip(stage)

    def heard():
        stage.clock.now += timedelta(seconds=0.1)
        return "Ashwick 1.96" in api.heard(7)

    eventually(heard)
    assert len(stage.bets()) == 1


def test_plain_text_completes_a_command_that_only_a_chat_s_owner_may_use(stage, api):
    stage.subscribe()
    stage.ask("/settings zone")

    api.ask(7, "Stockholm")

    assert stage.chat().preferences.zone == "Europe/Stockholm"


def test_a_block_unsubscribes_however_it_is_learnt(stage, api):
    for chat in (7, 8):
        api.subscribe(chat)
    api.membership(8, "kicked", by=8)
    eventually(lambda: not stage.chat(8).subscribed)

    api.fault = refusing(Refusal(403, "Forbidden: bot was blocked by the user"))
    tip(stage)

    eventually(lambda: not stage.chat(7).subscribed)


def test_a_group_shares_one_bankroll_that_only_its_admins_change(stage, api):
    offer = api.ask(GROUP, "/start", user=MEMBER)
    assert "admins" in api.press(offer, "18", MEMBER) and stage.chat(GROUP) is None
    api.subscribe(GROUP, ADMIN)
    follow = api.ask(GROUP, "/follow@testtipsterbot", user=MEMBER)

    assert "admins" in api.press(follow, "Football value tips", MEMBER)
    assert all(
        "admins" in api.ask(GROUP, order, user=MEMBER).text for order in ("/stop", "/reset", "/settings odds us")
    )
    assert "10,000.00" in api.ask(GROUP, "/bankroll", user=MEMBER).text
    assert list(stage.chat(GROUP).follows) == ["football/daily"] and stage.chat(MEMBER) is None


def test_an_anonymous_admin_is_an_admin_but_someone_posting_as_a_channel_is_not(stage, api):
    api.subscribe(GROUP, ADMIN)

    assert "admins" in api.ask(GROUP, "/stop", user=136817688, sender_chat={"id": CHANNEL, "type": "channel"}).text
    assert "Stopped" in api.ask(GROUP, "/stop", user=1087968824, sender_chat={"id": GROUP, "type": "supergroup"}).text


def test_chatter_edits_and_other_bots_commands_are_left_alone(api):
    for text in ("nice weather", "/tips@OtherBot", "/roll"):
        api.say(GROUP, text, user=MEMBER)
    api.say(GROUP, "/help", user=MEMBER, kind="edited_message", edit_date=1)

    assert "This chat's id is -50" in api.ask(GROUP, "/id", user=MEMBER).text
    assert len(api.to(GROUP)) == 1


def test_tips_go_to_the_topic_where_the_group_subscribed_until_it_is_deleted(stage, api):
    api.subscribe(GROUP, ADMIN, message_thread_id=9, is_topic_message=True)
    tip(stage)
    eventually(lambda: "🔏" in api.heard(GROUP))
    api.fault = refusing(Refusal(400, "Bad Request: message thread not found"))
    tip(stage, "Calder")
    eventually(lambda: "Calder" in api.heard(GROUP))

    assert [message.topic for message in api.to(GROUP)] == [9, 9, 9, None]


def test_an_admin_moves_the_tips_to_another_topic_with_start(stage, api):
    api.subscribe(GROUP, ADMIN)
    offer = api.ask(GROUP, "/start", user=ADMIN, message_thread_id=9, is_topic_message=True)
    assert "admins" in api.press(offer, "here", MEMBER)

    api.press(offer, "here", ADMIN)
    tip(stage)

    eventually(lambda: "Ashwick" in api.heard(GROUP))
    assert api.to(GROUP)[-1].topic == 9


def test_a_mistyped_command_is_answered_once_it_is_corrected_and_no_edit_runs_one_twice(api):
    for text, kind in (("/di", "message"), ("/id", "edited_message"), ("/id", "edited_message")):
        api.say(GROUP, text, user=MEMBER, kind=kind, message_id=500)
    api.say(GROUP, "/id", user=ADMIN, message_id=501)
    api.say(GROUP, "/id", user=ADMIN, kind="edited_message", message_id=501)  # as a reaction to it can cause

    api.say(GROUP, "/bets", user=MEMBER)

    eventually(lambda: "/start first" in api.heard(GROUP))
    assert [message.text[:18] for message in api.to(GROUP)[:-1]] == ["Your user id is 6.", "Your user id is 5."]


def test_an_anonymous_admin_is_not_given_the_id_that_they_all_share(api):
    answer = api.ask(GROUP, "/id", user=1087968824, sender_chat={"id": GROUP, "type": "supergroup"})

    assert "1087968824" not in answer.text and "private chat" in answer.text


def test_a_group_that_allows_no_files_still_gets_the_text(stage, api):
    api.subscribe(GROUP, ADMIN)
    tip(stage)
    eventually(lambda: "Ashwick" in api.heard(GROUP))
    api.fault = refusing(Refusal(400, "Bad Request: not enough rights to send documents to the chat"))

    answer = api.ask(GROUP, "/export", user=MEMBER)

    assert "All your bets" in answer.text and "does not let me send" in answer.text


@pytest.mark.parametrize("announced", [True, False])
def test_a_group_keeps_its_bankroll_when_it_becomes_a_supergroup(stage, api, announced):
    api.subscribe(GROUP, ADMIN)
    bankroll = stage.chat(GROUP).bankroll
    if announced:
        api.say(GROUP, "", user=ADMIN, migrate_to_chat_id=SUPERGROUP)
        api.say(SUPERGROUP, "", user=ADMIN, migrate_from_chat_id=GROUP)
        eventually(lambda: stage.chat(SUPERGROUP))
    else:
        api.fault = refusing(Refusal(400, "Bad Request: group chat was upgraded", migrate_to_chat_id=SUPERGROUP))

    tip(stage)

    eventually(lambda: "Ashwick 1.96" in api.heard(SUPERGROUP))
    assert (stage.chat(GROUP), stage.chat(SUPERGROUP).bankroll, len(stage.bets(SUPERGROUP))) == (None, bankroll, 1)


def test_an_operator_makes_the_bot_post_to_a_channel_by_adding_it(stage, api):
    tip(stage)
    api.channels = {CHANNEL, CHANNEL - 1}
    api.membership(CHANNEL - 1, "administrator", by=MEMBER, can_post_messages=True)
    api.membership(CHANNEL, "administrator", by=OPERATOR, can_post_messages=True)

    eventually(lambda: "🔏 Seal" in api.heard(CHANNEL) and "Tips <&> more" in api.heard(OPERATOR))
    assert "Ashwick 1.96" in api.heard(CHANNEL) and stage.chat(CHANNEL - 1) is None
    records = api.ask(CHANNEL, "/record", kind="channel_post")
    assert "admins" in api.press(records, "Football daily picks", MEMBER)


def test_an_invitation_closes_the_bot_to_strangers_their_buttons_and_their_groups(stage):
    with bot_running(replace(stage.bot_context, invite="s3same")) as api:
        api.admins = {GROUP: [ADMIN]}
        refusal, offer = api.ask(8, "/start wrong"), api.ask(7, "/start s3same")
        stolen = next(iter(offer.buttons.values()))

        assert not refusal.buttons and "s3same" not in stolen
        assert all("invitation" in api.press(refusal, "", data=data) for data in ("join:", stolen))
        assert "invitation" in api.press(api.ask(GROUP, "/start", user=ADMIN), "", ADMIN, data=stolen)
        assert api.press(offer, "18") == ""
    assert [bool(stage.chat(chat)) for chat in (7, 8, GROUP)] == [True, False, False]


def test_a_chat_that_floods_is_slowed_and_holds_up_nobody(api):
    released = threading.Event()
    api.fault = lambda method, chat: chat != 7 or released.wait(10)
    for _ in range(200):
        api.say(7, "/id")

    assert api.ask(8, "/id").text == "Your user id is 8." and not api.to(7)
    released.set()
    eventually(lambda: "too fast" in api.heard(7))
    assert len(api.to(7)) < 100


def test_a_token_that_is_revoked_ends_the_bot_with_a_clear_line(stage):
    api, revoked = BotApi(), threading.Event()

    def answer(asked):
        return api.answer(replace(asked, path="/botgone/getMe") if revoked.is_set() else asked)

    async def run(url):
        async with telegram.running(stage.bot_context, TOKEN, url, token_check=0.05):
            revoked.set()
            await asyncio.sleep(20)

    with serving(answer) as url, pytest.raises(UserError, match="refused TIPSTER_TELEGRAM_TOKEN"):
        asyncio.run(run(url))


def test_a_rate_limit_on_the_menu_delays_only_the_menu_and_an_unchanged_one_is_not_sent_again(stage):
    api = BotApi()
    api.refusals["setMyCommands"] = Refusal(429, "Too Many Requests: retry after 1", retry_after=1)
    with bot_running(stage.bot_context, api):
        assert api.ask(7, "/start").text and not api.menus
        api.refusals.clear()
        eventually(lambda: "sv" in api.menus)
        api.ask(7, "/help")

    with bot_running(stage.bot_context) as restarted:
        restarted.ask(7, "/help")
    assert "setMyCommands" not in restarted.calls

    with stage.database.write() as session:  # as a release with other commands finds it
        execute(session, "UPDATE mark SET value = '[]' WHERE name LIKE 'menu/%/sv'")
    with bot_running(stage.bot_context) as upgraded:
        assert list(eventually(lambda: upgraded.menus)) == ["sv"]
