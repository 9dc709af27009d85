"""Whether a football score is that of 90 minutes. The service's answer does not say.

Its `last_update` is no help, as it goes on changing long after the end. Nor is a listing in football-data's fixtures,
which have held play-offs.
"""

from datetime import datetime, timedelta

from betting.competitions.competition import competition_of

EARLIEST_END = timedelta(minutes=135)  # with extra time: 120 of play and half time, before any stoppage or other break
READINGS = timedelta(minutes=123), timedelta(minutes=132)  # after the start, while a doubtful score can still be used


def is_possible(league: str, start: datetime) -> bool:
    competition = competition_of(league)
    return competition.rules.extra_time and start.month in competition.play_off_months


def is_ruled_out(league: str, start: datetime, goals: int, seen_completed: datetime) -> bool:
    """With no goals at all, extra time makes no difference."""
    return not is_possible(league, start) or seen_completed < start + EARLIEST_END or goals == 0
