"""Telegram's menu of commands, in each chat's language, and the menu button that opens the Mini App."""

import asyncio
import logging

from telegram import Bot, BotCommandScopeChat, MenuButtonCommands, MenuButtonWebApp, WebAppInfo
from telegram.error import BadRequest, RetryAfter, TelegramError

from bot.adapters.sender import Sender, retry_after_of
from bot.core import routing
from services.context import BotContext
from services.wording.language import ENGLISH, languages, speaking
from storage.db.driver import FAILURES
from storage.db.state import State, T

log = logging.getLogger(__name__)

RETRY = 300  # seconds
Commands = list[tuple[str, str]]
_SENT = State("menu", Commands)  # by bot and language
_OPENS = State("menu-button", str)  # by bot: the address that it opens, if any


class Menus:
    """The bot's menus at Telegram. An app shows the menu for its own language, unless its chat has been given one."""

    def __init__(self, bot_context: BotContext, bot: Bot, sender: Sender) -> None:
        self._bot_context, self._bot, self._sender = bot_context, bot, sender
        self._given: set[int] = set()  # since this start, as a new release can have other commands

    async def set_for_apps(self) -> None:
        """Set the menu of commands for each language.

        Telegram limits such requests for hours, so only a menu that has changed is sent.
        """
        for language in languages():
            name, commands = f"{self._bot.id}/{language}", self._commands(language)
            if commands != await asyncio.to_thread(self._sent, _SENT, name):
                await self._bot.set_my_commands(commands, language_code=None if language == ENGLISH else language)
                await asyncio.to_thread(self._note_sent, _SENT, name, commands)

    async def set_button(self) -> None:
        """Make the menu button open the app, or show the commands again when there is no longer one."""
        name, url = str(self._bot.id), self._sender.app_url
        if url == (await asyncio.to_thread(self._sent, _OPENS, name) or ""):
            return
        button = MenuButtonWebApp("App", WebAppInfo(f"{url}/")) if url else MenuButtonCommands()
        try:
            await self._bot.set_chat_menu_button(menu_button=button)
        except BadRequest as error:
            if not url:
                raise
            log.error("Telegram refuses TIPSTER_APP_URL, so no button opens the app: %s", error.message)
            self._sender.app_url = ""  # or it would refuse each tip too, for the button under it
            await self.set_button()
        else:
            await asyncio.to_thread(self._note_sent, _OPENS, name, url)

    async def keep_trying(self) -> None:
        """Set the menus beside the bot's work, as the commands answer without them."""
        while True:
            try:
                await self.set_button()
                return await self.set_for_apps()
            except (TelegramError, *FAILURES) as error:
                log.warning("The menu of commands will be set later: %r", error)
                await asyncio.sleep(retry_after_of(error) if isinstance(error, RetryAfter) else RETRY)

    def is_missing(self, chat: int, chosen: str, app_language: str) -> bool:
        return chosen != app_language and chat not in self._given

    async def set_for_chat(self, chat: int, chosen: str | None) -> None:
        """Give a chat the menu in its chosen language. With no language, the chat goes back to its app's menu."""
        scope = BotCommandScopeChat(chat)
        try:
            if chosen:
                self._given.add(chat)
                await self._bot.set_my_commands(self._commands(chosen), scope=scope)
            else:
                self._given.discard(chat)
                await self._bot.delete_my_commands(scope=scope)
        except TelegramError as error:  # a channel has no menu, and the commands work without one
            log.info("a chat's menu was not changed: %r", error)

    def _sent(self, state: State[T], name: str) -> T | None:
        with self._bot_context.database.read() as session:
            return state.get(session, name)

    def _note_sent(self, state: State[T], name: str, sent: T) -> None:
        with self._bot_context.database.write() as session:
            state.put(session, sent, name)

    def _commands(self, language: str) -> Commands:
        with speaking(language):
            return list(routing.menu(self._bot_context.sports).items())
