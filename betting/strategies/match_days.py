"""When a match day's picks are chosen. They are chosen together, so that no league gains by being priced first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from betting.events import TIP_HORIZON, Event

NOTICE = timedelta(hours=2)  # before a day's first start, if the usual time is later than that


@dataclass(frozen=True, slots=True)
class PickTime:
    clock: time = time(9)
    zone: tzinfo = UTC  # that of the events' days
    always: bool = False  # value tips wait for it too, and so do prices that come in an edition

    def of(self, day: Sequence[Event]) -> datetime:
        """Where prices keep coming, one time of day. An edition is used as soon as all of the day can be tipped."""
        starts = [event.start for event in day]
        if self.always or any(quotes.feed.polled for event in day for quotes in event.feeds):
            return min(datetime.combine(day[0].day, self.clock, self.zone).astimezone(UTC), min(starts) - NOTICE)
        return max(starts) - TIP_HORIZON


def by_day(events: Iterable[Event]) -> dict[date, list[Event]]:
    days: dict[date, list[Event]] = defaultdict(list)
    for event in events:
        days[event.day].append(event)
    return days
