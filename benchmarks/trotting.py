"""Retraining on 8,000 races, as a whole command; and the largest system, as a chat asks for it."""

import lzma
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import Figure, fastest, recorded
from betting.events import EventHistory, Known
from betting.pools.games import LARGEST_BUDGET, rules_of
from betting.pools.payouts import Pool
from betting.pools.pickers import PICKERS
from bot.commands.membership import subscribe
from bot.routing import CommandContext, typed
from jobs.collect import collect
from jobs.publish import publish
from models.trotting.form import NETWORK
from research.studies.v75.extensions import LOGIT, form_chances, log_losses
from research.studies.v75.material import material_of
from sources.atg.parser import read
from sources.atg.source import BASE
from sources.simulated.trotting import AtgSite, round_on
from storage.recorder import Recorder
from tipster.settings import Settings
from tipster.simulation import Simulation
from tipster.sports import trotting

NOW = datetime(2026, 4, 15, 12, tzinfo=UTC)  # a Wednesday, with a V86 round to come
RACES = 8000


def measure() -> Iterator[Figure]:
    sport = trotting.sport(Settings.model_construct())
    with TemporaryDirectory() as home:
        world = Simulation(Path(home), [sport], NOW)
        Recorder(world.database, sport.name, {}, live=False).record(read(b"\n".join(_history())), NOW)
        began = time.perf_counter()
        words = "-m", "tipster", "--home", home, "--now", NOW.isoformat(), "job", "train"
        job = subprocess.Popen(
            [sys.executable, *words], env=os.environ | {"TIPSTER_SPORTS": sport.name}, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(job.pid, 0)
        assert status == 0, "training failed"
        yield Figure("trotting: retrain on 8,000 races", time.perf_counter() - began, "s", at_most=600)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        yield Figure("trotting: memory for that", megabytes, "MB", at_most=2000)

        collect(world.job_context, sport, seconds=0)
        publish(world.job_context, sport)
        subscribe(CommandContext(world.bot_context, 1, 1))
        yield Figure(
            "/v86 100000, slowest picker", max(fastest(partial(_ask, world, how)) for how in PICKERS), "s", at_most=1
        )
        world.database.close()
    rules, field = rules_of("V86", NOW.date()), {number: number / 120 for number in range(1, 16)}
    pool = Pool(rules, [field] * rules.legs, [field] * rules.legs, rules.usual_turnover)
    slowest = max(fastest(partial(picker, pool, rules.rows_for(LARGEST_BUDGET))) for picker in PICKERS.values())
    yield Figure("400,000 rows among 15 horses a leg, slowest picker", slowest, "s", at_most=1)
    yield Figure("trotting form's log loss, against a conditional logit's", _against_logit(), at_most=1)


def _against_logit() -> float:
    reports = read(lzma.decompress(recorded("trotting/history/games_2026.jsonl.xz").read_bytes())).reports
    known = ([Known.of(fact, at) for fact, at in report.facts] for report in reports)
    material = material_of([EventHistory(number, "", "", "", facts) for number, facts in enumerate(known)])
    chances = (form_chances(material.training, material.test, recipe) for recipe in (NETWORK, LOGIT))
    ours, linear = (sum(log_losses(material.test, each)) for each in chances)
    return ours / linear


def _history() -> Iterator[bytes]:
    site, then, races = AtgSite(), NOW, 0
    while races < RACES:
        then -= timedelta(1)
        if held := round_on(site.seed, then.date()):
            races += len(held.fields)
            yield site.answer(f"{BASE}/games/{held.id}", then + timedelta(1)) or b""


def _ask(world: Simulation, picker: str) -> None:
    reply = typed(f"/v86 100000 {picker}").answer(CommandContext(world.bot_context, 1, 1))
    assert reply.buttons, reply
