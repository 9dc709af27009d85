"""When a match day's picks are chosen. They are chosen together, so that no league gains by being priced first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from betting.events.events import TIP_HORIZON, Event
from betting.forecasts.board import Board

NOTICE = timedelta(hours=2)  # before a day's first start, if the usual time is later than that


@dataclass(frozen=True, slots=True)
class MatchDay:
    day: date
    events: list[Event]
    picked_at: datetime


@dataclass(frozen=True, slots=True)
class PickTime:
    clock: time = time(9)
    zone: tzinfo = UTC  # that of the events' days
    always: bool = False  # value tips wait for it too, and so do prices that come in an edition

    def match_days(self, board: Board) -> Iterator[MatchDay]:
        """While any feed's prices keep coming, each day has one time. Else it is as soon as all of it can be tipped."""
        days: dict[date, list[Event]] = defaultdict(list)
        for event in board.events.values():
            days[event.day].append(event)
        waits = self.always or any(quotes.feed.polled for event in board.events.values() for quotes in event.feeds)
        for day, events in days.items():
            starts, usual = [event.start for event in events], datetime.combine(day, self.clock, self.zone)
            picked_at = min(usual.astimezone(UTC), min(starts) - NOTICE) if waits else max(starts) - TIP_HORIZON
            yield MatchDay(day, events, picked_at)
