"""The one way out to Telegram. It escapes and splits; the library's rate limiter paces."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions
from telegram.constants import MessageLimit, ParseMode
from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter

from bot.adapters import terminal
from bot.messages import Batch
from bot.outbox_worker import ChatGone, ChatMoved
from bot.replies import Bold, Reply, pack

AS_TEXT: dict[str, Any] = {"parse_mode": ParseMode.HTML, "link_preview_options": LinkPreviewOptions(is_disabled=True)}
UNWELCOME = "chat not found", "not enough rights", "need administrator rights"


class Sender:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    async def push(self, batch: Batch, lines: Sequence[str]) -> int:
        with _pushing(batch):
            return await self._push(batch, batch.topic, lines)

    async def edit(self, batch: Batch, message: int, lines: Sequence[str]) -> None:
        with _pushing(batch):
            await self._edit(batch.chat, message, lines, None)

    async def reply(self, chat: int, topic: int | None, reply: Reply, pressed_in: int | None = None) -> None:
        messages = [message.lines for message in pack(reply.paragraphs)]
        rows = [[InlineKeyboardButton(key.label, callback_data=key.data) for key in row] for row in reply.buttons]
        keyboard = InlineKeyboardMarkup(rows) if rows else None
        if (
            reply.edit
            and pressed_in
            and len(messages) == 1
            and await self._edit(chat, pressed_in, messages[0], keyboard)
        ):
            return
        fits = len(messages) == 1 and len("\n".join(messages[0])) <= MessageLimit.CAPTION_LENGTH
        caption = html(messages.pop()) if reply.attachment and fits else None
        for lines in messages:
            last = lines is messages[-1] and not reply.attachment
            await self._bot.send_message(
                chat, html(lines), message_thread_id=topic, reply_markup=keyboard if last else None, **AS_TEXT
            )
        if file := reply.attachment:
            send: Any = self._bot.send_photo if file.name.endswith(".png") else self._bot.send_document
            try:
                await send(
                    chat, file.content, filename=file.name, caption=caption, parse_mode=ParseMode.HTML,
                    message_thread_id=topic, reply_markup=keyboard,
                )  # fmt: skip
            except BadRequest as error:
                if "not enough rights" not in error.message.lower():
                    raise
                text = f"{caption or ''}\n\nThis chat does not let me send pictures or files.".strip()
                await self._bot.send_message(chat, text, message_thread_id=topic, reply_markup=keyboard, **AS_TEXT)

    async def _push(self, batch: Batch, topic: int | None, lines: Sequence[str]) -> int:
        try:
            sent = await self._bot.send_message(
                batch.chat, html(lines), message_thread_id=topic, disable_notification=batch.silent, **AS_TEXT
            )
        except BadRequest as error:
            if topic is None or not any(word in error.message.lower() for word in ("thread", "topic")):
                raise
            return await self._push(batch, None, lines)  # its topic is closed or deleted, so it goes to the general one
        return sent.message_id

    async def _edit(self, chat: int, message: int, lines: Sequence[str], keyboard: InlineKeyboardMarkup | None) -> bool:
        """False if the message is gone or cannot be edited, so that a new one is needed."""
        try:
            await self._bot.edit_message_text(html(lines), chat, message, reply_markup=keyboard, **AS_TEXT)
        except BadRequest as error:
            return "not modified" in error.message
        return True


@contextmanager
def _pushing(batch: Batch) -> Iterator[None]:
    """Raises ChatGone, ChatMoved, or ConnectionError for a message that should be sent again."""
    if batch.chat == terminal.CHAT:
        raise ChatGone
    try:
        yield
    except Forbidden as error:
        raise ChatGone from error
    except ChatMigrated as error:
        raise ChatMoved(error.new_chat_id) from error
    except BadRequest as error:  # before NetworkError, of which it is a kind
        if any(reason in error.message.lower() for reason in UNWELCOME):
            raise ChatGone from error
        raise
    except (NetworkError, RetryAfter) as error:
        raise ConnectionError(error.message[:100]) from None


def html(lines: Sequence[str]) -> str:
    escaped = ((escape(line, quote=False), isinstance(line, Bold)) for line in lines)
    return "\n".join(f"<b>{line}</b>" if bold else line for line, bold in escaped)
