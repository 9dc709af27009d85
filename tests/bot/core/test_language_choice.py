import asyncio
import io

from rich.console import Console

from bot.adapters.terminal import CHAT, Terminal
from tests.kit.bot_api import BotApi, bot_running, eventually

SWEDE, OTHER, GROUP = 7, 8, -50


def test_a_chat_starts_in_its_app_s_language_and_the_menu_follows_its_choice(stage):
    api = BotApi()
    api.languages[SWEDE] = "sv-SE"
    with bot_running(stage.bot_context, api):
        eventually(lambda: "sv" in api.menus)
        assert (api.menus[""]["help"], api.menus["sv"]["help"]) == ("what everything means", "vad allt betyder")
        assert api.ask(SWEDE, "/bankroll").text.startswith("Skicka /start först")
        assert api.ask(OTHER, "/bankroll").text.startswith("Send /start first")
        api.press(api.ask(SWEDE, "/start"), "Jag har fyllt 18")
        eventually(lambda: "Nu prenumererar du" in api.heard(SWEDE))
        assert stage.chat().preferences.language == "sv" and SWEDE not in api.menus

        assert api.ask(SWEDE, "/settings språk engelska").text == "Language: English."
        assert eventually(lambda: api.menus.get(SWEDE)) == api.menus[""]

        api.press(api.ask(SWEDE, "/forget"), "Erase")
        eventually(lambda: SWEDE not in api.menus)


def test_the_adapter_s_own_refusal_is_in_the_group_s_language_and_a_restart_renews_its_menu(stage):
    stage.subscribe(GROUP)
    stage.ask("/settings language sv", GROUP)
    with bot_running(stage.bot_context) as api:
        listed = api.ask(GROUP, "/help", user=OTHER)

        assert api.press(listed, "", OTHER, "set:digest:off").startswith("Det kan bara gruppens administratörer")
        assert eventually(lambda: api.menus.get(GROUP)) == api.menus["sv"]


def test_the_terminal_speaks_the_language_that_is_set_in_it(stage, tmp_path):
    stage.subscribe(CHAT)
    console = Console(file=io.StringIO(), width=80)

    asyncio.run(Terminal(stage.bot_context, tmp_path, console).hear("/settings language svenska"))

    assert "Språk: Svenska." in console.file.getvalue() and "fre 17:00" in console.file.getvalue()
