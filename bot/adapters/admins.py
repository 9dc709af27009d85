"""Who is an admin of a group or a channel.

An anonymous admin writes as the group itself, but presses buttons under their own id, which Telegram may leave out
of the group's list of admins. Only what they write proves who they are.
"""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from telegram import Bot, ChatMember
from telegram.error import BadRequest, Forbidden

REMEMBERED = 60.0  # seconds for which Telegram's answers are kept
VALID = 600.0  # seconds for which an anonymous /start, or a code for /confirm, holds


@dataclass(frozen=True, slots=True)
class Press:
    data: str
    message: int
    topic: int | None


@dataclass(frozen=True, slots=True)
class _HeldPress:
    press: Press
    code: str
    at: float


class Admins:
    def __init__(self, bot: Bot, seconds: Callable[[], float] = time.monotonic) -> None:
        self._bot, self._seconds, self._swept = bot, seconds, seconds()
        self._listed: dict[int, set[int]] = {}
        self._statuses: dict[tuple[int, int], str] = {}  # by chat and user
        self._anonymous_starts: dict[int, float] = {}
        self._held: dict[tuple[int, int], _HeldPress] = {}  # by chat and user

    async def includes(self, chat: int, user: int) -> bool:
        return await self._status(chat, user) in (ChatMember.OWNER, ChatMember.ADMINISTRATOR)

    def note_anonymous_start(self, chat: int) -> None:
        self._anonymous_starts[chat] = self._seconds()

    async def may_have_started(self, chat: int, user: int) -> bool:
        """Say whether this user may be the anonymous admin who has just asked to subscribe.

        That is so if Telegram does not know the user as a member.
        """
        started = self._anonymous_starts.get(chat)
        is_recent = started is not None and self._seconds() - started < VALID
        return is_recent and await self._status(chat, user) == ChatMember.LEFT

    def hold(self, chat: int, user: int, press: Press) -> str:
        """Keep a refused press, and return the code with which an admin can confirm it."""
        code = f"{secrets.randbelow(10**6):06}"
        self._held[chat, user] = _HeldPress(press, code, self._seconds())
        return code

    def confirm(self, chat: int, code: str) -> Press | None:
        for key, held in self._held.items():
            if key[0] == chat and held.code == code and self._seconds() - held.at < VALID:
                return self._held.pop(key).press
        return None

    async def _status(self, chat: int, user: int) -> str:
        """Return a user's status in a chat. Anyone whom Telegram will not speak of counts as having left."""
        self._sweep()
        if chat not in self._listed:
            try:
                self._listed[chat] = {admin.user.id for admin in await self._bot.get_chat_administrators(chat)}
            except (BadRequest, Forbidden):
                self._listed[chat] = set()
        if user in self._listed[chat]:
            return ChatMember.ADMINISTRATOR
        if (chat, user) not in self._statuses:
            try:
                self._statuses[chat, user] = (await self._bot.get_chat_member(chat, user)).status
            except (BadRequest, Forbidden):
                self._statuses[chat, user] = ChatMember.LEFT
        return self._statuses[chat, user]

    def _sweep(self) -> None:
        now = self._seconds()
        if now - self._swept >= REMEMBERED:
            self._listed, self._statuses, self._swept = {}, {}, now
            self._anonymous_starts = {chat: at for chat, at in self._anonymous_starts.items() if now - at < VALID}
            self._held = {key: held for key, held in self._held.items() if now - held.at < VALID}
