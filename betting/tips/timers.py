"""When time alone can change what is decided of an event, although no price has moved."""

from collections.abc import Iterable, Set
from datetime import datetime

from betting.events.events import END_OF_TIME, VALUE_HORIZON
from betting.forecasts.board import Board
from betting.tips.strategies import Strategy


class Timers:
    """The timers for deciding again: one for each event, and one for all events when a day's picks are due."""

    def __init__(self) -> None:
        self._of_event: dict[int, datetime] = {}
        self._of_all = END_OF_TIME

    @property
    def next_at(self) -> datetime:
        return min(self._of_all, min(self._of_event.values(), default=END_OF_TIME))

    def due(self, board: Board) -> set[int]:
        """Return the events whose time has come. One that is new to the board is due at once."""
        now, timers = board.now, self._of_event
        return {number for number in board.events if self._of_all <= now or timers.get(number, now) <= now}

    def restart(self, board: Board, decided: Set[int], strategies: Iterable[Strategy]) -> None:
        """Set the timers of the events that have been decided: for a quote's expiry, or for coming within reach."""
        self._of_event = {number: at for number, at in self._of_event.items() if number in board.events}
        if not decided and self._of_all > board.now:
            return
        for number in decided & board.events.keys():
            event = board.events[number]
            times = event.start - VALUE_HORIZON, *(quotes.expires_at for quotes in event.feeds)
            self._of_event[number] = min(
                [at for at in times if at and board.now < at < event.start], default=END_OF_TIME
            )
        shown = board.starting_after(board.now)
        self._of_all = min(
            (at for each in strategies for at in each.times(shown) if at > board.now), default=END_OF_TIME
        )

    def bring_forward(self, events: Iterable[int], at: datetime) -> None:
        for number in events:
            self._of_event[number] = min(self._of_event[number], at)
