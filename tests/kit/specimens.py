"""A sound specimen of every kind of page and file that we parse."""

import csv
import io
import json
import re
from dataclasses import dataclass, field, replace
from functools import partial

import httpx
import openpyxl

from jobs.collecting.collect import collect
from sources import simulated
from sources.fetching.http import Client
from sources.nba import sbr
from tests.kit.builders import KICK_OFF, utc
from tests.kit.odds_api import Game, OddsService
from tipster.simulation import Simulation

LOOKS = "2026-04-17T16:30", "2026-04-17T16:45", "2026-04-18T13:45", "2026-04-18T13:55", "2026-04-18T19:00"
MOST_LINES = 12

# For the importers of what no simulated site serves.
FILES = [
    b"taken_at,sport_key,commence_time,home_team,away_team,bookmaker,market,outcome,point,price\n"
    b"2022-04-16T09:00:00Z,soccer_epl,2022-04-16T14:00:00Z,Ashwick,Dunmere,coral,totals,Over,2.5,1.9\n"
    b"2022-04-16T09:00:00Z,soccer_epl,2022-04-16T14:00:00Z,Ashwick,Dunmere,coral,totals,Under,2.5,1.9\n",
    b"date,team1,team2,prob1,probtie,prob2,xg1,xg2\n2022-04-16,Ashwick,Dunmere,0.5,0.3,0.2,1.4,0.6\n",
    b"date,team,h_a,xG,xGA\n2022-04-16,Ashwick,h,1.4,0.6\n2022-04-16,Dunmere,a,0.6,1.4\n",
    b'{"dates": [{"h": {"title": "Ashwick"}, "a": {"title": "Dunmere"}, "datetime": "2022-04-16 14:00:00",'
    b' "isResult": true, "xG": {"h": "1.4", "a": "0.6"}}]}',
    b"GAME_ID,GAME_DATE,TEAM_ABBREVIATION,MATCHUP,PTS,FGM,FGA,FG3M,FG3A,FTM,FTA,REB,OREB,AST,STL,BLK,TOV\n"
    b"0022100001,2022-01-14,ASH,ASH vs. DUN,105,40,88,10,30,15,20,44,10,24,7,5,13\n"
    b"0022100001,2022-01-14,DUN,DUN @ ASH,98,38,90,8,29,14,18,41,9,21,6,4,14\n",
    b"date,home,away,whos_favored,spread,total,moneyline_home,moneyline_away,score_home,score_away,playoffs\n"
    b"2022-01-14,ASH,DUN,home,4.5,211.5,-180,155,105,98,False\n",
    b"date,time,round,venue,home_team_name,away_team_name,home_team_score,away_team_score\n"
    b"2022-04-16,13:45,5,Wattle Park,Ashwick,Dunmere,88,71\n",
    b'[{"date": "2011-04-16", "venue": "Wattle Park", "round_number": 4, "home_team": "Ashwick",'
    b' "away_team": "Dunmere", "home_score": 88, "away_score": 71, "home_win_odds": 1.5, "away_win_odds": 2.6,'
    b' "home_line_odds": -14.5, "away_line_odds": 14.5}]',
]
ARCHIVE_ROWS = (
    "Date Rot VH Team Final Open Close ML",
    "1114 501 V Dunmere 98 210.5 211.5 155",
    "1114 502 H Ashwick 105 4 4.5 -180",
)
ARCHIVE = "".join(f"<tr><td>{'</td><td>'.join(row.split())}</td></tr>" for row in ARCHIVE_ROWS)


@dataclass(frozen=True)
class Specimen:
    name: str
    body: bytes = field(repr=False)
    parse: object = field(repr=False)  # from bytes to a Reading


@dataclass
class Sampling:
    """A source that asks for each shape of address until it has had an answer with something in it."""

    source: object
    found: dict

    def __getattr__(self, name):
        return getattr(self.source, name)

    def plan(self, context):
        return self._new(self.source.plan(replace(context, staked={event.id for event in context.events})))

    def _new(self, requests):
        shapes = {}
        for request in requests:
            shapes.setdefault((request.backfill, re.sub(r"\d+", "0", request.url)), []).append(request)
        return [replace(r, parse=partial(self._parse, r)) for its in shapes.values() for r in its[:2]]

    def _parse(self, request, answer):
        parsed = request.parse(answer)
        kinds = sorted({fact.kind for report in parsed.reading.all_reports() for fact, _ in report.facts})
        if kinds or parsed.follow:
            specimen = Specimen(request.url, answer.body, lambda b: request.parse(replace(answer, body=b)).reading)
            self.found.setdefault((self.name, *kinds), specimen)
        return replace(parsed, follow=self._new(parsed.follow))


def pages(home, sport):
    """By source and kinds of fact: what `collect` reads over a weekend, from the simulated sites and The Odds API."""
    world, found = Simulation(home, [sport], utc(LOOKS[0])), {}
    sites = simulated.transport(world.sites, world.clock)
    odds = OddsService(world.clock, [Game("soccer_epl", "Ashwick", "Dunmere", KICK_OFF)])

    def answer(request):
        if str(request.url) == f"{sbr.BASE}/nba-odds-2022-23/":
            return httpx.Response(200, html=f"<title>NBA 2022-23</title><table>{ARCHIVE}</table>")
        return sites.handle_request(request)

    transport = odds.transport(httpx.MockTransport(answer))
    job_context = replace(world.job_context, client=partial(Client, transport=transport))
    for look in LOOKS:
        world.clock.now = utc(look)
        collect(job_context, sport, [Sampling(source, found) for source in (*sport.sources(), *sport.feeds())])
    world.database.close()
    return {key: replace(specimen, body=_small(specimen.body)) for key, specimen in found.items()}


def _small(body):
    """The top of a table, as text: a fault is then sooner hit, and sooner parsed."""
    if body.startswith(b"PK"):
        text = io.StringIO()
        csv.writer(text).writerows(openpyxl.load_workbook(io.BytesIO(body), read_only=True).worksheets[0].values)
        body = text.getvalue().encode()
    if body.lstrip()[:1] == b"<":
        rows = body.split(b"</tr>")
        return b"</tr>".join([*rows[: min(MOST_LINES + 1, len(rows) - 1)], rows[-1]])
    return body if is_json(body) else b"".join(body.splitlines(keepends=True)[:MOST_LINES])


def is_json(body):
    try:
        return isinstance(json.loads(body), dict | list)
    except ValueError:
        return False
