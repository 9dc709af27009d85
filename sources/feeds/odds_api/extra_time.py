"""Whether a football score is that of 90 minutes. The service's answer does not say.

Its `last_update` is no help, as it goes on changing long after the end. Nor is a listing in football-data's fixtures,
which have held play-offs.
"""

from datetime import datetime, timedelta

EARLIEST_END = timedelta(minutes=135)  # with extra time: 120 of play and half time, before any stoppage or other break
READINGS = timedelta(minutes=123), timedelta(minutes=132)  # after the start, while a doubtful score can still be used

SPRING, AUTUMN, ALL_YEAR = (5, 6, 7), (10, 11, 12), range(1, 13)
# The months in which a league can have play-offs or deciders. One that is not named can have them at any time.
PLAY_OFF_MONTHS = {
    **dict.fromkeys(("E0", "SP1"), ()),
    **dict.fromkeys(("E1", "E2", "E3", "SC0", "D1", "D2", "I1", "I2", "SP2", "F1", "F2", "N1", "P1", "T1"), SPRING),
    **dict.fromkeys(("G1", "AUT", "DNK", "POL", "RUS", "SWZ"), SPRING),
    "B1": (4, *SPRING),
    **dict.fromkeys(("BRA", "CHN", "FIN", "IRL", "NOR", "SWE", "USA"), AUTUMN),
}


def is_possible(league: str, start: datetime) -> bool:
    return start.month in PLAY_OFF_MONTHS.get(league, ALL_YEAR)


def is_ruled_out(league: str, start: datetime, goals: int, seen_completed: datetime) -> bool:
    """With no goals at all, extra time makes no difference."""
    return not is_possible(league, start) or seen_completed < start + EARLIEST_END or goals == 0
