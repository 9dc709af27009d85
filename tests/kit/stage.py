"""A scripted football weekend: real storage, jobs and strategies, with a model that believes the average prices."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import timedelta

from betting.events.facts import Schedule, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.forecasts.forecasts import MatchForecast
from betting.prices.market_view import consensus
from betting.prices.quotes import Closing, Prices
from betting.tips.strategies.singles import Daily, Value
from bot import commands  # noqa: F401
from bot.core import routing
from bot.core.replies import pack
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from jobs.modelling.forecast import forecast
from jobs.modelling.train import train
from jobs.publishing.publish import publish
from jobs.runtime.context import JobContext
from jobs.settle import settle
from services.context import BotContext
from sources.football.football_data.parser import EDITION
from storage.chats import chats
from storage.ingest.recorder import Recorder
from storage.money import bets, ledger
from tests.kit.builders import FRIDAY, KICK_OFF, books, no_aliases
from tests.kit.subscribers import Inbox
from tipster.simulation import Clock

FAIR = (2.0, 4.0, 4.0)
NO_EDGE = {"Average": FAIR, "Smarkets": FAIR, "Bet365": (1.96, 3.7, 3.7)}  # the home side is the least bad, at -2%
VALUE = {
    "Average": FAIR,
    "Smarkets": FAIR,
    "Bet365": (2.1, 3.6, 3.6),
    "bwin": (1.9, 3.6, 3.6),
    "Coral": (2.06, 3.6, 3.6),
}


@dataclass
class Learner:
    lessons: list = field(default_factory=list)

    def update(self, results, now):
        self.lessons.append([event.home for event in results])

    def forecast(self, events, now):
        return {event.id: MatchForecast(0.45, 0.25, 0.3) for event in events}


def believe(form, event, with_lines):
    """A `blend` that takes the average prices at their word."""
    chances = consensus(event.books, "1x2")
    return MatchForecast(*chances) if chances else form


def visitors(home):
    """No team plays two matches at once."""
    return "Dunmere" if home == "Ashwick" else home[::-1].title()


class Stage:
    def __init__(self, database, football, **bot_context):
        self.database, self.clock, self.pushed, self.edited = database, Clock(FRIDAY), [], []
        self.sport = replace(
            football,
            models={"form": Learner},
            blend=believe,
            priors=list,  # so an edge against the sharp price is taken at its word
            strategies=[Daily(default=True), Value()],
            minimum_history=1,
            league_table=None,
        )
        shared = {"database": database, "clock": self.clock, "sports": [self.sport]}
        self.job_context = JobContext(home=database.path.parent, client=None, **shared)
        self.bot_context = BotContext(**shared, **bot_context)
        self.result("Old Town", "New Town", 1, 0, start=FRIDAY - timedelta(days=30))
        train(self.job_context, self.sport)

    def report(self, home, away, start, *facts, competition="E0", rank=SourceRank.RECORD, origin="script", **more):
        dated = [(Schedule(start.date(), start), start - timedelta(days=1)), *facts]
        report = EventReport(origin, rank, competition, home, away, start.date(), dated, **more)
        return (
            Recorder(self.database, "football", no_aliases, live=True)
            .record(ParsedBatch([report]), self.clock.now)
            .added
        )

    def fixture(self, home="Ashwick", away="", start=KICK_OFF, odds=NO_EDGE, **more):
        prices = [(Prices(books(**odds)), self.clock.now)] if odds else []
        self.report(home, away or visitors(home), start, *prices, **{"feed": EDITION} | more)

    def result(self, home="Ashwick", away="Dunmere", *score, start=KICK_OFF, closing=None):
        """Moves the clock on to the day after, if need be."""
        known = start + timedelta(hours=16)
        self.clock.now = max(self.clock.now, known)
        closed = [(Closing(books(Average=closing)), start)] if closing else []
        self.report(home, away, start, (Score(*score), known), *closed)

    def publish(self):
        """As the scheduler and the price watcher would, but with every event decided."""
        forecast(self.job_context, self.sport)
        return publish(self.job_context, self.sport)

    def settle(self):
        return settle(self.job_context, self.sport)

    def ask(self, text, chat=7):
        return routing.typed(text).answer(routing.CommandContext(self.bot_context, chat, chat))

    def text(self, command, chat=7):
        return "\n".join(line for message in pack(self.ask(command, chat).paragraphs) for line in message.lines)

    def press(self, data, chat=7):
        return routing.pressed(data).answer(routing.CommandContext(self.bot_context, chat, chat))

    def subscribe(self, chat=7):
        self.press("join:", chat)

    def deliver(self, send=None):
        """Empties the outbox, and returns what was pushed. `send` is called first, and can raise."""
        inbox = Inbox(send)
        asyncio.run(OutboxWorker(self.bot_context, inbox, ChatLocks(), pause=0).drain())
        self.pushed += inbox.pushed
        self.edited += inbox.edited
        self.buttons = inbox.buttons
        return [text for _, text in inbox.pushed]

    def chat(self, chat=7):
        with self.database.read() as session:
            return chats.find(session, chat)

    def bets(self, chat=7):
        with self.database.read() as session:
            return [held.bet for held in bets.of_chat(session, chat)]

    def balance(self, chat=7):
        with self.database.read() as session:
            return ledger.balance(session, self.chat(chat).bankroll)
