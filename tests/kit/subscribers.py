"""Chats, without the talk that makes them subscribers."""

import asyncio
from dataclasses import replace

from bot.core.routing import CommandContext
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from services.membership import subscribe
from storage.chats import chats


def join(bot_context, chat, zone="Europe/London", everything=False):
    """With `everything`, it follows every strategy, and otherwise what a new chat does."""
    subscribe(CommandContext(replace(bot_context, zone=zone), chat, chat))
    with bot_context.database.write() as session:
        for strategy in bot_context.strategies if everything else ():
            chats.set_follow(session, chat, strategy, True)


class Inbox:
    """Stands in for Telegram. `pushed` holds batches and texts, and `edited` chats, message ids and texts."""

    def __init__(self, send=None):
        self.pushed, self.edited, self._send = [], [], send
        self.buttons = []  # of each push and edit

    async def push(self, batch, lines, buttons):
        if self._send:
            await self._send(batch, lines)
        self.pushed.append((batch, "\n".join(lines)))
        self.buttons.append([key for row in buttons for key in row])
        return len(self.pushed)

    async def edit(self, batch, message, lines, buttons):
        self.buttons.append([key for row in buttons for key in row])
        self.edited.append((batch.chat, message, "\n".join(lines)))


def worker_of(bot_context):
    """A function that empties the outbox once, and returns each message's chat and text."""
    inbox = Inbox()
    worker = OutboxWorker(bot_context, inbox, ChatLocks(), pause=0)

    def drain():
        inbox.pushed.clear()
        asyncio.run(worker.drain())
        return [(batch.chat, text) for batch, text in inbox.pushed]

    return drain


def deliver(bot_context):
    return worker_of(bot_context)()
