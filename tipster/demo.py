"""`tipster demo`: a simulated week through the real jobs, as a subscriber sees it."""

import asyncio
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from rich.console import Console

from betting.competitions.rules import LONDON, instant_at
from betting.forecasts.board import BLEND
from betting.sport import Sport
from bot.adapters.terminal import CHAT, WIDTH, Terminal
from bot.core import routing
from bot.core.routing import CommandContext
from tipster import logs, sports
from tipster.settings import Settings
from tipster.simulation import Simulation

START = datetime(2026, 4, 16, 8, 10, tzinfo=UTC)  # a Thursday on which every sport is in season
WEEK = "Thu", "Fri", "Sat", "Sun"
LEAGUE = "E0"
BEAT = 1.5  # seconds to read a message, on a terminal


def show() -> None:
    with demo_home() as home:
        asyncio.run(_Demo(home).play())


@contextmanager
def demo_home() -> Iterator[Path]:
    """Give a demo a folder that is removed afterwards, and let Ctrl-C end it quietly."""
    logs.configure([])
    logging.getLogger("jobs").setLevel(logging.WARNING)
    with TemporaryDirectory(prefix="tipster-demo-") as folder, suppress(KeyboardInterrupt):
        yield Path(folder)


def demo_sports(leagues: tuple[str, ...], kambi: str = "") -> list[Sport]:
    """Return the default sports. The user's own settings play no part."""
    settings = Settings.model_construct(leagues=leagues, kambi=kambi, contact="demo@example.org")
    return [_without_experiments(sport) for sport in sports.in_use(settings).values()]


def _without_experiments(sport: Sport) -> Sport:
    """Return the sport without the papers' models, which take longer to train than all else in the demo."""
    return replace(sport, strategies=[each for each in sport.strategies if each.default or each.model == BLEND])


class _Demo:
    def __init__(self, home: Path) -> None:
        self.world = Simulation(home, demo_sports(leagues=(LEAGUE,)), START)
        self.console = Console(width=min(WIDTH, Console().width), highlight=False)
        self.chat = Terminal(self.world.bot_context, home, self.console)

    async def play(self) -> None:
        self.console.rule("A simulated week: every team, horse, price and result is invented")
        with self.console.status("Collecting history and training the models"):
            self.world.at(START)
        await self.type("/start")
        await self.press("18")
        await self.wait_until("Fri 17:10")
        await self.press("Why?")
        await self.type("/bet pendle 2.45 80 unibet")
        await self.wait_until("Fri 21:10", "Sat 11:50", "Sat 14:10", "Sat 16:10", "Sat 21:10", "Sun 13:50", "Sun 19:10")
        await self.type("/bankroll")
        self.console.rule("The same chat, in Swedish")
        self.speak("svenska")
        await self.type("/mine")
        self.speak("english")
        self.console.rule("The end of the simulated week")
        if sys.stdin.isatty() and self.console.is_terminal:
            self.console.print("Your turn: try /help, /today, /table, /record or /follow. Ctrl-D ends the demo.")
            worker = asyncio.create_task(self.chat.worker.run())
            await self.chat.converse()
            worker.cancel()
        self.world.database.close()

    async def wait_until(self, *moments: str) -> None:
        """Move the clock to each of these times of the week in London. The jobs run only then."""
        for moment in moments:
            weekday, clock = moment.split()
            day = START.date() + timedelta(WEEK.index(weekday))
            with self.console.status("Time passes"):
                self.world.at(instant_at(day, time.fromisoformat(clock), LONDON))
            await self.pause()
            await self.chat.worker.drain()

    def speak(self, language: str) -> None:
        routing.typed(f"/settings language {language}").answer(CommandContext(self.world.bot_context, CHAT, CHAT))

    async def press(self, label: str) -> None:
        await self.type(self.chat.number_of(label))

    async def type(self, line: str) -> None:
        await self.pause()
        self.console.print(f"\n[bold cyan]You:[/] {line}")
        await self.chat.hear(line)

    async def pause(self) -> None:
        """Give the viewer time to read. The time that the jobs took counts as reading time."""
        if self.console.is_terminal:
            await asyncio.sleep(self.chat.drawn_at + BEAT - monotonic())
