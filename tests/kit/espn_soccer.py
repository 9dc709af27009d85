"""ESPN's soccer scoreboard with invented matches, read by the real jobs."""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import httpx

from jobs.collecting.collect import read_feed
from sources.feeds.espn.source import Espn as EspnFeed
from sources.fetching.http import Client
from storage.events import facts
from tests.kit.builders import KICK_OFF
from tests.kit.espn import site_odds

STATES = {"SCHEDULED": "pre", "SECOND_HALF": "in", "END_OF_REGULATION": "in"}


def odds(home="+100", firm="DraftKings"):
    quoted = site_odds(-0.5, 2.5, moneyline=(home, "+260"), firm=firm)
    quoted["moneyline"]["draw"] = {"close": {"odds": "+250"}}
    return quoted


def goal(side, seconds, shootout=False):
    return {"scoringPlay": True, "shootout": shootout, "team": {"id": side}, "clock": {"value": seconds}}


@dataclass
class Listed:
    home: str = "Ashwick"
    away: str = "Dunmere"
    start: datetime = KICK_OFF
    status: str = "SCHEDULED"
    score: tuple = (0, 0)
    odds: dict | None = field(default_factory=odds)
    details: tuple = ()
    timed: bool = True

    @property
    def day(self):
        return self.start.astimezone(ZoneInfo("America/New_York")).date()

    def json(self):
        competitors = [
            {"homeAway": side, "score": str(goals), "team": {"id": side, "displayName": name}}
            for side, name, goals in zip(("home", "away"), (self.home, self.away), self.score, strict=True)
        ]
        contest = {"competitors": competitors[::-1], "odds": [self.odds], "details": self.details}
        return {
            "id": "1",
            "date": f"{self.start:%Y-%m-%dT%H:%MZ}",
            "status": {"type": {"name": f"STATUS_{self.status}", "state": STATES.get(self.status, "post")}},
            "competitions": [contest | {"timeValid": self.timed}],
        }


def scoreboard(*matches, slug="eng.1", calendar=()):
    league = {"slug": slug, "calendar": calendar}
    return json.dumps({"leagues": [league], "events": [match.json() for match in matches]}).encode()


class Espn:
    """Serves `matches` to a `Stage`. `asked` holds each request's time and its day, which is "" for the calendar."""

    def __init__(self, stage):
        self.stage, self.matches, self.asked, self.refusing = stage, [], [], False
        self.empty = False  # every day's page has no events
        self.feed = EspnFeed(["E0"])
        self.sport = replace(stage.sport, feeds=lambda: [self.feed])
        self.job_context = replace(stage.job_context, client=partial(Client, transport=httpx.MockTransport(self)))

    def __call__(self, request):
        self.asked.append((self.stage.clock(), day := request.url.params.get("dates", "")))
        listed = [match for match in self.matches if f"{match.day:%Y%m%d}" == day and not self.empty]
        body = scoreboard(*listed, calendar=[f"{match.day}T07:00Z" for match in self.matches])
        return httpx.Response(403 if self.refusing else 200, content=body)

    def read(self, **later):
        """Move the clock on, and read until nothing is due. Returns when something next is."""
        self.stage.clock.now += timedelta(**later)
        while (due := read_feed(self.job_context, self.sport, self.feed).next_at) <= self.stage.clock():
            pass
        return due

    def run_until(self, end):
        """As the price watcher would."""
        while (due := self.read()) <= end:
            self.stage.clock.now = due
        self.stage.clock.now = end

    def times(self, day="20260418"):
        return [at for at, asked in self.asked if asked == day]

    @property
    def events(self):
        """Without the stage's own old result."""
        with self.stage.database.read() as session:
            return facts.events(session, "football", self.stage.clock())[1:]
