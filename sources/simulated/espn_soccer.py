"""The invented divisions and cups, as ESPN's soccer scoreboard shows real ones."""

import json
import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from zlib import crc32

from betting.competitions.competition import Competition, with_id
from betting.competitions.rules import FOOTBALL
from betting.prices.markets import MarketCode
from sources.feeds.espn.site import SOCCER, espn_day
from sources.simulated import espn
from sources.simulated.football import Match, matches_of

PAGE = re.compile(r"https://[\w.]+/apis/site/v2/sports/soccer/([\w.]+)/scoreboard(?:\?dates=(\d{8}))?")
LAG = timedelta(minutes=20)  # before DraftKings hears the news
MARGIN = 0.05


def answer(url: str, now: datetime) -> bytes | None:
    asked = PAGE.fullmatch(url)
    if not asked or not (competition := with_id(SOCCER).get(f"soccer/{asked[1]}")):
        return None
    day = date.fromisoformat(asked[2]) if asked[2] else espn_day(now)
    days = _match_days(competition.code, FOOTBALL.season_of(day))
    if not asked[2]:  # it then shows the next match day
        day = min((later for later in days if later >= day), default=day)
    calendar = [f"{each}T07:00Z" for each in days]
    league = {"slug": asked[1], "calendarType": "day", "calendarIsWhitelist": True, "calendar": calendar}
    events = [_event(match, competition, now) for match in days.get(day, ())]
    return json.dumps({"leagues": [league], "events": events}).encode()


@lru_cache(maxsize=64)
def _match_days(league: str, year: int) -> dict[date, list[Match]]:
    days: dict[date, list[Match]] = {}
    for match in matches_of(league, year):
        days.setdefault(espn_day(match.start), []).append(match)
    return days


def _event(match: Match, competition: Competition, now: datetime) -> espn.Json:
    names = [team if competition.namespace == "nations" else f"{team} FC" for team in match.teams]
    teams = [{"id": str(crc32(name.encode())), "displayName": name} for name in names]
    event = espn.event(match, teams, "FULL_TIME", now)
    if now < match.start:
        chances = match.chances(MarketCode.RESULT, None, now - LAG)
        lines = {**match.lines(now), MarketCode.HANDICAP: -0.5 if chances["home"] >= chances["away"] else 0.5}
        event["competitions"][0]["odds"] = [espn.odds(match, lines, MARGIN, now - LAG)]
    return event
