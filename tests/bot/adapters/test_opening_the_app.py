"""The ways from the chat to the Mini App."""

import asyncio
import io
import logging
import re
from dataclasses import replace

import pytest
from rich.console import Console

from bot.adapters.terminal import CHAT, Terminal
from services.access import Caller
from services.systems import coming_rounds
from tests.kit.app import app_running
from tests.kit.bot_api import BotApi, Refusal, bot_running, eventually
from tests.kit.race_day_fixtures import day, morning, start  # noqa: F401 - they are fixtures
from tests.kit.stage import VALUE

URL, GROUP = "https://tips.example.org", -50


def pushed_value(stage, api, *chats):
    stage.fixture(odds=VALUE)
    stage.publish()
    return [eventually(lambda chat=chat: [sent for sent in api.to(chat) if "⭐" in sent.text])[0] for chat in chats]


@pytest.mark.parametrize(("url", "opens"), [(URL, True), ("http://localhost:8080", False), ("", False)])
def test_buttons_open_the_app_only_by_https_and_in_a_private_chat(stage, url, opens):
    stage.subscribe()
    stage.subscribe(GROUP)
    with bot_running(replace(stage.bot_context, app_url=url)) as api:
        private, in_group = pushed_value(stage, api, 7, GROUP)
        listed = api.ask(7, "/value")
        eventually(lambda: api.menu)

    event = stage.bets()[0].wager.legs[0].event
    assert private.screens == ({"All prices": f"{URL}/?open=/match/{event}"} if opens else {})
    assert list(listed.screens.values()) == [f"{URL}/?open=/value"] * opens
    assert in_group.screens == {} and in_group.buttons.keys() == private.buttons.keys()
    assert bool(api.menu_button) == opens and len(api.menu) <= 12


def test_a_system_s_button_opens_its_round_in_the_app(day):  # noqa: F811 - it is the fixture
    with bot_running(replace(day.bot_context, app_url=URL)) as api:
        answers = [api.ask(7, typed) for typed in ("/v75", "/v75 100")]

    event = min(coming_rounds(Caller(day.bot_context, 7, 7)).events)
    opens = {"Open in the app": f"{URL}/?open=/system/{event}"}
    assert [answer.screens for answer in answers] == [opens, opens]


def test_the_menu_button_follows_the_setting_and_is_sent_only_when_that_changes(stage):
    def button_sent(url):
        with bot_running(replace(stage.bot_context, app_url=url)) as api:
            api.ask(7, "/id")
            api.ask(7, "/id")
        return api.menu_button

    assert button_sent(URL) == {"type": "web_app", "text": "App", "web_app": {"url": f"{URL}/"}}
    assert button_sent(URL) is None
    assert button_sent("") == {"type": "commands"}


def test_an_address_that_telegram_refuses_costs_no_tip(stage, caplog):
    stage.subscribe()
    api = BotApi()
    api.refusals["setChatMenuButton"] = Refusal(400, "Bad Request: menu button Web App URL is invalid")
    with bot_running(replace(stage.bot_context, app_url="https://localhost"), api):
        eventually(lambda: api.menu)
        (tip,) = pushed_value(stage, api, 7)

    assert tip.screens == {} and "Telegram refuses TIPSTER_APP_URL" in caplog.text


def test_the_link_goes_only_to_a_subscriber_in_private_with_no_preview_and_no_log(stage, caplog):
    caplog.set_level(logging.INFO, "bot")
    stage.subscribe(GROUP)
    with bot_running(replace(stage.bot_context, app_url=URL)) as api:
        assert "/start first" in api.ask(7, "/app").text
        assert "/app opens" in api.subscribe(7).text and "/app opens" in api.ask(7, "/help").text
        answer = api.ask(7, "/app")
        assert "only sent in a private chat" in api.ask(GROUP, "/app", user=7).text
        assert "/app" not in api.ask(GROUP, "/help", user=7).text
        stage.ask("/stop")
        assert "for subscribers" in api.ask(7, "/app").text

    (token,) = re.findall(f"^{URL}/#signin=(.+)$", answer.text, re.MULTILINE)
    assert answer.screens and not answer.has_preview and token not in caplog.text


def test_a_bot_with_no_app_offers_none(stage):
    stage.subscribe()

    assert "/app" not in stage.text("/help") and "has no app" in stage.text("/app")


def test_the_terminal_s_link_is_unbroken_and_signs_its_chat_in_and_out(stage, tmp_path):
    stage.subscribe(CHAT)
    console, ours = Console(file=io.StringIO(), width=50), {"x-tipster": "1"}
    with app_running(stage.bot_context) as app:
        asyncio.run(Terminal(app.bot_context, tmp_path, console).hear("/app"))
        token = console.file.getvalue().splitlines()[-1].removeprefix(f"{app.url}/#signin=")
        cookies = dict(app.http.post("/signin", data={"token": token}, headers=ours).cookies)
        assert app.http.get("/value").status_code == 200

        app.http.post("/signout", headers=ours)
        app.http.cookies.update(cookies)
        assert app.http.get("/value").status_code == 401
