"""Chats, without the talk that makes them subscribers."""

import asyncio
from dataclasses import replace

from bot.commands.membership import subscribe
from bot.outbox_worker import ChatLocks, OutboxWorker
from bot.routing import CommandContext
from storage import chats


def join(bot_context, chat, zone="Europe/London", everything=False):
    """With `everything`, it follows every strategy, and otherwise what a new chat does."""
    subscribe(CommandContext(replace(bot_context, zone=zone), chat, chat))
    with bot_context.database.write() as session:
        for strategy in bot_context.strategies if everything else ():
            chats.set_follow(session, chat, strategy, True)


def worker_of(bot_context):
    """A function that empties the outbox once, and returns each message's chat and text."""
    sent = []

    async def send(batch, lines):
        sent.append((batch.chat, "\n".join(lines)))

    def drain():
        sent.clear()
        asyncio.run(worker.drain())
        return list(sent)

    worker = OutboxWorker(bot_context, send, ChatLocks(), pause=0)
    return drain


def deliver(bot_context):
    return worker_of(bot_context)()
