"""A default first start: `tipster run` in an empty home, until a new subscriber has the first football tip.

A mirror is read unpaced, so more history is parsed meanwhile than the real sources would have given.
"""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import Figure, _first_day
from benchmarks._commands import cpu_of_children
from benchmarks._first_day import NOW
from tests.kit.bot_api import TOKEN, BotApi
from tests.kit.cli import command, environment
from tests.kit.servers import mirror_of, serving

CHAT = 7
PATIENCE = 900  # seconds


def measure() -> Iterator[Figure]:
    api, matches, pages = BotApi(), _first_day.fixtures(), mirror_of(_first_day.sites(), lambda: NOW)
    api.hold = 60  # as Telegram does, it holds a poll for as long as the bot asks
    with TemporaryDirectory() as folder, serving(api.answer) as telegram, serving(pages) as mirror:
        settings = environment(telegram_token=TOKEN, telegram_url=telegram, mirror=mirror)
        run, log = command(Path(folder) / "home", "--now", NOW.isoformat(), "run"), Path(folder) / "log"
        before, deadline = cpu_of_children(), time.monotonic() + PATIENCE
        with log.open("w") as errors, subprocess.Popen(run, env=settings, cwd=folder, stderr=errors) as bot:
            try:
                api.subscribe(CHAT)
                while not any(match in api.heard(CHAT) for match in matches):
                    assert bot.poll() is None and time.monotonic() < deadline, f"no tip came:\n{log.read_text()}"
                    time.sleep(0.1)
            finally:
                bot.terminate()
    yield Figure("a first start: CPU until the first football tip", cpu_of_children() - before, "s", at_most=15)
