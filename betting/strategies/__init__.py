"""A strategy maps forecasts, prices and its own earlier tips to new tips, alike live and in a backtest."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from betting.events import TIP_HORIZON, Event
from betting.forecasts import Forecast
from betting.preferences import Preferences
from betting.wagers import Bet, Tip, Wager

BLEND = "blend"


@dataclass(frozen=True, slots=True)
class Board:
    """One sport's open events at one instant, with the models' forecasts of them."""

    now: datetime
    events: Mapping[int, Event]
    forecasts: Mapping[str, Mapping[int, Forecast]]  # by model, then by event


@dataclass(frozen=True, kw_only=True)
class Strategy(ABC):
    name: str
    summary: str  # one line, for /follow
    model: str = BLEND
    default: bool = False  # a new chat follows it
    lead: timedelta | None = None  # it waits until this long before the start, whether or not a price arrives then

    @property
    def models(self) -> tuple[str, ...]:
        """The models whose forecasts it needs."""
        return (self.model,)

    @abstractmethod
    def tips(self, board: Board, earlier: Sequence[Bet]) -> list[Tip]:
        """New tips. `earlier` is the strategy's own record, oldest first, with the outcomes known by now."""

    @abstractmethod
    def tailor(self, wager: Wager, board: Board, preferences: Preferences) -> Wager | None:
        """A published wager as one chat can play it, or None if it is nothing for that chat."""


def recent_wagers(earlier: Sequence[Bet], now: datetime) -> list[Wager]:
    """The earlier tips that can concern today or a day to come."""
    recent = takewhile(lambda bet: now - bet.placed_at <= TIP_HORIZON + timedelta(days=3), reversed(earlier))
    return [bet.wager for bet in recent if not (bet.outcome and bet.outcome.void)]
