"""A simulated V75 Saturday with little history: real jobs and storage, and a model that believes the shares."""

from dataclasses import replace
from datetime import timedelta

from sqlmodel import select

from betting.pools.facts import Card, RoundForecast, Shares, normalised
from bot.core import routing
from sources.atg.source import Atg
from sources.simulated.trotting import round_on
from storage.chats import held_systems
from tests.kit.builders import utc
from tests.kit.stage import Stage
from tipster.simulation import Simulation

ROUND = round_on(utc("2026-04-18T12:00").date())
MORNING = ROUND.start - timedelta(hours=6)
GROUP = -50


class Crowd:
    def update(self, results, now):
        pass

    def forecast(self, events, now):
        return {event.id: RoundForecast(tuple(_chances(event))) for event in events if event.get(Card)}


def _chances(event):
    shares = event.get(Shares)
    for leg, race in enumerate(event.get(Card).races):
        yield (shares and shares.among(leg, race)) or normalised({runner.number: 1 for runner in race.runners})


def text_of(reply):
    return "\n".join(line for paragraph in reply.paragraphs for line in paragraph)


def data_of(reply, label):
    return next(key.data for row in reply.buttons for key in row if key.label.removeprefix("✅ ") == label)


def stored(day, table):
    with day.database.read() as session:
        return [row.model_dump() for row in session.exec(select(table))]


class RaceDay(Stage):
    """Made again on the same folder, it is the bot after a restart."""

    def __init__(self, home, trotting, now=MORNING):
        sport = replace(trotting, sources=lambda: [Atg(races=7)], models={"blend": Crowd}, minimum_history=1)
        self.world = Simulation(home, [sport], now)
        self.database, self.clock, self.bot_context = self.world.database, self.world.clock, self.world.bot_context
        self.pushed, self.edited = [], []

    def at(self, **after_start):
        self.world.at(ROUND.start + timedelta(**after_start))

    def after_leg(self, leg):
        self.at(minutes=(leg - 1) * 22 + 5)

    def tap(self, reply, label, chat=7, user=None, name=""):
        context = routing.CommandContext(self.bot_context, chat, user or chat, user_name=name)
        return routing.pressed(data_of(reply, label)).answer(context)

    def held(self, chat=7):
        with self.database.read() as session:
            (event,) = held_systems.held_events(session, "trotting")
            return [each.system for each in held_systems.of_chat(session, chat, event)]
