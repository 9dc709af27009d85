"""A day of a busy feed: 300 matches at 20 bookmakers, polled every 3 minutes, with one price in fifty changing.

Every poll goes through The Odds API's parser, the recorder and all of football's strategies, as in the price watcher.
Then two more feeds quote the same matches, as in production, and the table of pages gets a year's rows.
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
from statistics import mean, median
from tempfile import TemporaryDirectory

import httpx
from sqlmodel import func, select

from benchmarks import Figure
from betting.competitions.competition import COMPETITIONS
from betting.prices.quotes import Feed
from betting.sources import ParseResult, PlanContext, Request, Response, every
from bot.delivery.messages import Batch, Buttons
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from jobs.runtime import running, tasks
from sources.feeds.odds_api.parser import TERMS, Reader
from sources.fetching.http import Client
from sources.simulated.football import TEAMS
from storage.db.tables import PageRow, QuoteChangeRow
from storage.tips import journal
from tests.kit.odds_api import Game
from tests.kit.sports import in_editions
from tests.kit.subscribers import deliver, join
from tipster.simulation import Simulation

START = datetime(2026, 5, 25, 9, tzinfo=UTC)  # after the simulated season, so that these are the only matches
POLL, POLLS = timedelta(minutes=3), 24 * 20  # a day of them
MATCHES, BOOKMAKERS, CHANGING = 300, 20, 1 / 50
SAMPLE = 20  # polls at each end, whose median is taken
CHATS = 100
PAGES = 30_000  # a day's page for each competition, and a page for each match at one more feed
EXCHANGE = "betfair_ex_uk"
SHARP = Feed(shelf_life=timedelta(hours=1), is_live=True)


class Market:
    """Each price wanders about a fair one, so now and then it is value. It is both the feed and its publisher."""

    def __init__(self, name: str, bookmakers: Sequence[str], terms: Feed = TERMS) -> None:
        self.name, self.terms, self.dice, self.fair, self.games = name, terms, Random(1), [], []
        pairs = [pair for teams in TEAMS.values() for pair in permutations(teams.split(", "), 2)]
        pairs, wins = self.dice.sample(pairs, MATCHES), [self.dice.uniform(0.3, 0.5) for _ in range(MATCHES)]
        self.fair = [(chance, 0.27, 0.73 - chance) for chance in wins]
        for number, (home, away) in enumerate(pairs):
            start = START + timedelta(days=4 + number % 3, hours=3 + number % 8)
            odds = {name: [self.price(number, name, side) for side in range(3)] for name in bookmakers}
            self.games.append(Game("soccer_epl", home, away, start, odds=odds))
        self.prices = [(match, name, side) for match in range(MATCHES) for name in bookmakers for side in range(3)]
        self.body = b""

    def price(self, match: int, bookmaker: str, side: int) -> float:
        """The first match has margins too wide for value, until the benchmark gives it some."""
        margin, stray = (0.01, 0.004) if bookmaker in (EXCHANGE, "polymarket") else (0.09 if match else 0.12, 0.02)
        return round(exp(self.dice.gauss(-margin, stray)) / self.fair[match][side], 2)

    def move(self, now: datetime, share: float) -> None:
        for match, bookmaker, side in self.dice.sample(self.prices, round(share * len(self.prices))):
            odds = self.games[match].odds[bookmaker]
            was = odds[side]
            while odds[side] == was:
                odds[side] = self.price(match, bookmaker, side)
        self.body = json.dumps([game.priced(now) for game in self.games]).encode()

    def plan(self, context: PlanContext) -> Iterator[Request]:
        yield Request(f"https://{self.name}.invalid/odds", self.parse, every(POLL), conditional=False)

    def parse(self, answer: Response) -> ParseResult:
        batch = Reader(COMPETITIONS["E0"], answer.body, answer.at).odds()
        batch.listings = replace(batch.listings, origin=self.name, feed=self.terms)
        batch.covers = replace(batch.covers, origin=self.name)
        return ParseResult(batch)


class Watcher:
    """It polls its markets as the price watcher does: each answer is stored, and then decided."""

    def __init__(self, world: Simulation, markets: Sequence[Market]) -> None:
        self.clock, self.markets = world.clock, markets
        hosts = {f"{market.name}.invalid": market for market in markets}
        answering = httpx.MockTransport(lambda request: httpx.Response(200, content=hosts[request.url.host].body))
        polled = replace(world.job_context.sports[0], sources=tuple, feeds=lambda: markets)
        self.context = replace(world.job_context, sports=[polled], client=partial(Client, transport=answering))
        *feeds, publish = sorted(tasks.watched(self.context), key=lambda task: task.name == "publish")
        self.tasks = [task for feed in feeds for task in (feed, publish)]
        self.advance()
        tasks.catch_up(self.context)  # new matches have to be forecast

    def advance(self, share: float = CHANGING) -> None:
        self.clock.now += POLL
        for market in self.markets:
            market.move(self.clock.now, share)

    def poll(self) -> float:
        """Return the milliseconds of CPU time that it took."""
        began = time.process_time()
        for task in self.tasks:
            running.run(self.context, task)
        return (time.process_time() - began) * 1000

    def polls(self, count: int, share: float = CHANGING) -> list[float]:
        return [self.advance(share) or self.poll() for _ in range(count)]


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
    busy = Market("the-odds-api", [EXCHANGE, *(f"bookmaker{n}" for n in range(1, BOOKMAKERS))])
    with TemporaryDirectory() as home:
        world = Simulation(Path(home), [in_editions(leagues=tuple(TEAMS))["football"]], START)
        world.at(START)
        watcher = Watcher(world, [busy])
        yield from _one_feed(world, watcher)
        yield _first_message(world, watcher)
        others = Market("polymarket", ["polymarket"], SHARP), Market("kambi", ["unibet_uk"])
        costs = Watcher(world, [busy, *others]).polls(2 * SAMPLE)
        yield Figure("polls: a round of three feeds", median(costs[SAMPLE:]), "ms of CPU", at_most=165)
        yield _with_old_pages(world, watcher)
        world.database.close()
    logging.disable(logging.NOTSET)


def _one_feed(world: Simulation, watcher: Watcher) -> Iterator[Figure]:
    def history() -> int:
        with world.database.read() as session:
            return session.exec(select(func.count()).select_from(QuoteChangeRow)).one()

    costs = watcher.polls(POLLS)
    early, late, before = median(costs[:SAMPLE]), median(costs[-SAMPLE:]), history()
    unchanged = watcher.polls(SAMPLE, share=0)
    with world.database.read() as session:
        tipped = {bet.wager.events[0] for bet in journal.record(session, "football/daily") if bet.wager.value}
    world.database.checkpoint()
    yield Figure("polls: the first", early, "ms of CPU")
    yield Figure("polls: the last", late, "ms of CPU", at_most=95)
    yield Figure("polls: the mean of all", mean(costs), "ms of CPU", at_most=95)
    yield Figure("polls: the last against the first", late / early, at_most=1.5)
    yield Figure("polls: one that changes nothing", median(unchanged), "ms of CPU", at_most=35)
    yield Figure("polls: the mean of those", mean(unchanged), "ms of CPU", at_most=35)
    yield Figure("polls: history that they add", history() - before, "rows", at_most=0)
    yield Figure("polls: value tips in a day", len(tipped), "tips", at_least=1)
    yield Figure("polls: database after a day", world.database.path.stat().st_size / 2**20, "MB")


def _first_message(world: Simulation, watcher: Watcher) -> Figure:
    """One price becomes value, in an answer in which the usual share of the others has changed."""
    for chat in range(1, CHATS + 1):
        join(world.bot_context, chat)
    deliver(world.bot_context)
    (market,) = watcher.markets
    watcher.advance()
    generous = zip((1.07, 0.84, 0.84), market.fair[0], strict=True)
    market.games[0].odds["bookmaker1"] = [round(worth / chance, 2) for worth, chance in generous]
    watcher.advance(share=0)
    began, first = time.process_time(), FirstMessage()
    watcher.poll()
    asyncio.run(OutboxWorker(world.bot_context, first, ChatLocks(), pause=0).drain())
    waited = (first.times[0] - began) * 1000
    return Figure("polls: from the answer to the first message", waited, "ms of CPU", at_most=170)


def _with_old_pages(world: Simulation, watcher: Watcher) -> Figure:
    """They are not pruned here, so that the figure shows whether a poll depends on their number."""
    read = {"sport": "football", "source": "espn-soccer", "read_at": START - timedelta(days=30)}
    with world.database.write() as session:
        session.add_all(PageRow(url=f"https://old.invalid/{number}", **read) for number in range(PAGES))
    costs = watcher.polls(SAMPLE, share=0)
    return Figure("polls: an unchanged one, with a year's pages", median(costs), "ms of CPU", at_most=38)
