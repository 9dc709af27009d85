"""When a day's scoreboard is worth reading again."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from betting.events.events import VALUE_HORIZON, Event
from betting.sources import Again
from sources.feeds.espn.soccer.leagues import end_of
from sources.feeds.espn.soccer.reports import EXPECTED_END, is_priced


class Pace(NamedTuple):
    within: timedelta  # of the start
    usual: timedelta
    after_a_move: timedelta  # of the sharp price


SLOWEST = timedelta(hours=6)
PACES = (
    Pace(timedelta(hours=3), timedelta(minutes=15), timedelta(minutes=5)),
    Pace(timedelta(days=1), timedelta(hours=2), timedelta(minutes=5)),
    Pace(VALUE_HORIZON, SLOWEST, timedelta(hours=1)),
)
FOR_A_RESULT = timedelta(minutes=2)
OVERDUE = timedelta(hours=1)  # after the expected end, which leaves room for extra time and penalties
GIVE_UP = timedelta(days=3)  # football-data has the result by then, if there is one


def awaits_result(event: Event, staked: Collection[int], now: datetime) -> bool:
    return event.id in staked and not (event.ended or event.called_off) and now < event.start + GIVE_UP


def next_look(day: date, events: Sequence[Event], staked: Collection[int]) -> Again:
    """From the day's own events. Any day is read a few times a day, and once more when it is over."""

    def wanted(read_at: datetime) -> Iterator[datetime]:
        if read_at < end_of(day):
            yield read_at + SLOWEST
        for event in events:
            if read_at < event.start and (event.id in staked or is_priced(event)):
                yield from (at for at in _for_prices(event, read_at) if at < event.start)
            if awaits_result(event, staked, read_at):
                yield _for_result(event, read_at)

    return lambda read_at: min(wanted(read_at), default=None)


def _for_prices(event: Event, read_at: datetime) -> Iterator[datetime]:
    moved_at = event.sharp_moved_at
    moved = moved_at is not None and moved_at > read_at and is_priced(event)
    for pace in PACES:
        yield max(event.start - pace.within, read_at + (pace.after_a_move if moved else pace.usual))


def _for_result(event: Event, read_at: datetime) -> datetime:
    """The longer that a match is overdue, the longer the wait."""
    end = event.start + EXPECTED_END
    late = read_at - end
    return max(end, read_at + (FOR_A_RESULT if late < OVERDUE else min(late / 2, SLOWEST)))
