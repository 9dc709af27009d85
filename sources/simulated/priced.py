"""An invented match as the sites that quote several sports see it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from betting.prices.lines import NORMAL, Scatter
from betting.prices.markets import MarketCode, market_of

TEAM_NEWS = timedelta(hours=4)  # before a game, when its lines move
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


@dataclass(frozen=True, slots=True)
class Line:
    margin: float
    total: float


@dataclass(frozen=True)
class LinedGame(PricedMatch):
    """A game with no draw, whose prices follow from the expected margin and total."""

    scatter: Scatter
    early: Line
    closing: Line

    def believed(self, now: datetime) -> Line:
        return self.closing if now >= self.start - TEAM_NEWS else self.early

    def lines(self, now: datetime) -> Lines:
        """Return the nearest lines that rule out a push."""
        margin, total = (figure // 1 + 0.5 for figure in (self.believed(now).margin, self.believed(now).total))
        margin *= 3 if abs(margin) < 1 else 1  # half a point would be the bet on the winner again
        return {MarketCode.WINNER: None, MarketCode.HANDICAP: -margin, MarketCode.TOTAL: total}

    def chances(self, market: MarketCode, line: float | None, now: datetime) -> dict[str, float]:
        expected = self.believed(now).total if market is MarketCode.TOTAL else self.believed(now).margin
        above = NORMAL.cdf((expected - market_of(market).hurdle(line)) / self.scatter.of(market))
        return dict(zip(market_of(market).selections, (above, 1 - above), strict=True))
