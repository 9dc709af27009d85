"""`tipster run`: the chat, the schedule and the app, side by side until a signal comes."""

import asyncio
import logging
import os
import signal
import sys
import threading
from contextlib import AbstractAsyncContextManager, AsyncExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

from bot.adapters import telegram, terminal
from bot.charts import bankroll as charts
from jobs.runtime import locks
from jobs.runtime.children import supervised
from jobs.runtime.context import JobContext
from jobs.runtime.tasks import scheduled
from tipster.settings import Settings
from tipster.site import site_tasks
from tipster.wiring import bot_context_of, open_job_context

log = logging.getLogger(__name__)

LONGEST_STOP = 12.0  # seconds; all that is left undone then is as safe as after a power cut


def serve(settings: Settings) -> None:
    # The lock comes first, so that a newer release cannot migrate the database under a running bot.
    with locks.holding(settings.home, "Stop it first, or use another --home."):
        job_context = open_job_context(settings)
        if not settings.telegram_token:  # whoever sits at the terminal runs the bot
            job_context = replace(job_context, admins=(terminal.CHAT,))
        if (env := Path(".env")).is_file() and env.stat().st_mode & 0o077 and settings.secrets:
            log.warning("Other users can read the keys in %s. Run: chmod 600 .env", env.absolute())
        with closing(job_context.database), suppress(asyncio.CancelledError):
            asyncio.run(_serve(settings, job_context))


async def _serve(settings: Settings, job_context: JobContext) -> None:
    def command(name: str, sport: str) -> list[str]:
        replay = ["--now", job_context.clock().isoformat()] if settings.now else []
        # -P keeps the working folder off the path, where any folder named `models` or `jobs` would hide ours.
        return [sys.executable, "-P", "-m", "tipster", "--home", str(job_context.home), *replay, "child", name, sport]

    def stop() -> None:
        if main and not main.cancelling():
            main.cancel()
            last_resort = threading.Timer(LONGEST_STOP, os._exit, [0])  # a thread may be waiting for the database
            last_resort.daemon = True
            last_resort.start()

    main, loop = asyncio.current_task(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop)
    async with AsyncExitStack() as chat:
        # The jobs start first and end first, so the public record goes on while Telegram cannot be reached.
        tasks = [*scheduled(job_context), *site_tasks(job_context)]
        with supervised(job_context, tasks, command, with_app=bool(settings.app_url)):
            await chat.enter_async_context(_chat(settings, job_context))
            loop.run_in_executor(None, charts.warm_up)
            await asyncio.Event().wait()


def _chat(settings: Settings, job_context: JobContext) -> AbstractAsyncContextManager[None]:
    bot_context = bot_context_of(settings, job_context)
    if token := settings.telegram_token:
        return telegram.running(bot_context, token.get_secret_value(), settings.telegram_url)
    return terminal.Terminal(bot_context, job_context.home).running()
