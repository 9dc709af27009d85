"""`tipster demo --app`: the Mini App on this machine, in a simulated world that has a weekend behind it."""

import asyncio
import signal
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from rich.console import Console

from bot.adapters.terminal import CHAT, Terminal
from services import membership, sign_in
from services.access import Caller
from tipster import app_server
from tipster.demo import demo_home, demo_sports
from tipster.simulation import Simulation
from web.app.routing import Telegram

# The jobs run at each of these instants, and then the subscriber types these lines. The clock stops at the last.
STORY = {
    "2026-04-10T16:10Z": (
        "/bet marlstone 1.81 100 bet365", "/bet mühlgrund 2.77 40 bet365", "/bet pendle over 2.5 1.92 60 unibet",
        "/bet larkfield 2.00 50 bwin", "/bet hirschbach 1.41 100 bet365", "/bet ashwick 1.89 + eichwalde 1.71 25 bwin",
    ),
    "2026-04-11T10:50Z": (),
    "2026-04-13T08:10Z": (),
    "2026-04-17T08:10Z": (),
    "2026-04-17T12:10Z": (),
    "2026-04-17T16:10Z": ("/bet pendle 2.45 80 unibet",),
}  # fmt: skip


def show() -> None:
    with demo_home() as home, suppress(asyncio.CancelledError):
        asyncio.run(_serve(home))


async def _serve(home: Path) -> None:
    if this := asyncio.current_task():  # so that the home is removed then too
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, this.cancel)
    console = Console(highlight=False, soft_wrap=True)
    console.print("Every team, horse, price and result is invented.")
    sports = demo_sports(leagues=("E0", "D1"), kambi="ubse")
    world = Simulation(home, sports, datetime.fromisoformat(min(STORY)))
    with closing(world.database), app_server.listen("127.0.0.1", 0) as listener:
        with console.status("Collecting history, training the models and playing a weekend"):
            await _play(world, home)
        bot_context = replace(world.bot_context, app_url=f"http://127.0.0.1:{listener.getsockname()[1]}")
        with app_server.serving(bot_context, Telegram(), listener):
            console.print("Open this link in a browser. It signs in once; type /app for another. Ctrl-C ends the demo.")
            console.print(sign_in.link(Caller(bot_context, CHAT, CHAT)))
            await Terminal(bot_context, home, console).converse()
            await asyncio.Event().wait()


async def _play(world: Simulation, home: Path) -> None:
    chat = Terminal(world.bot_context, home, Console(quiet=True))
    membership.subscribe(Caller(world.bot_context, CHAT, CHAT))
    for instant, lines in STORY.items():
        world.at(datetime.fromisoformat(instant))
        await chat.worker.drain()  # a tip is booked when it is delivered
        for line in lines:
            await chat.hear(line)
