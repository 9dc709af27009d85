"""A small source of the tests' own, read by the real `collect` from a loopback server."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial

from betting.errors import Unreadable
from betting.events.facts import Schedule, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.sources import ParseResult, Request, every
from jobs.runtime import running, tasks
from jobs.runtime.context import JobContext
from sources.fetching.http import Client
from storage.events import facts
from storage.status import health
from tests.kit.builders import FRIDAY
from tests.kit.servers import serving
from tipster.simulation import Clock

OPERATOR = 900


def page(*matches, follow=(), **memo):
    """Each match is (home, away, start) or (home, away, start, score)."""
    return json.dumps({"matches": matches, "follow": follow, "memo": memo}, default=str).encode()


@dataclass
class Pages:
    """Asks hourly for `upcoming`, and once for `history`."""

    name: str = "almanac"
    upcoming: list = field(default_factory=lambda: ["next"])
    history: list = field(default_factory=list)
    rank: SourceRank = SourceRank.RECORD
    options: dict = field(default_factory=dict)
    context: object = None

    def plan(self, context):
        self.context = context
        hourly = every(timedelta(hours=1))
        yield from (self.request(name, lambda read_at: None, backfill=True) for name in self.history)
        yield from (self.request(name, hourly, results_of=("E0",)) for name in self.upcoming)

    def request(self, name, again, **options):
        return Request(f"https://{self.name}.invalid/{name}", self.parse, again, **options | self.options)

    def parse(self, answer):
        try:
            body = json.loads(answer.body)
        except ValueError:
            raise Unreadable("it is not JSON") from None
        reports = []
        for home, away, written, *score in body["matches"]:
            start = datetime.fromisoformat(written)
            said = [(Schedule(start.date(), start), start - timedelta(3)), *((Score(*s), start) for s in score)]
            reports.append(EventReport(self.name, self.rank, "E0", home, away, start.date(), said))
        follow = [self.request(name, lambda read_at: None) for name in body["follow"]]
        return ParseResult(ParsedBatch(reports), follow, body["memo"])


class Office:
    """`served` holds answers by path, such as "almanac/next"; any other page is empty."""

    def __init__(self, database, football):
        self.database, self.clock, self.sources = database, Clock(FRIDAY), [Pages()]
        self.sport = replace(football, sources=lambda: self.sources, feeds=tuple)
        self.served, self.asked = {}, []

    @contextmanager
    def open(self):
        shared = {"database": self.database, "clock": self.clock, "sports": [self.sport], "admins": [OPERATOR]}
        with serving(self.answer) as url:
            self.job_context = JobContext(home=self.database.path.parent, client=partial(Client, url), **shared)
            yield self

    def answer(self, asked):
        self.asked.append(path := asked.path[1:].replace(".invalid", ""))
        answer = self.served.get(path, page())
        return answer(asked) if callable(answer) else (200, answer) if isinstance(answer, bytes) else answer

    def collect(self, **later):
        """Move the clock on, and run the job. `asked` then holds what it asked for."""
        self.clock.now += timedelta(**later)
        self.asked.clear()
        return running.run(
            self.job_context, next(task for task in tasks.scheduled(self.job_context) if task.name == "collect")
        )

    @property
    def events(self):
        with self.database.read() as session:
            return facts.events(session, "football", self.clock())

    @property
    def health(self):
        with self.database.read() as session:
            return health.read(session, ["football"], self.clock())
