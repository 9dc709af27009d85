"""The publisher's two kinds of league, and its calendar."""

from datetime import date, datetime, time, timedelta
from functools import lru_cache

from betting.competitions.competition import COMPETITIONS
from betting.competitions.rules import LONDON, instant_at

NAME = "football-data"
MAIN, EXTRA = "main", "extra"  # its ids for a league; an extra one's files name the country, and have no code
morning_after = COMPETITIONS["E0"].morning_after  # it dates every league's matches in London


def codes_of(*kinds: str) -> list[str]:
    """Return the codes of the leagues of these kinds."""
    return [code for code, each in COMPETITIONS.items() if each.ids.get(NAME) in kinds]


@lru_cache(maxsize=2**10)
def edition(day: date) -> datetime:
    """Return when a day's fixtures and prices appear: on Tuesday for midweek, and on Friday for Friday to Monday."""
    midweek = 1 <= day.weekday() <= 3
    weekday, clock = (1, time(13)) if midweek else (4, time(17))
    return instant_at(day - timedelta((day.weekday() - weekday) % 7), clock, LONDON)
