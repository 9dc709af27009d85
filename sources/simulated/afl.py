"""Twelve invented teams at real grounds, published as Squiggle, afl.com.au and Australia Sports Betting publish."""

import io
import json
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from random import Random
from statistics import NormalDist
from zoneinfo import ZoneInfo

from betting.competitions.afl import CITIES, SCATTER
from betting.competitions.rules import MELBOURNE, instant_at
from sources.afl import squiggle, wagering, workbook
from sources.afl.rows import Game

FIRST_SEASON = 2024
ROUNDS = 22
GROUNDS = {
    "Banksia Flat": "MCG", "Coolabah": "MCG", "Dingo Creek": "Docklands", "Emu Point": "Docklands",
    "Flinders Gap": "Adelaide Oval", "Galah Plains": "Adelaide Oval", "Ironbark": "SCG", "Jarrah Bay": "Perth Stadium",
    "Karri Vale": "Perth Stadium", "Lyrebird Hill": "Kardinia Park", "Mulga": "Gabba", "Numbat Ridge": "York Park",
}  # fmt: skip
# Days after Thursday, and the time at the ground.
SLOTS = [
    (0, time(19, 30)),
    (1, time(19, 40)),
    (2, time(13, 45)),
    (2, time(19, 25)),
    (3, time(15, 20)),
    (4, time(15, 20)),
]


@dataclass(frozen=True)
class Match:
    id: int
    round: int
    game: Game
    points: tuple[int, int]
    opening: float  # the margin that the bookmaker expects
    closing: float

    @property
    def local(self) -> datetime:
        return self.game.start.astimezone(ZoneInfo(CITIES[self.game.venue].zone))


def answer(url: str, now: datetime) -> bytes | None:
    if url.startswith(squiggle.GAMES):
        games = [_squiggle(match, now) for match in season(int(url.removeprefix(squiggle.GAMES)))]
        return json.dumps({"games": games}).encode()
    if url == wagering.TOKEN:
        return b'{"token": "simulated"}'
    if url == wagering.FEED:
        priced = (match for match in season(now.year) if match.game.monday_before <= now < match.game.start)
        books = [_book(match, now) for match in priced]
        return json.dumps({"competition": {"name": "AFL", "books": books}}).encode()
    if url == workbook.URL:
        matches = (match for year in range(FIRST_SEASON, now.year + 1) for match in season(year))
        return _workbook(tuple(match for match in matches if match.game.start + workbook.LAG <= now))
    return None


@cache
def season(year: int) -> list[Match]:
    """Invent a double round-robin from March, which begins with round 0."""
    if year < FIRST_SEASON:
        return []
    lasting, dice, teams = Random("1afl"), Random(f"1afl{year}"), list(GROUNDS)
    strength = {team: lasting.gauss(0, 13) + dice.gauss(0, 7) for team in teams}
    first_thursday = date(year, 3, 8) + timedelta((3 - date(year, 3, 8).weekday()) % 7)
    dice.shuffle(teams)
    matches: list[Match] = []
    for week in range(ROUNDS):
        teams.insert(1, teams.pop())
        strength = {team: points + dice.gauss(0, 1.5) for team, points in strength.items()}
        pairs = [(teams[n], teams[-1 - n])[:: 1 if week % 2 else -1] for n in range(len(SLOTS))]
        for (home, away), (days, clock) in zip(dice.sample(pairs, len(pairs)), SLOTS, strict=True):
            city = CITIES[GROUNDS[home]]
            start = instant_at(first_thursday + timedelta(7 * week + days), clock, ZoneInfo(city.zone))
            expected = strength[home] - strength[away] + 2 + 5 * (city.distance(CITIES[GROUNDS[away]]) / 1000) ** 0.5
            margin, total = dice.gauss(expected, SCATTER.margin), dice.gauss(170, SCATTER.total)
            ours, theirs = (max(12, round((total + side * margin) / 2)) for side in (1, -1))
            believed = expected + dice.gauss(0, 4), expected + dice.gauss(0, 1.5)
            game = Game(home, away, start, GROUNDS[home])
            matches.append(Match(1000 * year + len(matches), week, game, (ours, theirs), *believed))
    return matches


def _prices(margin: float) -> tuple[float, float]:
    """Return the line of the side that is expected to win by this much, and its head-to-head price."""
    line = (abs(margin) // 1 + 0.5) * (-1 if margin > 0 else 1)
    return line, max(1.01, round(NormalDist(0, SCATTER.margin).cdf(-line) ** -0.925, 2))


def _squiggle(match: Match, now: datetime) -> dict[str, object]:
    game, ended = match.game, match.game.start + squiggle.PLAYING_TIME <= now
    melbourne = game.start.astimezone(MELBOURNE)
    return {
        "id": match.id, "year": game.day.year, "round": match.round, "is_final": 0, "venue": game.venue,
        "hteam": game.home, "ateam": game.away, "unixtime": int(game.start.timestamp()),
        "date": f"{melbourne:%F %T}", "tz": melbourne.isoformat()[-6:], "localtime": f"{match.local:%F %T}",
        "complete": 100 * ended, "hscore": match.points[0] * ended, "ascore": match.points[1] * ended,
    }  # fmt: skip


def _book(match: Match, now: datetime) -> dict[str, object]:
    game = match.game
    elapsed = (now - game.monday_before) / (game.start - game.monday_before)
    margin, sides = match.opening + elapsed * (match.closing - match.opening), []
    status = "SUSPENDED" if match.id % 5 == 0 and 0.6 < elapsed < 0.7 else "PRICED"
    for order, (team, (line, price)) in enumerate([(game.home, _prices(margin)), (game.away, _prices(-margin))], 1):
        sides.append(
            {"name": team, "sortOrder": order, "bettingStatus": status, "h2h": price, "handicap": line, "line": 1.9}
        )
    return {"matchId": f"CD_M{match.id}", "closeTime": f"{game.start:%FT%T}.000+0000", "propositions": sides}


@lru_cache(maxsize=1)
def _workbook(played: tuple[Match, ...]) -> bytes:
    import openpyxl  # slow to import

    sides = [(when, side) for when in ("Open", "Close") for side in ("Home", "Away")]
    priced = [f"{side} {what} {when}" for when, side in sides for what in ("Line", "Odds", "Line Odds")]
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Data")
    sheet.append(["Simulated odds"])
    sheet.append(["Date", "Kick Off (local)", "Home Team", "Away Team", "Venue", "Home Score", "Away Score", *priced])
    for match in reversed(played):
        game, margins = match.game, (match.opening, -match.opening, match.closing, -match.closing)
        prices = [cell for margin in margins for cell in (*_prices(margin), 1.9)]
        sheet.append([game.day, match.local.time(), game.home, game.away, game.venue, *match.points, *prices])
    book.save(file)
    return file.getvalue()
