"""The chat on Telegram, by long polling."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken, NetworkError, RetryAfter, TelegramError
from telegram.ext import Application, TypeHandler
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_exponential

from betting.errors import UserError
from bot.adapters.menus import Menus
from bot.adapters.pacing import Limits, Pacer
from bot.adapters.sender import Sender
from bot.adapters.updates import UpdateHandler
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from services.context import BotContext
from storage.db.state import State, T
from storage.status import bot_address, conflicts

log = logging.getLogger(__name__)

UPDATES = [Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.CHANNEL_POST, Update.MY_CHAT_MEMBER]
REFUSED = "Telegram refused TIPSTER_TELEGRAM_TOKEN. Copy it again from @BotFather."
GRACE = 5.0  # seconds for answers under way at a stop


@asynccontextmanager
async def running(
    bot_context: BotContext, token: str, url: str, token_check: float = 60, limits: Limits | None = None
) -> AsyncIterator[None]:
    """Run the bot on Telegram while the block lasts.

    `token_check` is the seconds between checks that the token still holds.
    """
    builder = Application.builder().token(token).base_url(f"{url}/bot").base_file_url(f"{url}/file/bot")
    application = builder.read_timeout(15).job_queue(None).build()
    assert application.updater is not None
    locks, sender = ChatLocks(), Sender(application.bot, Pacer(limits), bot_context.app_url)
    menus = Menus(bot_context, application.bot, sender)
    handler = UpdateHandler(bot_context, application.bot, sender, locks, menus)
    application.add_handler(TypeHandler(Update, handler.receive))
    on_error = partial(_polling_failed, bot_context)
    try:
        async for attempt in _patiently():
            with attempt:
                await application.initialize()
                await application.updater.start_polling(allowed_updates=UPDATES, error_callback=on_error)
    except InvalidToken:
        raise UserError(REFUSED) from None
    await application.start()
    log.info("The bot is at %s", application.bot.link + ("?start=YOUR_INVITE_CODE" if bot_context.invite else ""))
    address = bot_address.BotAddress(application.bot.username, invite_only=bool(bot_context.invite))
    asyncio.get_running_loop().run_in_executor(None, _store, bot_context, bot_address.LATEST, address)
    worker = asyncio.create_task(OutboxWorker(bot_context, sender, locks).run())
    menu = asyncio.create_task(menus.keep_trying())
    revoked = asyncio.create_task(_until_revoked(application.bot, asyncio.current_task(), token_check))
    try:
        yield
    except asyncio.CancelledError:
        if revoked.done():
            raise UserError(REFUSED) from None
        raise
    finally:
        menu.cancel()
        revoked.cancel()
        worker.cancel()
        with suppress(TimeoutError, TelegramError):
            async with asyncio.timeout(2 * GRACE):
                await application.updater.stop()
                await application.stop()
                await asyncio.gather(worker, handler.finish(GRACE), return_exceptions=True)
                await application.shutdown()


async def _until_revoked(bot: Bot, host: "asyncio.Task[object] | None", token_check: float) -> None:
    """Cancel the `host` task once the token is revoked.

    The library then stops polling for good, and the process would live on without hearing anything.
    """
    while host:
        await asyncio.sleep(token_check)
        try:
            await bot.get_me()
        except InvalidToken:
            host.cancel()
            return
        except TelegramError:
            continue


def _patiently() -> AsyncRetrying:
    """Return a policy that retries until Telegram answers, as a server can come up before its network does."""

    def complain(attempt: RetryCallState) -> None:
        log.warning("Telegram cannot be reached yet: %r", attempt.outcome and attempt.outcome.exception())

    passing = retry_if_exception_type((NetworkError, RetryAfter))
    return AsyncRetrying(retry=passing, wait=wait_exponential(max=60), before_sleep=complain)


def _polling_failed(bot_context: BotContext, error: TelegramError) -> None:
    if not isinstance(error, Conflict):
        log.warning("polling failed and goes on: %r", error)
        return
    conflict = conflicts.Conflict(bot_context.clock(), webhook="webhook" in error.message.lower())
    log.warning("%s", conflict.problem)
    asyncio.get_running_loop().run_in_executor(None, _store, bot_context, conflicts.LATEST, conflict)


def _store(bot_context: BotContext, state: State[T], value: T) -> None:
    try:
        with bot_context.database.write() as session:
            state.put(session, value)
    except Exception as error:  # the next conflict or start tries again
        log.warning("%r was not stored: %r", value, error)
