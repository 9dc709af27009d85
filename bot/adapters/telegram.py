"""The chat on Telegram, by long polling."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from sqlmodel import Session
from telegram import Bot, Chat, ChatMember, ChatMemberUpdated, Message, Update
from telegram.error import BadRequest, InvalidToken, NetworkError, RetryAfter, TelegramError
from telegram.ext import AIORateLimiter, Application, ContextTypes, TypeHandler
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_exponential

from betting.errors import UserError
from bot import routing
from bot.adapters.sender import Sender
from bot.adapters.throttle import Pace, Throttle
from bot.commands.membership import join_channel
from bot.context import BotContext
from bot.outbox_worker import ChatLocks, OutboxWorker
from bot.replies import Reply, say
from bot.routing import CommandContext, Route
from storage import chats

log = logging.getLogger(__name__)

A_SECOND = 29  # messages; evenly spaced, as a bucket that starts full would send twice the limit at first
UPDATES = [Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.CHANNEL_POST, Update.MY_CHAT_MEMBER]
SLOW_DOWN = "That is too fast for me. Wait a few seconds, and try again."
REFUSED = "Telegram refused TIPSTER_TELEGRAM_TOKEN. Copy it again from @BotFather."
MISTYPED = 1000  # unknown commands that are kept in mind, in case they are corrected
GRACE = 5.0  # seconds for answers under way at a stop


@asynccontextmanager
async def running(bot_context: BotContext, token: str, url: str, token_check: float = 60) -> AsyncIterator[None]:
    """`token_check` is the seconds between checks that the token still holds."""
    limiter = AIORateLimiter(overall_max_rate=1, overall_time_period=1 / A_SECOND, max_retries=2)
    builder = Application.builder().token(token).base_url(f"{url}/bot").base_file_url(f"{url}/file/bot")
    application = builder.rate_limiter(limiter).read_timeout(15).job_queue(None).build()
    assert application.updater is not None
    locks, sender = ChatLocks(), Sender(application.bot)
    handler = UpdateHandler(bot_context, application.bot, sender, locks)
    application.add_handler(TypeHandler(Update, handler.receive))
    try:
        async for attempt in _patiently():
            with attempt:
                await application.initialize()
                await application.bot.set_my_commands(list(routing.menu(bot_context).items()))
                await application.updater.start_polling(allowed_updates=UPDATES, error_callback=_polling_failed)
    except InvalidToken:
        raise UserError(REFUSED) from None
    await application.start()
    log.info("The bot is at %s", application.bot.link + ("?start=YOUR_INVITE_CODE" if bot_context.invite else ""))
    worker = asyncio.create_task(OutboxWorker(bot_context, sender, locks).run())
    revoked = asyncio.create_task(_until_revoked(application.bot, asyncio.current_task(), token_check))
    try:
        yield
    except asyncio.CancelledError:
        if revoked.done():
            raise UserError(REFUSED) from None
        raise
    finally:
        revoked.cancel()
        worker.cancel()
        with suppress(TimeoutError, TelegramError):
            async with asyncio.timeout(2 * GRACE):
                await application.updater.stop()
                await application.stop()
                await asyncio.gather(worker, handler.finish(), return_exceptions=True)
                await application.shutdown()


class UpdateHandler:
    """Each update is handled in a task of its own, in order within its chat, so that no chat holds up another."""

    def __init__(self, bot_context: BotContext, bot: Bot, sender: Sender, locks: ChatLocks) -> None:
        self._bot_context, self._bot, self._sender, self._locks = bot_context, bot, sender, locks
        self._throttle = Throttle()
        self._mistyped: deque[tuple[int, int]] = deque(maxlen=MISTYPED)  # each as its chat and its message
        self._tasks: set[asyncio.Task[None]] = set()

    async def receive(self, update: Update, _context: ContextTypes.DEFAULT_TYPE) -> None:
        task = asyncio.create_task(self._handle(update))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def finish(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=GRACE)

    async def _handle(self, update: Update) -> None:
        chat, message = update.effective_chat, self._fresh(update)
        try:
            if update.callback_query:
                await self._press(update)
            elif chat and message and (message.migrate_to_chat_id or message.migrate_from_chat_id):
                old, new = message.migrate_from_chat_id or chat.id, message.migrate_to_chat_id or chat.id
                await self._change(old, lambda session: chats.renumber(session, old, new))
            elif chat and message and self._is_for_us(message):
                await self._command(update, chat, message)
            elif update.my_chat_member:
                await self._membership_changed(update.my_chat_member)
        except TelegramError as error:
            log.warning("a reply was not sent: %r", error)
        except Exception:
            log.exception("an update was not handled")

    def _fresh(self, update: Update) -> Message | None:
        """An edit counts only if it corrects a mistyped command, so that none is run a second time."""
        message = update.message or update.channel_post or update.edited_message
        if message is None:
            return None
        place, text = (message.chat.id, message.message_id), message.text or ""
        if update.edited_message:
            if place not in self._mistyped or not routing.typed(text).understood:
                return None
            self._mistyped.remove(place)
        elif text.startswith("/") and not routing.typed(text).understood:
            self._mistyped.append(place)
        return message

    async def _membership_changed(self, change: ChatMemberUpdated) -> None:
        chat, status, by = change.chat, change.new_chat_member.status, change.from_user.id
        if status in (ChatMember.LEFT, ChatMember.BANNED):
            await self._change(chat.id, lambda session: chats.unsubscribe(session, chat.id))
        elif chat.type == Chat.CHANNEL and status == ChatMember.ADMINISTRATOR:
            async with self._locks.of(chat.id):
                reply = await asyncio.to_thread(
                    join_channel, CommandContext(self._bot_context, chat.id, by), chat.title or ""
                )
            if reply:
                await self._sender.reply(by, None, reply)

    def _is_for_us(self, message: Message) -> bool:
        """In a group, only commands are, and not those that name another bot or are unknown and name none."""
        first = next(iter((message.text or "").lower().split()), "")
        name, _, addressee = first.partition("@")
        if name.startswith("/") and addressee:
            return addressee == self._bot.username.lower()
        return message.chat.type == Chat.PRIVATE or (name.startswith("/") and name[1:] in routing.COMMANDS)

    async def _command(self, update: Update, chat: Chat, message: Message) -> None:
        pace = self._throttle.admit(chat.id)
        if pace is not Pace.DROP:
            async with self._locks.of(chat.id):
                route = routing.typed(message.text or "")
                reply = await self._answer(route, update, chat) if pace is Pace.FINE else say(SLOW_DOWN)
                await self._sender.reply(chat.id, _topic(update), reply)

    async def _press(self, update: Update) -> None:
        query, chat = update.callback_query, update.effective_chat
        assert query is not None
        if chat is None or query.message is None or self._throttle.admit(chat.id) is not Pace.FINE:
            await query.answer(SLOW_DOWN if chat else None)
            return
        async with self._locks.of(chat.id):
            reply = await self._answer(routing.pressed(query.data or ""), update, chat)
            with suppress(BadRequest, NetworkError):  # a press that is too old to be answered still counts
                await query.answer(reply.toast[:200] or None)
            await self._sender.reply(chat.id, _topic(update), reply, query.message.message_id)

    async def _answer(self, route: Route, update: Update, chat: Chat) -> Reply:
        # All who write as a group or a channel share one user id, which must not stand for any of them.
        user = update.effective_user.id if update.effective_user and not _written_as(update) else chat.id
        if chat.type == Chat.CHANNEL and not await self._is_admin(update, chat, user):  # a reader must not make it post
            return Reply(toast="Only this channel's admins can do that.")
        is_admin = chat.type == Chat.PRIVATE or (route.needs_admin and await self._is_admin(update, chat, user))
        return await asyncio.to_thread(
            route.answer, CommandContext(self._bot_context, chat.id, user, _topic(update), is_admin)
        )

    async def _is_admin(self, update: Update, chat: Chat, user: int) -> bool:
        if update.channel_post:  # only its admins can post in a channel
            return True
        if author := _written_as(update):  # an anonymous admin speaks as the group itself
            return author.id == chat.id
        try:
            return any(admin.user.id == user for admin in await self._bot.get_chat_administrators(chat.id))
        except BadRequest:
            return False

    async def _change(self, chat: int, change: Callable[[Session], None]) -> None:
        def write() -> None:
            with self._bot_context.database.write() as session:
                change(session)

        async with self._locks.of(chat):
            await asyncio.to_thread(write)


def _written_as(update: Update) -> Chat | None:
    message = update.message or update.edited_message
    return message.sender_chat if message else None


async def _until_revoked(bot: Bot, host: "asyncio.Task[object] | None", token_check: float) -> None:
    """The library stops polling for good at a revoked token, and the process would live on, deaf."""
    while host:
        await asyncio.sleep(token_check)
        try:
            await bot.get_me()
        except InvalidToken:
            host.cancel()
            return
        except TelegramError:
            continue


def _topic(update: Update) -> int | None:
    message = update.effective_message
    return message.message_thread_id if message and message.is_topic_message else None


def _patiently() -> AsyncRetrying:
    """A server can come up before its network does."""

    def complain(attempt: RetryCallState) -> None:
        log.warning("Telegram cannot be reached yet: %r", attempt.outcome and attempt.outcome.exception())

    passing = retry_if_exception_type((NetworkError, RetryAfter))
    return AsyncRetrying(retry=passing, wait=wait_exponential(max=60), before_sleep=complain)


def _polling_failed(error: TelegramError) -> None:
    log.warning("polling failed and goes on: %r", error)
