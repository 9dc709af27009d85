"""The invented matches, as ESPN's scoreboards and summaries show real ones."""

import json
import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any
from zlib import crc32

from msgspec.structs import astuple

from betting.competitions.competition import COMPETITIONS, Competition, with_id
from betting.competitions.nba import NBA, Box
from betting.competitions.rules import BASKETBALL, FOOTBALL
from betting.prices.markets import MarketCode
from betting.prices.odds import written
from sources.feeds.espn.nba import STATISTICS
from sources.feeds.espn.odds import NAMES, SIDES
from sources.feeds.espn.site import HOST, OTHER_SPORTS, SOCCER, address, espn_day
from sources.simulated import football, market_only, nba
from sources.simulated.priced import TEAM_NEWS, LinedGame, Lines, PricedMatch

SOCCER_PAGE = re.compile(r"https://[\w.]+/apis/site/v2/sports/soccer/([\w.]+)/scoreboard(?:\?dates=(\d{8}))?")
OTHER_PAGE = re.compile(r"https://[\w.]+/apis/site/v2/sports/([\w/-]+)/scoreboard(?:\?dates=(\d{8}).*)?")
NBA_SITE = re.escape(address(HOST, COMPETITIONS[NBA]))
SOCCER_MARGIN, NBA_MARGIN = 0.05, 0.065
LAG = timedelta(minutes=20)  # before DraftKings hears the news, in all but the NBA
LINES_UP = timedelta(hours=30)  # before an NBA game
HISTORY = 108  # ended NBA games that the scoreboards still list

Json = dict[str, Any]


def answer(url: str, now: datetime) -> bytes | None:
    page = _soccer_page(url, now) or _nba_page(url, now) or _other_page(url, now)
    return json.dumps(page).encode() if page else None


def _soccer_page(url: str, now: datetime) -> Json | None:
    asked = SOCCER_PAGE.fullmatch(url)
    if not asked or not (competition := with_id(SOCCER).get(f"soccer/{asked[1]}")):
        return None
    day = date.fromisoformat(asked[2]) if asked[2] else espn_day(now)
    days = _match_days(competition.code, FOOTBALL.season_of(day))
    if not asked[2]:  # it then shows the next match day
        day = min((later for later in days if later >= day), default=day)
    calendar = [f"{each}T07:00Z" for each in days]
    league = {"slug": asked[1], "calendarType": "day", "calendarIsWhitelist": True, "calendar": calendar}
    return {"leagues": [league], "events": [_soccer_event(match, competition, now) for match in days.get(day, ())]}


@lru_cache(maxsize=64)
def _match_days(league: str, year: int) -> dict[date, list[football.Match]]:
    days: dict[date, list[football.Match]] = {}
    for match in football.matches_of(league, year):
        days.setdefault(espn_day(match.start), []).append(match)
    return days


def _soccer_event(match: football.Match, competition: Competition, now: datetime) -> Json:
    names = [team if competition.namespace == "nations" else f"{team} FC" for team in match.teams]
    teams = [{"id": str(crc32(name.encode())), "displayName": name} for name in names]
    event = _event(match, teams, "FULL_TIME", now)
    if now < match.start:
        chances = match.chances(MarketCode.RESULT, None, now - LAG)
        lines = {**match.lines(now), MarketCode.HANDICAP: -0.5 if chances["home"] >= chances["away"] else 0.5}
        event["competitions"][0]["odds"] = [_odds(match, lines, SOCCER_MARGIN, now - LAG)]
    return event


def _nba_page(url: str, now: datetime) -> Json | None:
    if not (asked := re.fullmatch(rf"{NBA_SITE}/(scoreboard|summary)(?:\?(?:dates|event)=(\d+))?(&limit=500)?", url)):
        return None
    games = [game for back in (1, 0, -1) for game in nba.season(BASKETBALL.season_of(now.date()) - back)]
    ended = [game for game in games if game.end <= now]
    if asked[1] == "summary":
        return next((_summary(game, now) for game in ended if str(game.id) == asked[2]), None)
    if not asked[2]:
        calendar = sorted({f"{espn_day(game.start)}T07:00Z" for game in games})
        return {"leagues": [{"slug": "nba", "calendar": calendar}], "events": []}
    listed = games[max(0, len(ended) - HISTORY) :]
    events = [_nba_event(game, now) for game in listed if f"{espn_day(game.start):%Y%m%d}".startswith(asked[2])]
    return {"leagues": [{"slug": "nba"}], "events": events}


def _other_page(url: str, now: datetime) -> Json | None:
    asked = OTHER_PAGE.fullmatch(url)
    if not (asked and (competition := with_id(OTHER_SPORTS).get(asked[1])) and market_only.has(competition)):
        return None
    day = date.fromisoformat(asked[2]) if asked[2] else espn_day(now)
    near = market_only.between(competition.code, day, day + timedelta(14))
    league = {"slug": asked[1].partition("/")[2], "calendar": [f"{espn_day(game.start)}T07:00Z" for game in near]}
    return {"leagues": [league], "events": [_other_event(game, now) for game in near if espn_day(game.start) == day]}


def _other_event(game: LinedGame, now: datetime) -> Json:
    event = _event(game, [{"id": str(crc32(team.encode())), "displayName": team} for team in game.teams], "FINAL", now)
    if now < game.start:
        event["competitions"][0]["odds"] = [_odds(game, game.lines(now - LAG), SOCCER_MARGIN, now - LAG)]
    return event | {"season": {"type": 2}}


def _summary(game: nba.Game, now: datetime) -> Json:
    teams = [{"homeAway": side, "statistics": _statistics(box)} for side, box in zip(SIDES, game.boxes, strict=True)]
    return {"header": _nba_event(game, now), "boxscore": {"teams": teams}, "pickcenter": [_nba_odds(game, now)]}


def _nba_event(game: nba.Game, now: datetime) -> Json:
    teams = [{"id": str(51 + nba.TEAMS.index(team)), "abbreviation": team} for team in game.teams]
    event = _event(game, teams, "FINAL", now)
    event["season"] = {"year": BASKETBALL.season_of(espn_day(game.start)) + 1, "type": 2}
    event["competitions"][0]["type"] = {"abbreviation": "STD"}
    is_off_the_board = game.id % 7 == 0 and now >= game.start - TEAM_NEWS
    if game.start - LINES_UP <= now < game.start and not is_off_the_board:
        event["competitions"][0]["odds"] = [_nba_odds(game, now)]
    return event


def _statistics(box: Box) -> list[Json]:
    figures = iter(astuple(box))
    return [
        {"name": name, "displayValue": "-".join(str(next(figures)) for _ in name.split("-"))} for name in STATISTICS
    ]


def _nba_odds(game: nba.Game, now: datetime) -> Json:
    """Return an NBA game's odds. The lines are rounded to half a point, and the prices make up the difference."""
    margin, total = (round(2 * figure) / 2 for figure in (game.believed(now).margin, game.believed(now).total))
    lines = {MarketCode.WINNER: None, MarketCode.HANDICAP: -margin, MarketCode.TOTAL: total}
    return _odds(game, lines, NBA_MARGIN, now)


def _event(match: PricedMatch, teams: Sequence[Json], final: str, now: datetime) -> Json:
    """Return a match with no odds. `final` is the sport's name for the status of one that has ended."""
    waiting, ended = now < match.start, match.end <= now
    state, name = ("pre", "SCHEDULED") if waiting else ("post", final) if ended else ("in", "IN_PROGRESS")
    competitors = [
        {"homeAway": side, "score": str(points * ended), "team": team}
        for side, team, points in zip(SIDES, teams, match.score, strict=True)
    ]
    return {
        "id": str(match.id),
        "date": f"{match.start:%Y-%m-%dT%H:%MZ}",
        "status": {"type": {"name": f"STATUS_{name}", "state": state, "completed": ended}},
        "competitions": [{"timeValid": True, "neutralSite": False, "competitors": competitors, "details": []}],
    }


def _odds(match: PricedMatch, lines: Lines, margin: float, heard_at: datetime) -> Json:
    """Return DraftKings' prices at these lines, from what the market believed at that instant."""
    quoted: Json = {"provider": {"id": "100", "name": "DraftKings"}}
    for market, line in lines.items():
        quoted[NAMES[market]] = {
            side: {"close": {"line": _line(side, line), "odds": written(chance ** (margin - 1), "american")}}
            for side, chance in match.chances(market, line, heard_at).items()
        }
    return quoted


def _line(side: str, line: float | None) -> str:
    if line is None:
        return ""
    return {"home": f"{line:+g}", "away": f"{-line:+g}", "over": f"o{line:g}", "under": f"u{line:g}"}[side]
