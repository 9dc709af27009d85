"""What can be backed in a match. Each market owns its selections, and says how a score settles them."""

from abc import ABC, abstractmethod
from enum import StrEnum
from fractions import Fraction
from typing import ClassVar

from msgspec import Struct

from betting.registry import Registry

Split = tuple[float, float]  # the shares of a stake that win, and that come back
Odds = tuple[float, ...]


class MarketCode(StrEnum):
    """A market's name in the database and in files."""

    RESULT = "1x2"
    WINNER = "winner"
    TOTAL = "total"
    HANDICAP = "handicap"


class Measure(StrEnum):
    """The figure of a score that settles a market. Picks on one measure of a match repeat or oppose each other."""

    MARGIN = "margin"  # home minus away
    TOTAL = "total"

    def of(self, home: int, away: int) -> int:
        return home + away if self is Measure.TOTAL else home - away


class Market(ABC):
    code: ClassVar[MarketCode]
    selections: ClassVar[tuple[str, ...]]  # in the order of a book's odds
    measure: ClassVar[Measure] = Measure.MARGIN
    has_line: ClassVar[bool] = False

    def split(self, selection: str, line: float | None, figure: int) -> Split:
        """How a bet ends when the market's measure comes out at this figure."""
        if selection not in self.selections or self.has_line == (line is None):
            raise ValueError(f"{self.code} has no selection {selection!r} with the line {line}")
        return self._split(selection, self.hurdle(line), figure)

    def hurdle(self, line: float | None) -> float:
        """The figure above which the first selection wins."""
        return 0.0

    def turned(self, line: float | None, odds: Odds) -> tuple[float | None, Odds]:
        """A book's line and odds, with the other team at home."""
        return line and -line, odds[::-1]

    @abstractmethod
    def _split(self, selection: str, hurdle: float, figure: int) -> Split: ...


class Result(Market):
    code = MarketCode.RESULT
    selections = "home", "draw", "away"

    def _split(self, selection: str, hurdle: float, figure: int) -> Split:
        result = "home" if figure > 0 else "away" if figure < 0 else "draw"
        return float(selection == result), 0.0


class Winner(Market):
    code = MarketCode.WINNER
    selections = "home", "away"

    def _split(self, selection: str, hurdle: float, figure: int) -> Split:
        if figure == 0:
            return 0.5, 0.0  # a dead heat: half the stake wins, and half is lost
        return float((figure > 0) == (selection == "home")), 0.0


class LineMarket(Market):
    has_line = True

    def _split(self, selection: str, hurdle: float, figure: int) -> Split:
        lead = figure - hurdle if selection == self.selections[0] else hurdle - figure
        quarter = abs(lead) % 0.5  # a quarter line is two half stakes, on the lines beside it
        worse, better = lead - quarter, lead + quarter
        return ((worse > 0) + (better > 0)) / 2, ((worse == 0) + (better == 0)) / 2


class Total(LineMarket):
    code = MarketCode.TOTAL
    selections = "over", "under"
    measure = Measure.TOTAL

    def hurdle(self, line: float | None) -> float:
        return line or 0.0

    def turned(self, line: float | None, odds: Odds) -> tuple[float | None, Odds]:
        return line, odds


class Handicap(LineMarket):
    """Its line is added to the home side's score."""

    code = MarketCode.HANDICAP
    selections = "home", "away"

    def hurdle(self, line: float | None) -> float:
        return -(line or 0.0)


MARKETS: Registry[Market] = Registry()
for _market in (Result(), Winner(), Total(), Handicap()):
    MARKETS.add(_market.code, _market)


def market_of(code: str) -> Market:
    if code not in MARKETS:
        raise ValueError(f"there is no market {code!r}")
    return MARKETS[code]


class Pick(Struct, frozen=True, array_like=True, gc=False):
    """A selection in a market. A handicap's line is the home side's."""

    market: str
    selection: str
    line: float | None = None

    @property
    def measure(self) -> Measure:
        return market_of(self.market).measure

    @property
    def place(self) -> int:
        """Among a book's odds."""
        return market_of(self.market).selections.index(self.selection)

    def split(self, figure: int) -> Split:
        return market_of(self.market).split(self.selection, self.line, figure)

    def returns(self, odds: Fraction, home: int, away: int) -> Fraction:
        """What a stake of 1 pays at this score."""
        won, pushed = self.split(self.measure.of(home, away))
        return odds * Fraction(won) + Fraction(pushed)
