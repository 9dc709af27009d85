"""The invented divisions and cups, as ESPN's soccer scoreboard shows real ones."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from zlib import crc32

from betting.competitions.competition import Competition, with_id
from betting.competitions.rules import FOOTBALL
from betting.forecasts.forecasts import MatchForecast
from betting.prices.markets import MarketCode, Pick
from sources.feeds.espn.odds import SIDES
from sources.feeds.espn.site import SOCCER, espn_day
from sources.simulated.football import Match, matches_on

PAGE = re.compile(r"https://[\w.]+/apis/site/v2/sports/(soccer/[\w.]+)/scoreboard(?:\?dates=(\d{8}))?")
LAG = timedelta(minutes=20)  # before DraftKings hears the news
MARGIN = 0.05
LASTS = timedelta(minutes=113)
STATUSES = {
    "pre": {"id": "1", "name": "STATUS_SCHEDULED", "state": "pre", "completed": False},
    "in": {"id": "2", "name": "STATUS_IN_PROGRESS", "state": "in", "completed": False},
    "post": {"id": "28", "name": "STATUS_FULL_TIME", "state": "post", "completed": True},
}

Json = dict[str, object]


@dataclass(frozen=True)
class EspnSoccerSite:
    seed: int = 1

    def answer(self, url: str, now: datetime) -> bytes | None:
        asked = PAGE.fullmatch(url)
        if not asked or not (competition := with_id(SOCCER).get(asked[1])):
            return None
        day = date.fromisoformat(asked[2]) if asked[2] else espn_day(now)
        days = _match_days(self.seed, competition.code, FOOTBALL.season_of(day))
        if not asked[2]:  # it then shows the next match day
            day = min((later for later in days if later >= day), default=day)
        calendar = [f"{each}T07:00Z" for each in days]
        league = {
            "slug": asked[1].removeprefix("soccer/"),
            "calendarType": "day",
            "calendarIsWhitelist": True,
            "calendar": calendar,
        }
        return json.dumps(
            {"leagues": [league], "events": [_event(match, competition, now) for match in days.get(day, ())]}
        ).encode()


@lru_cache(maxsize=64)
def _match_days(seed: int, league: str, year: int) -> dict[date, list[Match]]:
    days: dict[date, list[Match]] = {}
    for match in matches_on(seed, league, date(year, 7, 1), date(year + 1, 6, 30)):
        days.setdefault(espn_day(match.start), []).append(match)
    return days


def _event(match: Match, competition: Competition, now: datetime) -> Json:
    state = "pre" if now < match.start else "in" if now < match.start + LASTS else "post"
    names = [
        f"{match.fixture[side]}{' FC' * (competition.namespace != 'nations')}" for side in ("HomeTeam", "AwayTeam")
    ]
    goals = (match.result["FTHG"], match.result["FTAG"]) if state == "post" else (0, 0)
    competitors = [
        {"homeAway": side, "score": str(score), "team": {"id": _id(name), "displayName": name}}
        for side, name, score in zip(SIDES, names, goals, strict=True)
    ]
    odds = _odds(match.believed(now - LAG)) if state == "pre" else None
    return {
        "id": _id(f"{tuple(names)}{match.day}"),
        "date": f"{match.start:%Y-%m-%dT%H:%MZ}",
        "name": f"{names[1]} at {names[0]}",
        "status": {"type": STATUSES[state]},
        "competitions": [{"timeValid": True, "competitors": competitors, "details": [], "odds": [odds]}],
    }


def _odds(believed: MatchForecast) -> Json:
    def quote(market: MarketCode, selection: str, line: float | None = None, written: str = "") -> Json:
        prospect = believed.prospect(Pick(market, selection, line))
        assert prospect
        return {"close": {"odds": _american(prospect.chance)} | ({"line": written} if written else {})}

    line = -0.5 if believed.home >= believed.away else 0.5
    return {
        "provider": {"id": "100", "name": "DraftKings"},
        "moneyline": {side: quote(MarketCode.RESULT, side) for side in ("home", "draw", "away")},
        "pointSpread": {
            "home": quote(MarketCode.HANDICAP, "home", line, f"{line:+}"),
            "away": quote(MarketCode.HANDICAP, "away", line, f"{-line:+}"),
        },
        "total": {side: quote(MarketCode.TOTAL, side, 2.5, f"{side[0]}2.5") for side in ("over", "under")},
    }


def _american(chance: float) -> str:
    profit = max(0.01, (1 / chance) ** (1 - MARGIN) - 1)
    return f"{round(100 * profit if profit >= 1 else -100 / profit):+}"


def _id(name: str) -> str:
    return str(crc32(name.encode()))
