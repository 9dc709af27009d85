"""The one way out to Telegram. It escapes, splits and paces, and says what a refusal means."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from html import escape
from typing import Any, TypeVar
from urllib.parse import quote

from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, WebAppInfo
from telegram.constants import MessageLimit, ParseMode
from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter, TelegramError

from bot.adapters import terminal
from bot.adapters.pacing import Pacer
from bot.core.replies import Bold, Button, Reply, pack
from bot.delivery.messages import Batch, Buttons
from bot.delivery.outbox_worker import IN_FLIGHT, ChatBusy, ChatGone, ChatMuted
from services.wording.language import _

log = logging.getLogger(__name__)

AS_TEXT: dict[str, Any] = {"parse_mode": ParseMode.HTML, "link_preview_options": LinkPreviewOptions(is_disabled=True)}
MUTED = "rights", "topic_closed", "chat_restricted", "chat_write_forbidden", "chat_send_", "chat_admin_required"
LOOK_AGAIN = 1.0  # seconds
RETRIES = 2  # of a reply that gets a 429

T = TypeVar("T")
Call = Callable[[], Awaitable[T]]


class Sender:
    """The sender of all messages to Telegram.

    A reply waits for its chat. What the outbox sends raises ChatBusy instead, so that other chats are served.
    """

    def __init__(self, bot: Bot, pacer: Pacer | None = None, app_url: str = "") -> None:
        self.app_url = app_url if app_url.startswith("https:") else ""  # Telegram opens no other
        self._bot, self._pacer = bot, pacer or Pacer()
        self._reply_turns = asyncio.Semaphore(IN_FLIGHT)  # so that a crowd's replies leave a broadcast half the turns

    async def push(self, batch: Batch, lines: Sequence[str], buttons: Buttons) -> int:
        push = partial(self._push, batch, batch.topic, lines, self._keyboard(batch.chat, buttons))
        return await self._from_outbox(batch.chat, push, urgent=True)

    async def edit(self, batch: Batch, message: int, lines: Sequence[str], buttons: Buttons) -> None:
        edit = partial(self._edit, batch.chat, message, lines, self._keyboard(batch.chat, buttons))
        await self._from_outbox(batch.chat, edit, urgent=False)

    def reply_delay(self, chat: int) -> float:
        return self._pacer.delay(chat, urgent=False)

    async def until_ready(self, chat: int) -> None:
        """Wait until the chat can take a reply."""
        while delay := self.reply_delay(chat):
            await asyncio.sleep(delay)

    async def reply(self, chat: int, topic: int | None, reply: Reply, pressed_in: int | None = None) -> None:
        messages = [message.lines for message in pack(reply.paragraphs)]
        keyboard = self._keyboard(chat, reply.buttons)
        replaces = pressed_in if reply.edit and len(messages) == 1 else None
        if replaces and await self._as_reply(chat, partial(self._edit, chat, replaces, messages[0], keyboard)):
            return
        fits = len(messages) == 1 and len("\n".join(messages[0])) <= MessageLimit.CAPTION_LENGTH
        caption = html(messages.pop()) if reply.attachment and fits else None
        send_text = partial(self._bot.send_message, chat, message_thread_id=topic, **AS_TEXT)
        for lines in messages:
            last = lines is messages[-1] and not reply.attachment
            await self._as_reply(chat, partial(send_text, html(lines), reply_markup=keyboard if last else None))
        if file := reply.attachment:
            send: Any = self._bot.send_photo if file.name.endswith(".png") else self._bot.send_document
            send_file = partial(
                send, chat, file.content, filename=file.name, caption=caption, parse_mode=ParseMode.HTML,
                message_thread_id=topic, reply_markup=keyboard,
            )  # fmt: skip
            try:
                await self._as_reply(chat, send_file)
            except (BadRequest, Forbidden) as error:
                if not is_mute(error):
                    raise
                refused = _("This chat does not let me send pictures or files.")
                text = f"{caption or ''}\n\n{refused}".strip()
                await self._as_reply(chat, partial(send_text, text, reply_markup=keyboard))

    async def _from_outbox(self, chat: int, call: Call[T], *, urgent: bool) -> T:
        """Make the call in its turn, and turn the library's errors into the outbox worker's."""
        if chat == terminal.CHAT:
            raise ChatGone
        if delay := self._pacer.delay(chat, urgent=urgent):
            # A tip may come while an edit waits, and must not wait as long.
            raise ChatBusy(max(min(delay, LOOK_AGAIN), self._pacer.delay(chat, urgent=True)))
        self._pacer.count(chat)
        await self._pacer.turn()
        try:
            return await self._call(chat, call)
        except RetryAfter as error:
            raise ChatBusy(retry_after_of(error)) from None
        except ChatMigrated as error:
            raise ChatGone(error.new_chat_id) from error
        except (BadRequest, Forbidden) as error:  # before NetworkError, of which BadRequest is a kind
            if is_mute(error):
                raise ChatMuted(error.message) from None
            if isinstance(error, Forbidden) or "chat not found" in error.message.lower():
                raise ChatGone from error
            raise
        except NetworkError as error:
            raise ConnectionError(error.message[:100]) from None

    async def _as_reply(self, chat: int, call: Call[T]) -> T:
        async def attempt() -> T:
            await self.until_ready(chat)
            self._pacer.count(chat)
            async with self._reply_turns:
                await self._pacer.turn()
            return await self._call(chat, call)

        for _attempt in range(RETRIES):
            with suppress(RetryAfter):
                return await attempt()
        return await attempt()

    async def _call(self, chat: int, call: Call[T]) -> T:
        try:
            result = await call()
        except RetryAfter as error:
            log.warning("Telegram makes one chat wait for %.0f s", retry_after_of(error))
            self._pacer.refused(chat, retry_after_of(error))
            raise
        self._pacer.accepted()
        return result

    async def _push(
        self, batch: Batch, topic: int | None, lines: Sequence[str], keyboard: InlineKeyboardMarkup | None
    ) -> int:
        try:
            sent = await self._bot.send_message(
                batch.chat, html(lines), message_thread_id=topic, disable_notification=batch.silent,
                reply_markup=keyboard, **AS_TEXT,
            )  # fmt: skip
        except BadRequest as error:
            if topic is None or not any(word in error.message.lower() for word in ("thread", "topic")):
                raise
            # Its topic is closed or deleted, so it goes to the general one.
            return await self._push(batch, None, lines, keyboard)
        return sent.message_id

    async def _edit(self, chat: int, message: int, lines: Sequence[str], keyboard: InlineKeyboardMarkup | None) -> bool:
        """Edit a message. Return False if it is gone or cannot be edited, so that a new one is needed."""
        try:
            await self._bot.edit_message_text(html(lines), chat, message, reply_markup=keyboard, **AS_TEXT)
        except BadRequest as error:
            if is_mute(error):
                raise
            return "not modified" in error.message
        return True

    def _keyboard(self, chat: int, buttons: Buttons) -> InlineKeyboardMarkup | None:
        opens_app = bool(self.app_url) and chat > 0  # in a group, Telegram would refuse the whole message
        rows = [[self._key(key) for key in row if opens_app or not key.screen] for row in buttons]
        return InlineKeyboardMarkup([row for row in rows if row]) if any(rows) else None

    def _key(self, key: Button) -> InlineKeyboardButton:
        if key.screen:
            return InlineKeyboardButton(key.label, web_app=WebAppInfo(f"{self.app_url}/?open={quote(key.screen)}"))
        return InlineKeyboardButton(key.label, key.url or None, key.data or None)


def is_mute(error: TelegramError) -> bool:
    """Say whether an error means that the bot is still in the chat, but may not write there for now."""
    return any(words in error.message.lower() for words in MUTED)


def retry_after_of(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def html(lines: Sequence[str]) -> str:
    escaped = ((escape(line, quote=False), isinstance(line, Bold)) for line in lines)
    return "\n".join(f"<b>{line}</b>" if bold else line for line, bold in escaped)
