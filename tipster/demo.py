"""`tipster demo`: a simulated week through the real jobs, as a subscriber sees it."""

import asyncio
import logging
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console

from bot.adapters.terminal import CHAT, WIDTH, Terminal
from sources.simulated.football import TEAMS
from storage import chats
from tipster import logs, sports
from tipster.settings import Settings
from tipster.simulation import Simulation

START = datetime(2026, 4, 16, 8, 10, tzinfo=UTC)  # a Thursday on which every sport is in season
DAYS = 5
HOURS = (0, 4, 8, 12)  # the jobs are run at 09:10, 13:10, 17:10 and 21:10 in London
BEAT = 1.5  # seconds to read a message, on a terminal


def show() -> None:
    logs.configure([])
    logging.getLogger("jobs").setLevel(logging.WARNING)
    with TemporaryDirectory(prefix="tipster-demo-") as folder, suppress(KeyboardInterrupt):
        asyncio.run(_Demo(Path(folder)).play())


class _Demo:
    def __init__(self, home: Path) -> None:
        # The user's own settings play no part.
        settings = Settings.model_construct(leagues=tuple(TEAMS), contact="demo@example.org")
        self.world = Simulation(home, list(sports.every(settings).values()), START)
        self.console = Console(width=min(WIDTH, Console().width), highlight=False)
        self.chat = Terminal(self.world.bot_context, home, self.console)

    async def play(self) -> None:
        self.console.rule("A simulated week: every team, horse, price and result is invented")
        with self.console.status("Collecting history and training the models"):
            self.world.at(START)
        await self.type("/start")
        await self.type("1")
        self.follow_every_sport()
        for day in range(DAYS):
            for hours in HOURS:
                with self.console.status("Time passes"):
                    self.world.at(START + timedelta(day, hours=hours))
                await self.deliver()
        await self.type("/bankroll")
        await self.type("/record")
        self.console.rule("The end of the simulated week")
        if sys.stdin.isatty() and self.console.is_terminal:
            self.console.print("Your turn: try /help, /bets or /match Ashwick. Ctrl-D ends the demo.")
            worker = asyncio.create_task(self.chat.worker.run())
            await self.chat.converse()
            worker.cancel()
        self.world.database.close()

    def follow_every_sport(self) -> None:
        with self.world.database.write() as session:
            for sport in self.world.job_context.sports:
                chats.set_follow(session, CHAT, sport.full_name(sport.strategies[0]), True)

    async def type(self, line: str) -> None:
        await self.pause()
        self.console.print(f"\n[bold cyan]You:[/] {line}")
        await self.chat.hear(line)

    async def deliver(self) -> None:
        await self.pause()
        await self.chat.worker.drain()

    async def pause(self) -> None:
        """The time that the jobs took counts as reading time."""
        if self.console.is_terminal:
            await asyncio.sleep(self.chat.drawn_at + BEAT - time.monotonic())
