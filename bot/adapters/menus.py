"""Telegram's menu of commands, in each chat's language."""

import asyncio
import logging

from telegram import Bot, BotCommandScopeChat
from telegram.error import RetryAfter, TelegramError

from bot.adapters.sender import retry_after_of
from bot.core import routing
from services.context import BotContext
from services.wording.language import ENGLISH, languages, speaking
from storage.db.driver import FAILURES
from storage.db.state import State

log = logging.getLogger(__name__)

RETRY = 300  # seconds
Commands = list[tuple[str, str]]
_SENT = State("menu", Commands)  # by bot and language


class Menus:
    """An app shows the menu for its own language, unless its chat has been given one."""

    def __init__(self, bot_context: BotContext, bot: Bot) -> None:
        self._bot_context, self._bot = bot_context, bot
        self._given: set[int] = set()  # since this start, as a new release can have other commands

    async def set_for_apps(self) -> None:
        """Telegram limits such requests for hours, so only a menu that has changed is sent."""
        for language in languages():
            name, commands = f"{self._bot.id}/{language}", self._commands(language)
            if commands != await asyncio.to_thread(self._sent, name):
                await self._bot.set_my_commands(commands, language_code=None if language == ENGLISH else language)
                await asyncio.to_thread(self._note_sent, name, commands)

    async def keep_trying(self) -> None:
        """Set the menus beside the bot's work, as the commands answer without them."""
        while True:
            try:
                return await self.set_for_apps()
            except (TelegramError, *FAILURES) as error:
                log.warning("The menu of commands will be set later: %r", error)
                await asyncio.sleep(retry_after_of(error) if isinstance(error, RetryAfter) else RETRY)

    def is_missing(self, chat: int, chosen: str, app_language: str) -> bool:
        return chosen != app_language and chat not in self._given

    async def set_for_chat(self, chat: int, chosen: str | None) -> None:
        """With no language, the chat goes back to its app's menu."""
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

    def _sent(self, name: str) -> Commands | None:
        with self._bot_context.database.read() as session:
            return _SENT.get(session, name)

    def _note_sent(self, name: str, commands: Commands) -> None:
        with self._bot_context.database.write() as session:
            _SENT.put(session, commands, name)

    def _commands(self, language: str) -> Commands:
        with speaking(language):
            return list(routing.menu(self._bot_context.sports).items())
