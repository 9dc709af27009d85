"""Feeds read by the real `read_feed` into a real database, from a transport that a test scripts."""

import json
from dataclasses import replace
from datetime import timedelta
from functools import partial

import httpx

from betting.competitions.nba import NBA
from betting.competitions.rules import EASTERN, LONDON
from betting.events.facts import Schedule
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from jobs.collecting.collect import read_feed
from jobs.runtime.context import JobContext
from sources.fetching.http import Client
from storage.events import confirmations, facts
from storage.ingest.recorder import Recorder
from storage.status import health
from tests.kit.builders import no_aliases
from tipster.simulation import Clock


class FeedReader:
    """`serve` maps a URL to JSON, to bytes, or to a whole response."""

    def __init__(self, database, sport, feed, now, serve):
        self.database, self.feed, self.clock, self.serve, self.asked = database, feed, Clock(now), serve, []
        self.sport = replace(sport, sources=tuple, feeds=lambda: [self.feed])
        client = partial(Client, transport=httpx.MockTransport(self._answer))
        shared = {"database": database, "clock": self.clock, "sports": [self.sport], "client": client}
        self.context = JobContext(home=database.path.parent, **shared)

    def _answer(self, request):
        self.asked.append(request.url)
        self.request = request  # the latest, for its headers and its body
        answer = self.serve(request.url)
        if isinstance(answer, httpx.Response):
            return answer
        return httpx.Response(200, content=answer if isinstance(answer, bytes) else json.dumps(answer).encode())

    def record(self, *reports):
        Recorder(self.database, self.sport.name, no_aliases, live=True).record(ParsedBatch(list(reports)), self.clock())

    def announce(self, home, away, start, competition="E0"):
        day = start.astimezone(EASTERN if competition == NBA else LONDON).date()
        said = [(Schedule(day, start), self.clock())]
        self.record(EventReport("almanac", SourceRank.LISTING, competition, home, away, day, said))

    def read(self, **later):
        """Move the clock on, and read what is due. `asked` then holds what was asked for."""
        self.clock.now += timedelta(**later)
        self.asked.clear()
        return read_feed(self.context, self.sport, self.feed)

    def await_prices(self, origin, home="Ashwick"):
        """Make a tip wait for this origin's prices from now on."""
        wanted = {(self.event(home).id, origin): self.clock()}
        with self.database.write() as session:
            confirmations.save(session, self.sport.name, wanted)

    def event(self, home="Ashwick"):
        with self.database.read() as session:
            return next(event for event in facts.events(session, self.sport.name, self.clock()) if event.home == home)

    def books(self, home="Ashwick"):
        return [quote.book for quote in self.event(home).quotes]

    @property
    def problem(self):
        with self.database.read() as session:
            parts = health.read(session, [self.sport.name], self.clock())
        return next(part.problem for part in parts.sources if part.name == self.feed.name)
