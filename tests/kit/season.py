"""A simulated season through the real jobs and python-telegram-bot, with one seeded fault after another."""

import asyncio
import time
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from math import inf
from random import Random

import httpx
import msgspec
from sqlalchemy.exc import OperationalError
from sqlmodel import func, select
from telegram import Bot

from betting.events.events import OF_RECORD
from betting.events.facts import Schedule
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.preferences import Preferences
from betting.prices.quotes import Prices
from betting.tips.journal import Back
from bot.adapters.sender import Sender
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from jobs.modelling.model_store import ModelStore
from jobs.publishing.publish import publish
from jobs.runtime.tasks import catch_up
from sources import simulated
from sources.fetching.http import Client
from storage.chats import chats
from storage.db.tables import EventRow, FactRow, QuoteChangeRow, QuoteRow
from storage.events import facts
from storage.ingest.recorder import Recorder
from storage.money import bets
from storage.tips import journal
from storage.upkeep.pruning import OLD_PRICES
from tests.kit import rules
from tests.kit.bot_api import TOKEN, BotApi, Refusal, eventually
from tests.kit.builders import no_aliases
from tests.kit.faults import WRONG_ANSWERS, Withholding, full_disk, killed_at
from tests.kit.servers import serving
from tests.kit.subscribers import join
from tipster.simulation import Simulation

ZONES = "Europe/London", "Europe/Stockholm", "America/New_York", "Australia/Melbourne"
WITNESS = 1  # the chat that follows every strategy and never leaves
CHOOSY = 2  # the chat that has one bookmaker


class Season:
    """A fault returns False if it found nothing to strike, and is then tried again after a calm step."""

    def __init__(self, home, sports, start, step, seed=1):
        self.dice, self.step = Random(seed), step
        self.unplayed = {}  # events' ids, by home side, away side and first day
        self.world = Simulation(home, [self._withholding(sport) for sport in sports], start)
        self.clock, self.database = self.world.clock, self.world.database
        self.honest, self.distort = simulated.transport(self.world.sites, self.clock), None
        self.job_context = replace(
            self.world.job_context, client=partial(Client, transport=httpx.MockTransport(self._answer))
        )
        self.api, self.late = BotApi(), False
        self.api.after_taking = self._taken
        self.arrivals = {}  # by message: the simulated instant, and its text before any edit
        self.in_doubt = Counter()  # by chat: messages that arrived without the bot getting to record it
        self.struck, self.record, self.asked = Counter(), [], 0
        self.priced_up_to = start
        self.chats = list(range(WITNESS, WITNESS + len(ZONES)))
        for chat, zone in zip(self.chats, ZONES, strict=True):
            join(self.world.bot_context, chat, zone, everything=chat == WITNESS)
        with self.database.write() as session:
            chats.set_preferences(session, CHOOSY, Preferences(zone=ZONES[1], bookmakers=("Bet365",)), start)
        self.faults = {name: partial(self.wrong_answers, how) for name, how in WRONG_ANSWERS.items()} | {
            "corrected result": self.corrected_result,
            "postponed match": self.postponed_match,
            "wrong price": self.wrong_price,
            "Telegram down": self.telegram_down,
            "late answer": self.late_answer,
            "block": self.block,
            "killed job": self.killed_job,
            "killed delivery": self.killed_delivery,
            "full disk": self.disk_full,
            "broken model": self.broken_model,
            "downtime": self.downtime,
        }

    @contextmanager
    def on_air(self):
        with serving(self.api.answer) as url, asyncio.Runner() as self._runner:
            self._bot = Bot(TOKEN, base_url=f"{url}/bot")
            self._runner.run(self._bot.initialize())
            self.restart()
            try:
                yield self
            finally:
                self._runner.run(self._bot.shutdown())
                self.database.close()

    def play(self, end, calm, rounds=inf):
        """Every fault in a shuffled order, over and over, with `calm` steps between them. The rules hold after each."""
        waiting = []
        while self.clock.now < end and self.struck.total() < rounds * len(self.faults):
            waiting = waiting or self.dice.sample(list(self.faults), len(self.faults))
            name = waiting.pop(0)
            if self.faults[name]():
                self.struck[name] += 1
                rules.always(self)
                self.calm(calm)
            else:
                waiting.insert(self.dice.randint(0, 2), name)
                self.calm(1)

    def calm(self, steps):
        for _ in range(steps):
            self.work()
            self.deliver()

    def work(self):
        self.clock.now += self.step
        catch_up(self.job_context)

    def deliver(self):
        self._runner.run(self._worker.drain())

    def restart(self):
        self._worker = OutboxWorker(self.world.bot_context, self, ChatLocks(), pause=0)

    def wrong_answers(self, how):
        unpruned = (self.clock.now + self.step - OLD_PRICES).date()  # the night's pruning writes older quotes anew
        before, asked, self.distort = self._newest_rows(unpruned), self.asked, how
        self.work()
        self.distort = None
        assert self._newest_rows(unpruned) == before, f"wrong answers were stored at {self.clock.now}"
        self.deliver()
        return self.asked > asked

    def corrected_result(self):
        """The result of a single that the witness has heard of is turned round."""
        for event in self._backed(lambda held: held.reported is not None and not held.bet.outcome.void):
            if (score := event.score) and score.home != score.away:
                return self._amend(event, msgspec.structs.replace(score, home=score.away, away=score.home))
        return False

    def postponed_match(self):
        """It is never played. Every other time it first gets a new date, and otherwise the source says nothing."""
        for event in self._backed(lambda held: held.bet.outcome is None and held.bet.wager.start > self.clock.now):
            self.unplayed[event.home, event.away, event.day] = event.id
            if len(self.unplayed) % 2 == 0:
                return True
            later = {"day": event.day + timedelta(3), "start": event.start + timedelta(3)}
            return self._amend(event, msgspec.structs.replace(event.get(Schedule), **later))
        return False

    def wrong_price(self):
        """A bookmaker is too long on a home side, suspends the match, repeats the price and then corrects it."""
        for event in self._backed(lambda held: held.bet.outcome is None and held.bet.wager.start > self.clock.now):
            for quotes in (quotes for quotes in event.feeds if quotes.feed.is_live and quotes.origin != "polymarket"):
                before, wrong = self._returned_value(), tuple(map(_too_long, quotes.books))
                for books in (wrong, (), wrong, quotes.books):
                    self.clock.now += timedelta(minutes=1)
                    self._record(event, quotes, Prices(books), feed=quotes.feed)
                    for sharp in (each for each in event.feeds if each.origin == "polymarket"):  # to confirm it
                        self._record(event, sharp, Prices(sharp.books), feed=sharp.feed)
                    publish(self.job_context, self._sport_of(event))
                    self.deliver()
                if self._returned_value() > before:
                    return True
        return False

    def telegram_down(self):
        refused = self._refusing(lambda chat: True, 502, "Bad Gateway")
        self.calm(self.dice.randint(1, 3))
        self.api.fault = lambda method, chat: None
        return bool(refused)

    def late_answer(self):
        before = self.in_doubt.total()
        self.work()
        self.late = True
        self.deliver()
        self.late = False
        return self.in_doubt.total() > before

    def block(self):
        """A latecomer takes the place of the chat that leaves."""
        leaver = self.chats[-1]
        refused = self._refusing(lambda chat: chat == leaver, 403, "Forbidden: bot was blocked by the user")
        self.calm(1)
        self.api.fault = lambda method, chat: None
        if refused:
            self.chats.append(leaver + 1)
            join(self.world.bot_context, leaver + 1, self.dice.choice(ZONES), everything=True)
        return bool(refused)

    def killed_job(self):
        """Again and again, each time a little further on, until a run gets through."""
        self.clock.now += self.step
        kills = 0
        while True:
            with killed_at(self.dice.randint(1, 4) + 2 * kills):
                catch_up(self.job_context)
                break
            kills += 1
        self.deliver()
        return kills > 0

    def killed_delivery(self):
        self.work()
        before = len(self.api.sent)
        with killed_at(commit := self.dice.randint(1, 4)) as seen:
            self.deliver()
        self.in_doubt.update(message.chat for message in self.api.sent[before:][-1:])
        self.restart()
        return len(seen) >= commit

    def disk_full(self):
        """With news waiting, which must not be sent over and over because it cannot be marked."""
        self.work()
        with full_disk():
            self.deliver()
            self.deliver()
            with suppress(OSError, OperationalError):
                self.work()
                return False
        return True

    def broken_model(self):
        sport = self.dice.choice(self.job_context.sports)
        path = ModelStore(self.job_context.home, sport.name).path(self.dice.choice(sport.live_models))
        if path.exists():
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        return path.exists()

    def downtime(self):
        self.clock.now += timedelta(days=self.dice.randint(2, 3))
        self.restart()
        return True

    def _withholding(self, sport):
        def through(sources):
            return lambda: [Withholding(source, self.unplayed) for source in sources()]

        return replace(sport, sources=through(sport.sources), feeds=through(sport.feeds))

    def _answer(self, request):
        self.asked += 1
        honest = self.honest.handle_request(request)
        return self.distort(honest) if self.distort else honest

    async def edit(self, batch, message, lines, buttons):
        await Sender(self._bot).edit(batch, message, lines, buttons)

    async def push(self, batch, lines, buttons):
        if not self.late:
            return await Sender(self._bot).push(batch, lines, buttons)
        sending = asyncio.create_task(Sender(self._bot).push(batch, lines, buttons))
        before = len(self.arrivals)
        await asyncio.to_thread(eventually, lambda: len(self.arrivals) > before)
        sending.cancel()  # as the library does when its patience ends
        self.in_doubt[batch.chat] += 1
        raise ConnectionError("Timed out")

    def _taken(self, method, chat):
        if method == "sendMessage":
            message = self.api.to(chat)[-1]
            self.arrivals[message.id] = self.clock.now, message.text
        time.sleep(0.05 * self.late)

    def _refusing(self, whom, *refusal):
        refused = []

        def fault(_method, chat):
            if whom(chat):
                refused.append(chat)
                raise Refusal(*refusal)

        self.api.fault = fault
        return refused

    def _newest_rows(self, since):
        """The ids of the last fact, and of the last change of quotes among the events from this day on."""
        changes = select(func.max(QuoteChangeRow.id)).join(QuoteRow).join(EventRow).where(EventRow.last_day >= since)
        with self.database.read() as session:
            return session.exec(select(func.max(FactRow.id))).one(), session.exec(changes).one()

    def _backed(self, suits):
        """The matches of the witness's singles, the latest first."""
        with self.database.read() as session:
            singles = [held for held in bets.of_chat(session, WITNESS) if held.told and len(held.bet.wager.legs) == 1]
            wanted = [held.bet.wager.legs[0].event for held in reversed(singles) if suits(held)][:20]
            events = facts.by_id(session, wanted, self.clock.now)
        return [events[n] for n in wanted if n not in self.unplayed.values()]

    def _amend(self, event, fact):
        """The source that had the last word on this kind of fact changes it."""
        assert self._record(event, event.versions(type(fact))[-1], fact).added == 1
        return True

    def _record(self, event, earlier, fact, **more):
        """In the name of the source that said `earlier`."""
        rank = SourceRank.RECORD if earlier.rank >= OF_RECORD else SourceRank.LISTING
        names, said = (event.competition, event.home, event.away, event.day), [(fact, self.clock.now)]
        report = EventReport(earlier.origin, rank, *names, said, event.key, priority=earlier.rank % OF_RECORD, **more)
        recorder = Recorder(self.database, self._sport_of(event).name, no_aliases, live=True)
        return recorder.record(ParsedBatch([report]), self.clock.now)

    def _sport_of(self, event):
        return next(sport for sport in self.job_context.sports if event.competition in sport.competitions)

    def _returned_value(self):
        """How often a value tip has come back."""
        with self.database.read() as session:
            value = {tip.id for tip in journal.record(session) if tip.wager.value}
            return sum(isinstance(line.entry, Back) and line.tip in value for line in journal.lines(session))


def _too_long(book):
    first, *others = book.odds
    return msgspec.structs.replace(book, odds=(round(first * 1.14, 2), *(round(1 + (o - 1) * 0.9, 2) for o in others)))
