"""Retraining on 10,000 races, as a whole command; and the largest systems, as a chat asks for them."""

import lzma
import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import Figure, fastest, recorded
from betting.events.events import EventHistory, FactVersion
from betting.events.facts import Schedule
from betting.pools.choices import NO_CHOICES, Choices, Horse, KeyHorses, LeastDividend, MostDividend, RankCount, RowSum
from betting.pools.conditions import steps
from betting.pools.facts import Card, Race, Starter, normalised
from betting.pools.games import LARGEST_BUDGET, rules_of
from betting.pools.payouts import Pool
from betting.pools.pickers import PICKERS, REDUCING
from betting.pools.systems import system
from betting.sport import Sport
from bot import commands  # noqa: F401 - importing them registers them
from bot.core.routing import CommandContext, typed
from jobs.collecting.collect import collect
from jobs.modelling.forecast import forecast
from jobs.modelling.train import train
from jobs.publishing.publish import publish
from models.trotting.form import NETWORK
from research.studies.v75.extensions import LOGIT, form_chances, log_losses
from research.studies.v75.material import material_of
from services.membership import subscribe
from sources.atg.parser import read
from storage.events.horse_starts import last_starts
from storage.ingest.recorder import Recorder
from tests.kit.builders import no_aliases
from tipster import sports
from tipster.settings import Settings
from tipster.simulation import Simulation

NOW = datetime(2026, 4, 15, 12, tzinfo=UTC)  # a Wednesday, with a V86 round to come
RACES = 10_000
ONE_COUPON = [name for name in PICKERS if name != REDUCING]
CONDITIONS = Choices(
    conditions=(RankCount("A", 2), RankCount("C", 0, 3), KeyHorses((Horse(1, 2), Horse(4, 3))), LeastDividend(5000_00))
)
GROUPS = [KeyHorses(tuple(Horse(leg, number) for leg in range(1, 9)), 1, 3) for number in (1, 2, 3)]
RANKED = RankCount("A", 2, 5), RankCount("B", 1, 4), RankCount("C", 0, 3), RankCount("D", 0, 1)
COUNTED = {
    "four ranks and three groups": Choices(conditions=(*RANKED, *GROUPS)),
    "points and shares": Choices(conditions=(RowSum("points", 15, 35), RowSum("shares", 100, 200))),
    "ranks, a group and shares": Choices(conditions=(*RANKED[:2], GROUPS[1], RowSum("shares", 100, 200))),
    "counts and both ends of the dividend": CONDITIONS.require(MostDividend(500_000_00)),
}


def measure() -> Iterator[Figure]:
    sport = sports.every(Settings.model_construct())["trotting"]
    yield from retraining(sport)
    with TemporaryDirectory() as home:
        world = Simulation(Path(home), [sport], NOW)
        collect(world.job_context, sport)
        train(world.job_context, sport)
        forecast(world.job_context, sport)
        publish(world.job_context, sport)
        subscribe(CommandContext(world.bot_context, 1, 1))
        slowest = max(_answer_time(world, 100_000, how) for how in ONE_COUPON)
        yield Figure("/v86 100000 on one coupon, slowest picker", slowest, "s", at_most=1)
        yield Figure("/v86 1024 rows", _answer_time(world, 1024, REDUCING), "s", at_most=1)
        world.database.close()
    yield from widest_rounds()
    yield Figure("the log loss of trotting form's network, against a conditional logit's", _against_logit(), at_most=1)


def retraining(sport: Sport) -> Iterator[Figure]:
    with TemporaryDirectory() as home:
        world = Simulation(Path(home), [sport], NOW)
        recorder, races = Recorder(world.database, sport.name, no_aliases, live=False), {}
        for batch in map(read, _history()):
            recorder.record(batch, NOW)
            cards = (fact for report in batch.reports for fact, _ in report.facts if isinstance(fact, Card))
            races |= {race.id: [runner.horse for runner in race.runners] for card in cards for race in card.races}
            if len(races) >= RACES:
                break
        with world.database.read() as session:
            look_up = partial(last_starts, session, max(races.values(), key=len), NOW.date())
            yield Figure("trotting: a field's last five starts", 1000 * fastest(look_up), "ms", at_most=5)
        world.database.close()
        began = time.perf_counter()
        words = "-m", "tipster", "--home", home, "--now", NOW.isoformat(), "job", "train"
        job = subprocess.Popen(
            [sys.executable, *words], env=os.environ | {"TIPSTER_SPORTS": sport.name}, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(job.pid, 0)
        assert status == 0 and any(Path(home).glob("models/*.pickle")), "training failed"
        yield Figure(f"trotting: retrain on {len(races):,} races", time.perf_counter() - began, "s", at_most=60)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        yield Figure("trotting: memory for that", megabytes, "MB", at_most=1500)


def widest_rounds() -> Iterator[Figure]:
    """With 15 horses a leg. V86 has the most rows for the money, and V85 the most tiers."""
    random, numbers = Random(0), range(1, 16)
    chances = [normalised({n: 0.72**n * random.lognormvariate(0, 0.3) for n in numbers}) for _ in range(8)]
    shares = [normalised({n: leg[n] * random.lognormvariate(0, 0.3) for n in numbers}) for leg in chances]
    card = Card((Race("", tuple(Starter(number, "") for number in numbers)),) * 8)
    for game in ("V85", "V86"):
        facts = [FactVersion.of(fact, NOW) for fact in (Schedule(NOW.date(), NOW), card)]
        event, rules = EventHistory(1, game, "", "", facts).as_of(NOW), rules_of(game, NOW.date())
        assert event is not None
        build = partial(system, event, Pool(rules, chances, shares, rules.crowd.turnover), picker=REDUCING, now=NOW)
        for budget, limit in ((1024_00, 1), (LARGEST_BUDGET, 5)):
            slowest = max(fastest(partial(build, budget, choices=each)) for each in (NO_CHOICES, CONDITIONS))
            yield Figure(
                f"reduced {game} for {budget // 100:,} kr, with or without conditions", slowest, "s", at_most=limit
            )
        for name, choices in COUNTED.items():
            seconds = fastest(partial(steps, Pool(rules, chances, shares, rules.crowd.turnover), choices, 1000))
            yield Figure(f"count the rows of a full {game} frame, with {name}", seconds * 1000, "ms", at_most=15)
        tracemalloc.start()
        build(LARGEST_BUDGET)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield Figure(f"memory for the largest reduced {game}", peak / 2**20, "MB", at_most=150)


def _against_logit() -> float:
    reports = read(lzma.decompress(recorded("trotting/history/games_2026.jsonl.xz").read_bytes())).reports
    known = ([FactVersion.of(fact, at) for fact, at in report.facts] for report in reports)
    material = material_of([EventHistory(number, "", "", "", facts) for number, facts in enumerate(known)])
    chances = (form_chances(material.training, material.test, recipe) for recipe in (NETWORK, LOGIT))
    ours, linear = (sum(log_losses(material.test, each)) for each in chances)
    return ours / linear


def _history() -> Iterator[bytes]:
    """The recorded races of 2026, over and over in earlier years. Each year's horses are new."""
    files = [recorded("trotting/history/games_2026.jsonl.xz"), *sorted(recorded("trotting/all-races").iterdir())]
    for year in count(NOW.year - 1, -1):
        for file in files:
            text = lzma.decompress(file.read_bytes()).replace(b"2026-", b"%d-" % year)
            yield text.replace(b'"horse":{"id":', b'"horse":{"id":%d' % year)


def _answer_time(world: Simulation, kronor: int, picker: str) -> float:
    """Each try has a budget of its own, as the bot keeps the system that it has last built."""
    return min(fastest(partial(_ask, world, kronor - less, picker), runs=1) for less in range(3))


def _ask(world: Simulation, kronor: int, picker: str) -> None:
    reply = typed(f"/v86 {kronor} {picker}").answer(CommandContext(world.bot_context, 1, 1))
    assert reply.buttons, reply
