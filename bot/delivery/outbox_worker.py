"""Emptying the outbox, through whichever adapter carries the chat."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

from bot.delivery.messages import Batch, Buttons, Message
from bot.delivery.news import Composer
from services.context import BotContext
from services.open_tips import SystemNotBuilt
from storage.chats import chats, outbox
from storage.db.database import Changes

log = logging.getLogger(__name__)

IN_FLIGHT = 4  # enough to reach Telegram's limit, and few enough that a reply queues behind little
IDLE = 0.2  # seconds between looks at whether the database has changed
PATIENCE = 2.0  # seconds between looks at the outbox while it has not, for messages that wait to be sent again
PAUSE = 1.0  # seconds after a failure, so that an outage is not hammered
GRACE = 5.0  # seconds for messages under way at a stop

T = TypeVar("T")


class Transport(Protocol):
    """What an adapter needs to carry the outbox's messages.

    Both methods raise ChatBusy, ChatMuted, ChatGone, or any other error if the message's fate is unknown.
    """

    async def push(self, batch: Batch, lines: Sequence[str], buttons: Buttons) -> int:
        """Send a message, and return its id."""

    async def edit(self, batch: Batch, message: int, lines: Sequence[str], buttons: Buttons) -> None:
        """Replace a message's text and buttons. A message that no longer exists needs no edit."""


class ChatBusy(Exception):
    """The chat can take no message for so many seconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class ChatMuted(Exception):
    """The bot may not write in the chat, which its admins can change at any time."""


class ChatGone(Exception):
    """The chat has blocked the bot, or no longer exists. A group that has become a supergroup has a new id."""

    def __init__(self, moved_to: int | None = None) -> None:
        self.moved_to = moved_to


class ChatLocks:
    """A lock for each chat, so that a command never crosses a delivery."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def of(self, chat: int) -> asyncio.Lock:
        return self._locks.setdefault(chat, asyncio.Lock())


class OutboxWorker:
    def __init__(
        self, context: BotContext, transport: Transport, locks: ChatLocks, only: int | None = None, pause: float = PAUSE
    ) -> None:
        """Set up the worker. With `only`, all other chats' news is left waiting."""
        self._context, self._transport, self._locks, self._only, self._pause = context, transport, locks, only, pause
        self._composer = Composer(context)
        self._thread = ThreadPoolExecutor(1, "outbox")  # writes take turns anyway, and more threads only cost switches
        self._busy: dict[int, asyncio.Task[bool]] = {}
        self._unmarked: dict[int, Callable[[], bool]] = {}  # by chat: how to mark a message that has arrived
        self._ready_at: dict[int, float] = {}  # the chats that must wait, by the monotonic clock
        self._unfinished: dict[int, Batch] = {}  # what they have yet to get
        self._muted: set[int] = set()

    async def run(self) -> None:
        """Deliver the outbox's news until the task is cancelled."""
        changes = Changes(self._context.database, PATIENCE)
        try:
            while True:
                try:
                    await self._round(changes)
                except Exception:  # such as a full disk, which may pass
                    log.exception("the outbox cannot be read")
                    await asyncio.sleep(self._pause)
        finally:
            changes.close()
            if self._busy:
                for late in (await asyncio.wait(self._busy.values(), timeout=GRACE))[1]:
                    late.cancel()

    async def drain(self) -> None:
        """Serve each chat that has news, one after another, until it has none left or an attempt fails."""
        failed: set[int] = set()
        while waiting := [chat for chat in self._waiting() if chat not in failed]:
            failed.update([chat for chat in waiting if not await self._attempt(chat)])

    async def _round(self, changes: Changes) -> None:
        self._ready_at = {chat: at for chat, at in self._ready_at.items() if at > time.monotonic()}
        waiting = await self._in_thread(self._waiting, list(self._ready_at))
        fresh = [chat for chat in waiting if chat not in self._busy]
        if not waiting:  # the news of any other chat has been withdrawn, as by /stop
            self._unfinished = {chat: batch for chat, batch in self._unfinished.items() if chat in self._ready_at}
        for chat in fresh:
            while len(self._busy) >= IN_FLIGHT:
                await asyncio.wait(self._busy.values(), return_when=asyncio.FIRST_COMPLETED)
            self._busy[chat] = asyncio.create_task(self._attempt(chat))
        if not fresh:
            await asyncio.sleep(IDLE)
        while not waiting and not self._has_wait_ended() and not changes.any():
            await asyncio.sleep(IDLE)

    def _has_wait_ended(self) -> bool:
        return any(at <= time.monotonic() for at in self._ready_at.values())

    def _waiting(self, skip: Collection[int] = ()) -> list[int]:
        with self._context.database.read() as session:
            return outbox.next_chats(session, self._context.clock(), 60, self._only, skip)

    async def _attempt(self, chat: int) -> bool:
        try:
            async with self._locks.of(chat):
                try:
                    await self._deliver(chat)
                except ChatGone as gone:
                    if gone.moved_to:
                        await self._write(chats.renumber, chat, gone.moved_to)
                    await self._write(chats.unsubscribe, chat)
                except ChatMuted as mute:
                    if chat not in self._muted:
                        log.info("a chat does not let the bot write, and is tried again until it does: %s", mute)
                        self._muted.add(chat)
                    await self._write(outbox.defer_muted, chat, self._context.clock())
                    return False
        except ChatBusy as busy:
            self._ready_at[chat] = time.monotonic() + busy.seconds
            return False
        except Exception as error:  # its fate is unknown, and a rare duplicate beats a loss
            log.warning("a message will be sent again: %r", error, exc_info=not isinstance(error, OSError))
            with suppress(Exception):  # if even this cannot be written, the pause alone spaces the attempts
                await self._write(outbox.defer, chat, self._context.clock())
            await asyncio.sleep(self._pause)
            return False
        finally:
            self._busy.pop(chat, None)
        return True

    async def _deliver(self, chat: int) -> None:
        if chat in self._unmarked:  # or else a full disk would have the same message sent every second
            await self._mark(chat)
        batch = await self._prepare(chat, self._unfinished.pop(chat, None))
        for place, message in enumerate(batch.messages):
            left = (message.send_by - self._context.clock()).total_seconds() if message.send_by else None
            if left is not None and left <= 0:
                return  # the next attempt leaves out what has started
            try:
                async with asyncio.timeout(left):
                    sent_as = await self._send(batch, message)
            except ChatBusy:
                self._unfinished[chat] = replace(batch, messages=batch.messages[place:])
                raise
            self._muted.discard(chat)
            self._unmarked[chat] = partial(self._composer.confirm, batch, message, sent_as, self._context.clock())
            if not await self._mark(chat):
                return  # the next attempt has the new prices
        if (batch.news or batch.parked) and not batch.messages:
            await self._in_thread(self._composer.confirm, batch, None, None, self._context.clock())

    async def _prepare(self, chat: int, unfinished: Batch | None) -> Batch:
        while True:
            try:
                return await self._in_thread(self._composer.prepare, chat, unfinished)
            except SystemNotBuilt as missing:
                await asyncio.to_thread(missing.build)  # elsewhere, so that other chats do not wait for it

    async def _send(self, batch: Batch, message: Message) -> int:
        if message.replaces:
            await self._transport.edit(batch, message.replaces, message.lines, message.buttons)
            return message.replaces
        return await self._transport.push(batch, message.lines, message.buttons)

    async def _mark(self, chat: int) -> bool:
        go_on = await self._in_thread(self._unmarked[chat])
        del self._unmarked[chat]
        return go_on

    def _in_thread(self, work: Callable[..., T], *arguments: object) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    async def _write(self, change: Callable[..., None], *arguments: object) -> None:
        def write() -> None:
            with self._context.database.write() as session:
                change(session, *arguments)

        await self._in_thread(write)
