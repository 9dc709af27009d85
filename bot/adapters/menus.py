"""Telegram's menu of commands, in each chat's language."""

import logging

from telegram import Bot, BotCommandScopeChat
from telegram.error import TelegramError

from bot.core import routing
from bot.core.language import ENGLISH, languages, speaking
from services.context import BotContext

log = logging.getLogger(__name__)


class Menus:
    """An app shows the menu for its own language, unless its chat has been given one."""

    def __init__(self, bot_context: BotContext, bot: Bot) -> None:
        self._bot_context, self._bot = bot_context, bot
        self._given: set[int] = set()  # since this start, as a new release can have other commands

    async def set_for_apps(self) -> None:
        for language in languages():
            for_apps_in = None if language == ENGLISH else language
            await self._bot.set_my_commands(self._commands(language), language_code=for_apps_in)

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

    def _commands(self, language: str) -> list[tuple[str, str]]:
        with speaking(language):
            return list(routing.menu(self._bot_context).items())
