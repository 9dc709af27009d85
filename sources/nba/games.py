"""What all the NBA's sources share: when things became known, and what a believable line or score is."""

import re
from datetime import date, datetime, time

from betting.competitions.competition import COMPETITIONS
from betting.competitions.nba import NBA
from betting.competitions.rules import BASKETBALL, EASTERN, instant_at
from betting.events.facts import Schedule, Score
from betting.prices.odds import is_price
from sources.formats import plausible
from sources.formats.spreadsheets import count, number

USUAL_START = time(19)  # the files give no time
BUBBLE = date(2020, 7, 30), date(2020, 10, 11)  # all games were in Orlando, which only one archive tells
WIDEST_SPREAD = 30
TOTALS = 140, 300
POINTS = 40, 200
FIRST_GAME = date(1946, 11, 1)


def announced(day: date) -> datetime:
    """Return when a game's schedule counts as known.

    It is one instant for a whole season, so that a game's new time is a change to its old one.
    """
    return instant_at(date(BASKETBALL.season_of(day), 9, 1), time(), EASTERN)


def untimed(day: date, stage: str = "", neutral: bool = False) -> tuple[Schedule, datetime]:
    """Return a schedule with a guessed start, and when it was known. ESPN's has a higher rank, and so replaces it."""
    neutral = neutral or BUBBLE[0] <= day <= BUBBLE[1]
    return Schedule(day, instant_at(day, USUAL_START, EASTERN), stage=stage, neutral=neutral), announced(day)


morning_after = COMPETITIONS[NBA].morning_after


def final(home: str, away: str) -> Score | None:
    """Return the final score, or None unless a game can end like that."""
    points = [figure for cell in (home, away) if (figure := count(cell)) and POINTS[0] <= figure <= POINTS[1]]
    return Score(points[0], points[1]) if len(set(points)) == 2 else None


def ungrouped(whole: str) -> str:
    """Return a whole number such as -1,400 without its thousands separator."""
    return re.sub(r"(?<=\d)[,.\s](?=\d{3}$)", "", whole)


def decimal(american: str) -> float | None:
    figure = 100.0 if american.strip().lower() in ("even", "ev") else number(ungrouped(american))
    if figure is None or abs(figure) < 100:
        return None
    odds = round(1 + (figure / 100 if figure > 0 else -100 / figure), 4)
    return odds if is_price(odds) else None


def spread(cell: str) -> float | None:
    figure = 0.0 if cell.strip().lower() in ("pk", "p", "pick", "even") else number(cell)
    return plausible.line(figure, -WIDEST_SPREAD, WIDEST_SPREAD)


def total(cell: str) -> float | None:
    return plausible.line(number(cell), *TOTALS)
