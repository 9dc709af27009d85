"""When a match day's picks are chosen. They are chosen together, so that no league gains by being priced first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from betting.competitions.competition import competition_of
from betting.competitions.rules import instant_at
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

    def match_days(self, board: Board) -> list[MatchDay]:
        """Return the days of the competitions that have picks, which are those with models."""
        return board.of_all.once(self, lambda: list(self._match_days(board)))

    def _match_days(self, board: Board) -> Iterator[MatchDay]:
        """Yield each match day with the time of its picks.

        While any feed's prices keep coming, that is the usual time, or sooner before an early start. Otherwise it is as
        soon as the whole day can be tipped.
        """
        picked = [event for event in board.events.values() if competition_of(event.competition).has_models]
        days: dict[date, list[Event]] = defaultdict(list)
        for event in picked:
            days[event.day].append(event)
        waits = self.always or any(quotes.feed.is_live for event in picked for quotes in event.feeds)
        for day, events in days.items():
            starts, usual = [event.start for event in events], instant_at(day, self.clock, self.zone)
            yield MatchDay(day, events, min(usual, min(starts) - NOTICE) if waits else max(starts) - TIP_HORIZON)
