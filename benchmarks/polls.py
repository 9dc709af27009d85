"""Four days of a busy feed: 300 matches at 20 bookmakers, polled every 3 minutes, with one price in fifty changing.

Every poll goes through The Odds API's parser, the recorder and all of football's strategies, as in the price watcher.
"""

import asyncio
import json
import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import permutations
from math import exp
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from sqlmodel import func, select

from benchmarks import Figure
from betting.sources import ParseResult, PlanContext, Request, Response, every
from bot.delivery.messages import Batch, Buttons
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from jobs.runtime import running, tasks
from sources.feeds.odds_api.parser import Reader
from sources.feeds.odds_api.queries import QUERIES
from sources.fetching.http import Client
from sources.simulated.football import TEAMS
from storage.db.tables import QuoteChangeRow
from storage.tips import journal
from tests.kit.odds_api import Game
from tests.kit.sports import in_editions
from tests.kit.subscribers import deliver, join
from tipster.simulation import Simulation

START = datetime(2026, 5, 25, 9, tzinfo=UTC)  # after the simulated season, so that these are the only matches
POLL, POLLS = timedelta(minutes=3), 4 * 24 * 20
MATCHES, BOOKMAKERS, CHANGING = 300, 20, 1 / 50
SAMPLE = 20  # polls at each end, whose median is taken
CHATS = 100


class Market:
    """Each price wanders about a fair one, so now and then it is value. It is both the feed and its publisher."""

    name = "busy feed"

    def __init__(self) -> None:
        self.dice, self.fair, self.games = Random(1), [], []
        pairs = [pair for teams in TEAMS.values() for pair in permutations(teams.split(", "), 2)]
        for number, (home, away) in enumerate(self.dice.sample(pairs, MATCHES)):
            start = START + timedelta(days=4 + number % 3, hours=3 + number % 8)
            self.fair.append((wins := self.dice.uniform(0.3, 0.5), 0.27, 0.73 - wins))
            names = ["betfair_ex_uk", *(f"bookmaker{n}" for n in range(1, BOOKMAKERS))]
            odds = {name: [self.price(number, name, side) for side in range(3)] for name in names}
            self.games.append(Game("soccer_epl", home, away, start, odds=odds))
        self.body = b""

    def price(self, match: int, bookmaker: str, side: int) -> float:
        """The first match has margins too wide for value, until the benchmark gives it some."""
        margin, stray = (0.01, 0.004) if bookmaker == "betfair_ex_uk" else (0.09 if match else 0.12, 0.02)
        return round(exp(self.dice.gauss(-margin, stray)) / self.fair[match][side], 2)

    def move(self, now: datetime, share: float = CHANGING) -> None:
        for place in self.dice.sample(range(MATCHES * BOOKMAKERS * 3), round(share * MATCHES * BOOKMAKERS * 3)):
            match, rest = divmod(place, BOOKMAKERS * 3)
            bookmaker, odds = list(self.games[match].odds.items())[rest // 3]
            was = odds[rest % 3]
            while odds[rest % 3] == was:
                odds[rest % 3] = self.price(match, bookmaker, rest % 3)
        self.body = json.dumps([game.priced(now) for game in self.games]).encode()

    def plan(self, context: PlanContext) -> Iterator[Request]:
        def parse(answer: Response) -> ParseResult:
            return ParseResult(Reader(QUERIES["football"], "E0", context, answer.body, answer.at).odds())

        yield Request("https://feed.invalid/odds", parse, every(POLL), conditional=False)


class FirstMessage:
    def __init__(self) -> None:
        self.times: list[float] = []

    async def push(self, batch: Batch, lines: Sequence[str], buttons: Buttons) -> int:
        self.times.append(time.process_time())
        return 1

    async def edit(self, batch: Batch, message: int, lines: Sequence[str], buttons: Buttons) -> None:
        pass


def measure() -> Iterator[Figure]:
    logging.disable(logging.WARNING)
    football, market = in_editions(leagues=tuple(TEAMS))["football"], Market()
    with TemporaryDirectory() as home:
        world = Simulation(Path(home), [football], START)
        world.at(START)
        answering = httpx.MockTransport(lambda request: httpx.Response(200, content=market.body))
        polled = replace(football, sources=tuple, feeds=lambda: [market])
        context = replace(world.job_context, sports=[polled], client=partial(Client, transport=answering))
        watched = tasks.watched(context)

        def poll() -> float:
            began = time.process_time()
            for task in watched:
                running.run(context, task)
            return time.process_time() - began

        def history() -> int:
            with world.database.read() as session:
                return session.exec(select(func.count()).select_from(QuoteChangeRow)).one()

        def advance(share: float = CHANGING) -> None:
            world.clock.now += POLL
            market.move(world.clock.now, share)

        advance()
        tasks.catch_up(context)  # the matches are new, and have to be forecast
        costs = []
        for _ in range(POLLS):
            advance()
            costs.append(poll())
        before = history()
        advance(share=0)
        unchanged, added = poll(), history() - before

        for chat in range(1, CHATS + 1):
            join(world.bot_context, chat)
        deliver(world.bot_context)
        with world.database.read() as session:
            record = journal.record(session, "football/daily")
        tipped = {(bet.wager.legs[0].home, bet.wager.legs[0].away) for bet in record if bet.wager.value}
        advance()
        generous = zip((1.07, 0.84, 0.84), market.fair[0], strict=True)
        market.games[0].odds["bookmaker1"] = [round(worth / chance, 2) for worth, chance in generous]
        advance(share=0)
        began, first = time.process_time(), FirstMessage()
        poll()
        asyncio.run(OutboxWorker(world.bot_context, first, ChatLocks()).drain())
        world.database.checkpoint()
        size = world.database.path.stat().st_size
        world.database.close()
    logging.disable(logging.NOTSET)
    early, late = median(costs[:SAMPLE]), median(costs[-SAMPLE:])
    yield Figure("polls: the first", early * 1000, "ms of CPU")
    yield Figure("polls: the last", late * 1000, "ms of CPU")
    yield Figure("polls: the last against the first", late / early, at_most=1.5)
    yield Figure("polls: one that changes nothing", unchanged * 1000, "ms of CPU")
    yield Figure("polls: history that it adds", added, "rows", at_most=0)
    yield Figure("polls: value tips in four days", len(tipped), "tips", at_least=1)
    yield Figure("polls: database after four days", size / 2**20, "MB")
    yield Figure("polls: from the answer to the first message", first.times[0] - began, "s of CPU", at_most=1)
