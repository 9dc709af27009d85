"""A strategy maps forecasts, quotes and its own record to tips, alike live and in a backtest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from betting.bets.wagers import Bet, Tip, Wager
from betting.events.events import VALUE_HORIZON
from betting.forecasts.board import BLEND, Board
from betting.preferences import Preferences
from betting.tips.availability import Availability

RECENT = VALUE_HORIZON + timedelta(days=3)  # an older tip is on no event that is still to come


@dataclass(frozen=True, kw_only=True)
class Strategy(ABC):
    name: str
    model: str = BLEND
    default: bool = False  # a new chat follows it

    @property
    def models(self) -> tuple[str, ...]:
        """Return the models whose forecasts the strategy needs."""
        return (self.model,)

    def remembers_from(self, now: datetime) -> datetime:
        """Return the instant from which the strategy needs its own earlier tips."""
        return now - RECENT

    def awaits_forecast(self, board: Board, event: int) -> bool:
        return any(board.awaits(model, event) for model in self.models)

    @abstractmethod
    def tips(self, board: Board, changed: Set[int], record: Sequence[Bet]) -> list[Tip]:
        """Return the new tips to publish.

        `record` is the strategy's own, oldest first, with the outcomes known by now.
        """

    @abstractmethod
    def times(self, board: Board) -> Iterable[datetime]:
        """Return the instants at which the strategy may tip although no price has changed."""

    def regular_times(self, board: Board) -> Iterable[datetime]:
        """Return those of the strategy's `times` at which tips are to be expected."""
        return self.times(board)

    @abstractmethod
    def availability(self, wager: Wager, board: Board, was: Availability) -> Availability:
        """Return where a published wager can be had now."""

    @abstractmethod
    def for_chat(self, offers: Sequence[Wager], preferences: Preferences, board: Callable[[], Board]) -> Wager | None:
        """Return the one of a tip's offers that a chat can play, if any."""


def recent(record: Sequence[Bet], now: datetime) -> Iterable[Bet]:
    return takewhile(lambda bet: now - bet.placed_at <= RECENT, reversed(record))
