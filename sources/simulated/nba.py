"""An invented basketball league, and what the market expects of its games."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cache
from random import Random

from betting.competitions.nba import SCATTER, Box
from betting.competitions.rules import EASTERN, instant_at
from sources.simulated.priced import Line, LinedGame

TEAMS = "ALD", "BRV", "CPR", "DUN", "ELM", "FOX", "GRN", "HAV"
# The other teams go by their codes, as a name is learnt only from a fixture whose other side is known.
NICKNAMES = {"ALD": "Alders", "CPR": "Coppers", "FOX": "Foxes"}
NIGHTS = 2, 4, 5  # Wednesday, Friday and Saturday
TIP_OFFS = time(19), time(19, 30), time(21)
LENGTH = timedelta(hours=2, minutes=30)
FIRST_ID = 400_000_000


@dataclass(frozen=True)
class Game(LinedGame):
    boxes: tuple[Box, Box]


@cache
def season(year: int) -> list[Game]:
    """Invent three games a night and three nights a week, from late October to May."""
    lasting, dice = Random("1nba"), Random(f"1nba{year}")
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
            number, start = FIRST_ID + 1000 * year + len(games), instant_at(day, tip_off, EASTERN)
            boxes = _play(dice, ours, theirs)
            score = boxes[0].points, boxes[1].points
            games.append(Game(number, start, start + LENGTH, (home, away), score, SCATTER, early, closing, boxes))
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
