"""Replies that wait for their chat's turn, in order, while commands and tips go on."""

import asyncio
import logging
from dataclasses import dataclass

from telegram.error import TelegramError

from bot.adapters.pacing import COMMAND_BURST
from bot.adapters.sender import Sender, is_mute
from bot.core.replies import Reply
from services.wording.language import ENGLISH, speaking

log = logging.getLogger(__name__)

# The most replies that wait for one person. A group takes so few that one member could keep all the others waiting.
MOST_IN_GROUP = 5
MOST_IN_PRIVATE = COMMAND_BURST + 1
HEAD_START = 1.0  # seconds


@dataclass(eq=False, frozen=True, slots=True)
class AddressedReply:
    reply: Reply
    chat: int
    user: int
    topic: int | None = None
    pressed_in: int | None = None  # the message with the button
    language: str = ENGLISH

    @property
    def replaces(self) -> int | None:
        return self.pressed_in if self.reply.edit else None


class ReplyQueue:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._waiting: dict[int, list[AddressedReply]] = {}
        self._tasks: dict[int, asyncio.Task[None]] = {}

    def tasks_due_within(self, seconds: float) -> set[asyncio.Task[None]]:
        return {task for chat, task in self._tasks.items() if self._sender.reply_delay(chat) < seconds}

    async def send(self, new: AddressedReply) -> None:
        """Queue a reply.

        Wait briefly for one that can go at once, so that a welcome arrives before the tips that it promises.
        """
        if not (new.reply.paragraphs or new.reply.attachment):
            return
        if new.chat in self._waiting:
            _add(self._waiting[new.chat], new)
            return
        self._waiting[new.chat] = [new]
        task = self._tasks[new.chat] = asyncio.create_task(self._empty(new.chat))
        if not self._sender.reply_delay(new.chat):
            await asyncio.wait([task], timeout=HEAD_START)

    async def _empty(self, chat: int) -> None:
        waiting = self._waiting[chat]
        while waiting:
            await self._sender.until_ready(chat)
            first = waiting.pop(0)
            try:
                with speaking(first.language):
                    await self._sender.reply(chat, first.topic, first.reply, first.pressed_in)
            except TelegramError as error:
                log.log(logging.INFO if is_mute(error) else logging.WARNING, "a reply was not sent: %r", error)
            except Exception:
                log.exception("a reply was not sent")
        del self._waiting[chat], self._tasks[chat]


def _add(waiting: list[AddressedReply], new: AddressedReply) -> None:
    """Add a reply to those that wait.

    Only a message's latest edit is worth sending, and only a person's latest replies.
    """
    if new.replaces:
        waiting[:] = [old for old in waiting if old.replaces != new.replaces]
    own = [old for old in waiting if old.user == new.user]
    if len(own) >= (MOST_IN_GROUP if new.chat < 0 else MOST_IN_PRIVATE):
        waiting.remove(own[0])
    waiting.append(new)
