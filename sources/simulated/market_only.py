"""An invented league for each sport that has no model. It follows from the sport's rules, and plays all year."""

from datetime import date, time, timedelta
from functools import lru_cache
from random import Random
from zlib import crc32

from betting.competitions.competition import COMPETITIONS, Competition
from betting.competitions.rules import instant_at
from sources.simulated.priced import Line, LinedGame

TOWNS = "Amber Falls", "Birch Lake", "Cedar Point", "Driftwood", "Elk Ridge", "Fort Flint"
ANIMALS = (
    "Otters", "Herons", "Bison", "Lynxes", "Moose", "Condors", "Marmots", "Pikes", "Wolverines", "Ospreys", "Stags",
    "Vipers", "Badgers", "Cranes", "Martens", "Rattlers", "Walruses",
)  # fmt: skip
DAYS = 1, 3, 5, 6  # Tuesday, Thursday and the weekend
STARTS = time(13), time(19)
DOUBLEHEADERS_ON = 5
NEWS = 0.15  # moves the lines by about this much of a score's scatter


def has(competition: Competition) -> bool:
    return bool(competition.rules.scatter) and not competition.has_models


def teams(code: str) -> list[str]:
    """Return the names of a league's teams. The leagues share their towns, but no team."""
    first = list(COMPETITIONS).index(code)
    return [f"{town} {ANIMALS[(first + 4 * place) % len(ANIMALS)]}" for place, town in enumerate(TOWNS)]


@lru_cache(maxsize=256)
def games_on(code: str, day: date) -> list[LinedGame]:
    competition, dice = COMPETITIONS[code], Random(f"{code}{day}")
    rules, playing, games = competition.rules, dice.sample(teams(code), 2 * len(STARTS)), list[LinedGame]()
    scatter = rules.scatter
    assert scatter
    for place, clock in enumerate(STARTS if day.weekday() in DAYS else ()):
        first = 0 if rules.doubleheaders and day.weekday() == DOUBLEHEADERS_ON else 2 * place
        early = Line(dice.gauss(0.15, 0.3) * scatter.margin, dice.gauss(2.8, 0.2) * scatter.total)
        closing = Line(dice.gauss(early.margin, NEWS * scatter.margin), dice.gauss(early.total, NEWS * scatter.total))
        margin, total = dice.gauss(closing.margin, scatter.margin), dice.gauss(closing.total, scatter.total)
        home, away = (max(1, round((total + lead) / 2)) for lead in (margin, -margin))
        if home == away and not rules.tie_refunds:
            home, away = (home + 1, away) if margin > 0 else (home, away + 1)
        number = (crc32(code.encode()) % 1000 * 10**6 + day.toordinal()) * 10 + place
        start, pair = instant_at(day, clock, competition.zone), (playing[first], playing[first + 1])
        games.append(LinedGame(number, start, start + rules.lasts, pair, (home, away), scatter, early, closing))
    return games


def between(code: str, first: date, last: date) -> list[LinedGame]:
    """Return the games of these days, and of the day before."""
    return [game for days in range(-1, (last - first).days + 1) for game in games_on(code, first + timedelta(days))]
