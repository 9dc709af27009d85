"""A football weekend for 300 subscribers and for 3,000, and single value tips, through the real outbox worker.

There is no send limit. Each crowd has a process of its own that loads no model, so that its memory is the bot's.
"""

import asyncio
import multiprocessing
import resource
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean, quantiles
from tempfile import TemporaryDirectory

from benchmarks import Figure, fastest
from benchmarks._value_tips import OPEN_TIPS, publish, subscribed
from betting.preferences import Preferences
from bot.adapters import telegram  # noqa: F401 - it weighs in the bot's memory, and registers the commands
from bot.charts import bankroll as charts
from bot.core import routing
from bot.delivery.messages import Batch, Buttons, Message
from bot.delivery.news import Composer
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from jobs.collecting.collect import collect
from jobs.settle import settle
from sources.simulated.football import TEAMS
from storage.chats import chats, outbox
from storage.chats.outbox import News
from storage.upkeep import backups
from tests.kit.sports import in_editions
from tests.kit.stage import Stage
from tipster.simulation import Simulation

FRIDAY, MONDAY = datetime(2026, 4, 17, 16, 5, tzinfo=UTC), datetime(2026, 4, 20, 9, tzinfo=UTC)
CROWDS = 300, 3_000
SETTLINGS = 3
BROADCASTS = 7  # of one value tip each; the quickest counts, as the machine disturbed it least
WAITING = 100  # chats


@dataclass(frozen=True)
class Cost:
    tips: float  # seconds of CPU
    settling: float
    results: float
    reply: float  # seconds on the clock, at the 95th percentile
    memory: float  # MB


def measure() -> Iterator[Figure]:
    yield from _value_tips()
    yield from _weekend()


def _value_tips() -> Iterator[Figure]:
    """Time all that the worker does for a new value tip: booking, rendering, and marking as told."""
    with subscribed(CROWDS[0]) as stage:
        each, _first = _broadcasts(stage, CROWDS[0], range(BROADCASTS))
    yield Figure("booking, for each value tip and chat", each, "ms of CPU", at_most=2)
    with subscribed(WAITING) as stage:
        publish(stage, range(OPEN_TIPS))
        _tell_at_once(stage, WAITING)
        each, first = _broadcasts(stage, WAITING, range(OPEN_TIPS, OPEN_TIPS + BROADCASTS))
    yield Figure(f"booking, for each value tip and chat that holds {OPEN_TIPS}", each, "ms of CPU", at_most=2.3)
    yield Figure(f"from the outbox to the first of {WAITING} such chats", first, "ms of CPU", at_most=10)


def _broadcasts(stage: Stage, crowd: int, tips: range) -> tuple[float, float]:
    """Return the least milliseconds of CPU for each chat, and until the first message."""
    each, first = [], []
    for number in tips:
        publish(stage, range(number, number + 1))
        began = time.process_time()
        first.append(asyncio.run(broadcast(stage, crowd)) - began)
        each.append((time.process_time() - began) / crowd)
    assert len(stage.bets(crowd)) == tips.stop
    return 1000 * min(each), 1000 * min(first)


def _tell_at_once(stage: Stage, crowd: int) -> None:
    """Deliver each chat's tips as one message, which is far quicker than one for each."""
    composer = Composer(stage.bot_context)
    for chat in range(1, crowd + 1):
        batch = composer.prepare(chat)
        delivered = [delivery for message in batch.messages for delivery in message.delivered]
        batch.messages = [Message(delivered=delivered, told=[bet for each in batch.messages for bet in each.told])]
        composer.confirm(batch, batch.messages[0], 1, stage.clock.now)


def _weekend() -> Iterator[Figure]:
    # Forked from a small server: a process that is spawned inherits its parent's peak of memory.
    fresh = {"mp_context": multiprocessing.get_context("forkserver"), "max_tasks_per_child": 1}
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, **fresh) as pool:
        pool.submit(_publish, tipped := Path(folder) / "tipped").result()
        # The small crowd is served before and after the large one, as a machine's speed drifts.
        crowds = enumerate([*CROWDS, CROWDS[0]])
        before, many, after = (
            pool.submit(_serve, shutil.copytree(tipped, f"{tipped}{n}"), crowd).result() for n, crowd in crowds
        )
    few = Cost(*map(fmean, zip(astuple(before), astuple(after), strict=True)))
    steps = {"tips": "book and render the tips", "settling": "settle them", "results": "render the results"}
    for step, name in steps.items():
        for crowd, cost in zip(CROWDS, (few, many), strict=True):
            yield Figure(f"{name}, {crowd:,} chats", getattr(cost, step), "s of CPU")
        yield Figure(f"{name}, ten times the chats", getattr(many, step) / getattr(few, step), at_most=12)
    for crowd, cost in zip(CROWDS, (few, many), strict=True):
        yield Figure(f"/bets meanwhile, {crowd:,} chats, p95", cost.reply * 1000, "ms", at_most=300)
        yield Figure(f"peak memory, {crowd:,} chats", cost.memory, "MB", at_most=200)


def _world(home: Path) -> Simulation:
    return Simulation(home, [in_editions(leagues=tuple(TEAMS))["football"]], FRIDAY)


def _publish(home: Path) -> None:
    world = _world(home)
    world.at(FRIDAY)
    world.database.close()


def _serve(home: str, crowd: int) -> Cost:
    world, waits = _world(Path(home)), []
    (football,) = world.job_context.sports
    defaults = [name for name, strategy in world.bot_context.strategies.items() if strategy.default]
    with world.database.write() as session:
        for chat in range(1, crowd + 1):
            chats.subscribe(session, chat, None, Preferences(), defaults, FRIDAY)
        outbox.post(session, range(1, crowd + 1), News.TIPS, FRIDAY)
    charts.warm_up()
    tips = asyncio.run(_meanwhile(world, broadcast(world, crowd), waits))
    world.clock.now = MONDAY
    collect(world.job_context, football)
    settling = _settling(world)
    asyncio.run(_meanwhile(world, asyncio.to_thread(settle, world.job_context, football), waits))
    results = asyncio.run(_meanwhile(world, broadcast(world, crowd), waits))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(tips, settling, results, quantiles(waits, n=20)[-1], peak)


def _settling(world: Simulation) -> float:
    """It is too quick for one run to be steady, so this is the least CPU time of several, each undone afterwards."""
    unsettled, times = world.database.path.with_name("unsettled.db"), []
    backups.copy(world.database.path, unsettled)
    for _ in range(SETTLINGS):
        times.append(fastest(lambda: settle(world.job_context, *world.job_context.sports), 1, time.process_time))
        backups.transfer(unsettled, world.database.path)
    return min(times)


async def _meanwhile(world: Simulation, work, waits: list[float]) -> float:
    """The CPU time of the work, during which a chat asks for its bets twice a second."""
    began, working = time.process_time(), asyncio.ensure_future(work)
    while not working.done():
        asked = time.perf_counter()
        await asyncio.to_thread(routing.typed("/bets").answer, routing.CommandContext(world.bot_context, 1, 1))
        waits.append(time.perf_counter() - asked)
        await asyncio.wait([working], timeout=0.5)
    working.result()
    return time.process_time() - began


class _Everyone:
    """Takes messages at once, and knows when each chat has had its last."""

    def __init__(self, crowd: int) -> None:
        self.waiting, self.served, self.first_at = crowd, asyncio.Event(), 0.0

    async def push(self, batch: Batch, lines: Sequence[str], buttons: Buttons) -> int:
        self.first_at = self.first_at or time.process_time()
        self.waiting -= lines is batch.messages[-1].lines
        if not self.waiting:
            self.served.set()
        return 1


async def broadcast(world: Simulation | Stage, crowd: int) -> float:
    """Serve every chat. Return the CPU clock at the first message."""
    everyone = _Everyone(crowd)
    worker = asyncio.create_task(OutboxWorker(world.bot_context, everyone, ChatLocks()).run())
    await asyncio.wait_for(everyone.served.wait(), timeout=crowd)
    worker.cancel()
    await asyncio.gather(worker, return_exceptions=True)
    return everyone.first_at
