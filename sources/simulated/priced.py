"""An invented match as the sites that quote several sports see it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from betting.prices.markets import MarketCode

Lines = Mapping[MarketCode, float | None]  # the main market first; a handicap's line is the home side's


@dataclass(frozen=True)
class PricedMatch(ABC):
    id: int
    start: datetime
    end: datetime
    teams: tuple[str, str]  # home first, as in all the pairs here
    score: tuple[int, int]

    @abstractmethod
    def lines(self, now: datetime) -> Lines: ...

    @abstractmethod
    def chances(self, market: MarketCode, line: float | None, now: datetime) -> dict[str, float]:
        """Return what the sharp market believes of each selection. A bookmaker that lags asks about a while ago."""
