"""An invented basketball league, published as ESPN publishes the NBA."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from random import Random

from msgspec.structs import astuple

from betting.competitions.competition import COMPETITIONS
from betting.competitions.nba import NBA, Box
from betting.competitions.rules import BASKETBALL, EASTERN, instant_at
from betting.prices.lines import NORMAL
from betting.prices.odds import written
from sources.feeds.espn.nba import STATISTICS
from sources.feeds.espn.odds import SIDES
from sources.feeds.espn.site import HOST, address, espn_day

TEAMS = "ALD", "BRV", "CPR", "DUN", "ELM", "FOX", "GRN", "HAV"
NIGHTS = 2, 4, 5  # Wednesday, Friday and Saturday
TIP_OFFS = time(19), time(19, 30), time(21)
LENGTH, LINES_UP = timedelta(hours=2, minutes=30), timedelta(hours=30)
TEAM_NEWS = timedelta(hours=4)  # before a game, when its lines move
HISTORY = 108  # ended games that the scoreboards still list
FIRST_ID = 400_000_000

Json = dict[str, object]


@dataclass(frozen=True, slots=True)
class Line:
    margin: float
    total: float


@dataclass(frozen=True, slots=True)
class Game:
    id: int
    start: datetime
    teams: tuple[str, str]  # home first, as in all the pairs here
    boxes: tuple[Box, Box]
    early: Line
    closing: Line


@dataclass(frozen=True)
class NbaSite:
    seed: int = 1

    def answer(self, url: str, now: datetime) -> bytes | None:
        site, page = re.escape(address(HOST, COMPETITIONS[NBA])), None
        if asked := re.fullmatch(rf"{site}/scoreboard\?dates=(\d+)(&limit=500)?", url):
            games = [
                game
                for game in self._listed(now)
                if f"{COMPETITIONS[NBA].day_of(game.start):%Y%m%d}".startswith(asked[1])
            ]
            page = scoreboard(games, now)
        elif re.fullmatch(rf"{site}/scoreboard", url):
            calendar = sorted({f"{espn_day(game.start)}T07:00Z" for game in self._games(now)})
            page = {"leagues": [{"slug": "nba", "calendar": calendar}], "events": []}
        elif asked := re.fullmatch(rf"{site}/summary\?event=(\d+)", url):
            ended = (game for game in self._games(now) if game.start + LENGTH <= now)
            page = next((summary(game, now) for game in ended if str(game.id) == asked[1]), None)
        return None if page is None else json.dumps(page).encode()

    def _games(self, now: datetime) -> list[Game]:
        return [game for back in (1, 0, -1) for game in season(self.seed, BASKETBALL.season_of(now.date()) - back)]

    def _listed(self, now: datetime) -> list[Game]:
        games = self._games(now)
        return games[max(0, sum(game.start + LENGTH <= now for game in games) - HISTORY) :]


@cache
def season(seed: int, year: int) -> list[Game]:
    """Three games a night and three nights a week, from late October to May."""
    lasting, dice = Random(f"{seed}nba"), Random(f"{seed}nba{year}")
    ratings = {team: [lasting.gauss(0, 3) + dice.gauss(0, 1.5) for _ in ("offence", "defence")] for team in TEAMS}
    games: list[Game] = []
    for day in (date(year, 10, 20) + timedelta(days) for days in range(210)):
        teams = dice.sample(TEAMS, len(TEAMS))
        for tip_off in TIP_OFFS if day.weekday() in NIGHTS else ():
            home, away = teams.pop(), teams.pop()
            ours, theirs = 114 + ratings[home][0] - ratings[away][1], 111 + ratings[away][0] - ratings[home][1]
            early, closing = (
                Line(ours - theirs + dice.gauss(0, d), ours + theirs + dice.gauss(0, d)) for d in (1, 0.4)
            )
            number = FIRST_ID + 1000 * year + len(games)
            games.append(
                Game(number, instant_at(day, tip_off, EASTERN), (home, away), _play(dice, ours, theirs), early, closing)
            )
    return games


def _play(dice: Random, home: float, away: float) -> tuple[Box, Box]:
    tempo = dice.gauss(0, 6)
    ours, theirs = (round(points + tempo + dice.gauss(0, 9)) for points in (home, away))
    overtime = dice.choice((-3, 3)) * (ours == theirs)
    return _box(dice, ours + overtime), _box(dice, theirs)


def _box(dice: Random, points: int) -> Box:
    threes, free_throws = dice.randint(8, 17), dice.randint(12, 22)
    free_throws += (points - threes - free_throws) % 2
    made = (points - threes - free_throws) // 2
    shots = (
        made,
        made + dice.randint(40, 52),
        threes,
        dice.randint(30, 42),
        free_throws,
        free_throws + dice.randint(1, 8),
    )
    others = ((38, 52), (7, 14), (20, 31), (4, 11), (2, 8), (9, 17))
    return Box(*shots, *(dice.randint(*limits) for limits in others))


def scoreboard(games: list[Game], now: datetime) -> Json:
    return {"leagues": [{"slug": "nba"}], "events": [_event(game, now) for game in games]}


def summary(game: Game, now: datetime) -> Json:
    teams = [{"homeAway": side, "statistics": _statistics(box)} for side, box in zip(SIDES, game.boxes, strict=True)]
    return {"header": _event(game, now), "boxscore": {"teams": teams}, "pickcenter": [_odds(game.closing)]}


def _event(game: Game, now: datetime) -> Json:
    waiting, ended = now < game.start, game.start + LENGTH <= now
    state, name = ("pre", "SCHEDULED") if waiting else ("post", "FINAL") if ended else ("in", "IN_PROGRESS")
    competitors = [
        {
            "homeAway": side,
            "score": str(box.points * ended),
            "team": {"id": str(51 + TEAMS.index(team)), "abbreviation": team},
        }
        for side, team, box in zip(SIDES, game.teams, game.boxes, strict=True)
    ]
    contest: Json = {"type": {"abbreviation": "STD"}, "neutralSite": False, "competitors": competitors}
    is_late = now >= game.start - TEAM_NEWS
    if waiting and now >= game.start - LINES_UP and not (is_late and game.id % 7 == 0):  # some are taken off the board
        contest["odds"] = [_odds(game.closing if is_late else game.early)]
    return {
        "id": str(game.id),
        "date": f"{game.start:%Y-%m-%dT%H:%MZ}",
        "season": {"year": BASKETBALL.season_of(COMPETITIONS[NBA].day_of(game.start)) + 1, "type": 2},
        "status": {"type": {"name": f"STATUS_{name}", "state": state, "completed": ended}},
        "competitions": [contest],
    }


def _statistics(box: Box) -> list[Json]:
    figures = iter(astuple(box))
    return [
        {"name": name, "displayValue": "-".join(str(next(figures)) for _ in name.split("-"))} for name in STATISTICS
    ]


def _odds(line: Line) -> Json:
    """The lines are rounded to half a point, and the prices make up the difference."""
    spread, total = round(2 * line.margin) / 2, round(2 * line.total) / 2

    def market(sides: tuple[str, str], lead: float, lines: tuple[str, str]) -> Json:
        prices = (written(NORMAL.cdf(sign * lead) ** -0.935, "american") for sign in (1, -1))
        return {
            side: {"close": {"line": at, "odds": odds}} for side, at, odds in zip(sides, lines, prices, strict=True)
        }

    return {
        "provider": {"id": "100", "name": "Draft Kings"},
        "pointSpread": market(SIDES, (line.margin - spread) / 13, (f"{-spread:+g}", f"{spread:+g}")),
        "total": market(("over", "under"), (line.total - total) / 18, (f"o{total:g}", f"u{total:g}")),
        "moneyline": market(SIDES, line.margin / 13, ("", "")),
    }
