"""The Mini App with 300 matches and 50 users, while a value tip goes out to 300 chats every few seconds.

The server, the users and the bot each have a process. A user opens a screen every other second, where an idle page
refreshes every fifth.
"""

import asyncio
import gc
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from statistics import quantiles

import httpx

from benchmarks import Figure
from benchmarks._value_tips import publish, subscribed
from benchmarks.commands import OTHER_BOOKMAKERS, TEAMS, real_blend
from benchmarks.load import broadcast
from services.context import BotContext
from storage.db.database import Database
from storage.events import facts
from tests.kit.app import app_running, init_data
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.sports import in_editions
from tests.kit.stage import NO_EDGE, VALUE, Stage

MATCHES, TIPS, USERS, CHATS = 300, 20, 50, 300
SECONDS, BETWEEN = 30, 2.0
TELEGRAM_RATE = 30  # messages a second, which is all that a broadcast may use


def measure() -> Iterator[Figure]:
    spawn = get_context("spawn")
    with subscribed(CHATS) as stage, ProcessPoolExecutor(1, spawn) as pool:
        events = _fill(stage)
        ours, theirs = spawn.Pipe()
        server = spawn.Process(target=_serve, args=(stage.database.path, theirs), daemon=True)
        server.start()
        url, rates = ours.recv(), []
        pool.submit(_use, url, events, 2).result()  # so that all is imported and compiled
        using = pool.submit(_use, url, events, SECONDS)
        while not using.done():
            publish(stage, range(len(rates), len(rates) + 1))
            began = time.perf_counter()
            asyncio.run(broadcast(stage, CHATS))
            rates.append(CHATS / (time.perf_counter() - began))
            time.sleep(CHATS / TELEGRAM_RATE)
        ours.send("stop")
        server.join()
        waits = using.result()
    yield Figure(f"app: {USERS} users and {MATCHES} matches, p95", 1000 * quantiles(waits, n=20)[-1], "ms", at_most=150)
    yield Figure("app: the slowest broadcast meanwhile", min(rates), "messages a second", at_least=TELEGRAM_RATE)


def _fill(stage: Stage) -> list[int]:
    for number in range(MATCHES):
        odds, start = (VALUE if number < TIPS else NO_EDGE) | OTHER_BOOKMAKERS, KICK_OFF + timedelta(hours=number % 96)
        stage.fixture(TEAMS[2 * number], TEAMS[2 * number + 1], start, odds)
    stage.publish()
    stage.deliver()
    with stage.database.read() as session:
        return [event.id for event in facts.upcoming(session, "football", FRIDAY, timedelta(days=7))]


def _serve(path: Path, pipe: Connection) -> None:
    gc.set_threshold(100_000)  # as the command does
    football = replace(in_editions()["football"], blend=real_blend)
    with (
        closing(Database(path)) as database,
        app_running(BotContext(database=database, clock=lambda: FRIDAY, sports=[football])) as app,
    ):
        pipe.send(app.url)
        pipe.recv()


def _use(url: str, events: list[int], seconds: float) -> list[float]:
    """Return how long each answer took."""
    waits = []

    async def user(number: int, http: httpx.AsyncClient) -> None:
        dice, headers = Random(number), {"authorization": f"tma {init_data(number, FRIDAY)}"}
        ends = time.perf_counter() + seconds
        while time.perf_counter() < ends:
            await asyncio.sleep(dice.uniform(0, 2 * BETWEEN))
            match = f"/match/{dice.choice(events)}"
            path = dice.choice(
                ["/value", "/value", "/value", match, match, "/matches", "/mine", "/bankroll", "/settings"]
            )
            began = time.perf_counter()
            (await http.get(path, headers=headers)).raise_for_status()
            waits.append(time.perf_counter() - began)

    async def everyone() -> None:
        async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as http:
            await asyncio.gather(*(user(number, http) for number in range(1, USERS + 1)))

    asyncio.run(everyone())
    return waits
