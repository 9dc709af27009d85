"""The price watcher, with real threads and feeds on loopback."""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from betting.events.reports import Coverage, EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import Feed, Prices
from betting.sources import ParseResult, Request, every
from betting.tips.strategies.singles import Value
from jobs.runtime import price_watch, supervisor, tasks
from jobs.runtime.context import JobResult
from jobs.runtime.running import Task
from sources.fetching.http import Client
from storage.status import health, source_states
from storage.tips import journal
from tests.kit.bot_api import eventually
from tests.kit.builders import KICK_OFF, books
from tests.kit.servers import serving
from tests.kit.stage import NO_EDGE, VALUE, visitors

POLL = timedelta(minutes=3)


@dataclass(frozen=True)
class Odds:
    """A feed whose one page holds 1X2 prices by home side."""

    name: str

    def plan(self, context):
        yield Request(f"https://{self.name}.invalid/odds", self.parse, every(POLL), conditional=False)

    def parse(self, answer):
        def report(home, odds):
            prices = Prices(books(**{name: tuple(book) for name, book in odds.items()}))
            match = "E0", home, visitors(home), KICK_OFF.date(), [(prices, answer.at)]
            return EventReport(self.name, SourceRank.SECONDARY, *match, feed=Feed(timedelta(hours=1), is_live=True))

        reports = [report(*match) for match in json.loads(answer.body).items()]
        return ParseResult(ParsedBatch(reports, covers=Coverage(self.name, ["E0"])))


@contextmanager
def watching(stage, answers, **sport):
    """`answers` has a function for each feed's name."""
    feeds = [Odds(name) for name in answers]
    for home in ("Ashwick", "Calder"):
        stage.fixture(home, odds={})
    stage.publish()
    with serving(lambda asked: (200, json.dumps(answers[asked.path[1:].split(".")[0]]()).encode())) as url:
        watched = replace(stage.sport, feeds=lambda: feeds, **sport)
        context = replace(stage.job_context, sports=[watched], client=partial(Client, url))
        with price_watch.watching(context, tasks.watched(context)):
            yield


def entries(stage):
    with stage.database.read() as session:
        return [type(line.entry).__name__ for line in journal.lines(session) if line.tip == 1]


def poll_again(stage):
    stage.clock.now += POLL
    with stage.database.write() as session:  # the watcher would notice the clock by itself, but only after seconds
        source_states.remember(session, "test", {"at": str(stage.clock.now)})


def test_a_feed_that_hangs_delays_no_other_and_a_tip_follows_its_price(stage):
    over, prices = threading.Event(), {"Ashwick": VALUE}
    with watching(stage, {"slow": lambda: over.wait() and {}, "quick": lambda: prices}):
        eventually(lambda: entries(stage) == ["Published"])
        prices.clear()
        poll_again(stage)
        eventually(lambda: entries(stage) == ["Published", "Gone"])
        over.set()
    with stage.database.read() as session:
        assert "quick" in [source.name for source in health.read(session, ["football"], stage.clock.now).sources]


def test_only_the_events_that_changed_are_decided_again(stage):
    class Noting(Value):
        def tips(self, board, changed, record):
            decided.extend(board.events[number].home for number in changed if board.events[number].quotes)
            return super().tips(board, changed, record)

    decided, prices = [], {"Ashwick": NO_EDGE, "Calder": NO_EDGE}
    with watching(stage, {"feed": lambda: prices}, strategies=[Noting()]):
        eventually(lambda: sorted(decided) == ["Ashwick", "Calder"])
        prices["Calder"] = VALUE
        poll_again(stage)
        eventually(lambda: entries(stage))

    assert decided[2:] == ["Calder"]


def test_a_task_that_is_stuck_ends_the_signs_of_life_so_that_another_watcher_can_start(stage):
    def signs_of_life(time_limit):
        over, signs = threading.Event(), []
        slow = Task("feed slow", "football", lambda: over.wait() and JobResult(), lambda *_: "", time_limit=time_limit)
        with price_watch.watching(stage.job_context, [slow], lambda: signs.append(True)):
            time.sleep(0.3)
        over.set()
        return len(signs)

    assert signs_of_life(timedelta(hours=1)) > signs_of_life(timedelta(seconds=-supervisor.GRACE - 1)) == 0
