"""`tipster run`: the chat and the schedule, side by side until a signal comes."""

import asyncio
import signal
import sys
from contextlib import AbstractAsyncContextManager, suppress

from filelock import FileLock, Timeout

from betting.errors import Mistake
from bot import charts
from bot.adapters import telegram, terminal
from bot.house import House
from jobs.scheduler import Scheduler
from jobs.tasks import Task
from jobs.works import Works
from tipster.settings import Settings


def serve(settings: Settings, works: Works) -> None:
    lock = FileLock(works.home / "locks" / "run.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise Mistake(f"Tipster is already running in {works.home}. Stop it first, or use another --home.") from None
    with suppress(asyncio.CancelledError):
        asyncio.run(_serve(settings, works))
    lock.release()


async def _serve(settings: Settings, works: Works) -> None:
    def command(task: Task) -> list[str]:
        replay = ["--now", works.clock().isoformat()] if settings.now else []
        sport = ["--sport", task.sport] if task.sport else []
        # -P keeps the working folder off the path, where any folder named `models` or `jobs` would hide ours.
        return [sys.executable, "-P", "-m", "tipster", "--home", str(works.home), *replay, "job", task.name, *sport]

    main, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert main is not None
    for stop in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(stop, lambda: main.cancelling() or main.cancel())
    scheduler = Scheduler(works, command)
    async with _chat(settings, works):
        scheduler.start()
        loop.run_in_executor(None, charts.warm_up)
        try:
            await asyncio.Event().wait()
        finally:
            await scheduler.stop()


def _chat(settings: Settings, works: Works) -> AbstractAsyncContextManager[None]:
    token = settings.telegram_token
    house = House(
        database=works.database,
        clock=works.clock,
        sports=works.sports,
        zone=settings.timezone,
        admins=settings.admins if token else (terminal.CHAT,),
        invite=settings.invite.get_secret_value() if settings.invite and token else "",
    )
    if token:
        return telegram.running(house, token.get_secret_value().strip(), settings.telegram_url)
    return terminal.Terminal(house, works.home).running()
