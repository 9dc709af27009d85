"""The publisher's leagues and its calendar."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

LONDON = ZoneInfo("Europe/London")  # of every kick-off time, abroad too
RESULTS_KNOWN = time(6)  # the next morning

MAIN = {
    "E0": "Premier League", "E1": "Championship", "E2": "League One", "E3": "League Two", "EC": "National League",
    "SC0": "Scottish Premiership", "SC1": "Scottish Championship", "SC2": "Scottish League One",
    "SC3": "Scottish League Two", "D1": "Bundesliga", "D2": "2. Bundesliga", "I1": "Serie A", "I2": "Serie B",
    "SP1": "La Liga", "SP2": "Segunda División", "F1": "Ligue 1", "F2": "Ligue 2", "N1": "Eredivisie",
    "B1": "Belgian Pro League", "P1": "Primeira Liga", "T1": "Süper Lig", "G1": "Greek Super League",
}  # fmt: skip
EXTRA = {  # their files name the country, and have no code
    "ARG": "Argentina", "AUT": "Austria", "BRA": "Brazil", "CHN": "China", "DNK": "Denmark", "FIN": "Finland",
    "IRL": "Ireland", "JPN": "Japan", "MEX": "Mexico", "NOR": "Norway", "POL": "Poland", "ROU": "Romania",
    "RUS": "Russia", "SWE": "Sweden", "SWZ": "Switzerland", "USA": "USA",
}  # fmt: skip


def season_of(day: date) -> int:
    """The year in which the season began."""
    return day.year - (day.month < 7)


def season_name(year: int) -> str:
    return f"{year}/{(year + 1) % 100:02}"


def morning_after(day: date) -> datetime:
    """When a match's result, and its xG, are taken to be known."""
    return in_london(day + timedelta(1), RESULTS_KNOWN)


@lru_cache(maxsize=2**10)
def edition(day: date) -> datetime:
    """When a day's fixtures and prices appear: on Tuesday for midweek, and on Friday for Friday to Monday."""
    midweek = 1 <= day.weekday() <= 3
    weekday, clock = (1, time(13)) if midweek else (4, time(17))
    return in_london(day - timedelta((day.weekday() - weekday) % 7), clock)


@lru_cache(maxsize=2**10)
def in_london(day: date, clock: time) -> datetime:
    return datetime.combine(day, clock, LONDON).astimezone(UTC)
