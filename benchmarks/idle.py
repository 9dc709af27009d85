"""What `tipster run` takes while nothing happens: all four sports, with open tips, on a stand-in for Telegram."""

import logging
import subprocess
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import Figure
from sources.simulated.football import TEAMS
from tests.kit.bot_api import TOKEN, BotApi
from tests.kit.cli import command, environment
from tests.kit.servers import mirror_of, serving
from tipster import sports
from tipster.settings import Settings
from tipster.simulation import Simulation

FRIDAY = datetime(2026, 4, 17, 20, 5, tzinfo=UTC)
SETTLING, WATCHING = 30, 120  # seconds


def measure() -> Iterator[Figure]:
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as folder:
        home, api = Path(folder) / "home", BotApi()
        world = Simulation(
            home,
            list(sports.in_use(Settings.model_construct(leagues=tuple(TEAMS), contact="me@example.org")).values()),
            FRIDAY,
        )
        world.at(FRIDAY)
        world.database.close()
        api.hold = 60  # as Telegram does, it holds a poll for as long as the bot asks
        with serving(api.answer) as telegram, serving(mirror_of(world.sites, world.clock)) as mirror:
            settings = {"telegram_token": TOKEN, "telegram_url": telegram, "mirror": mirror, "leagues": ",".join(TEAMS)}
            run = command(home, "--now", (FRIDAY + timedelta(minutes=1)).isoformat(), "run")
            bot = psutil.Popen(run, env=environment(**settings), cwd=folder, stderr=subprocess.DEVNULL)
            try:
                api.subscribe(7)
                time.sleep(SETTLING)
                (watcher,) = (child for child in bot.children() if "price-watch" in child.cmdline())
                before = _cpu(bot, watcher)
                time.sleep(WATCHING)
                cpu, memory = _cpu(bot, watcher) - before, bot.memory_info().rss + watcher.memory_info().rss
            finally:
                bot.terminate()
                bot.wait()
    logging.disable(logging.NOTSET)
    yield Figure("the idle bot and watcher: CPU", 100 * cpu / WATCHING, "% of a core", at_most=2)
    yield Figure("the idle bot and watcher: memory", memory / 2**20, "MB", at_most=300)


def _cpu(*processes: psutil.Process) -> float:
    return sum(process.cpu_times().user + process.cpu_times().system for process in processes)
