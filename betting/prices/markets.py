"""What can be backed in a match. Each market owns its selections, and says how a score settles them."""

from abc import ABC, abstractmethod
from enum import StrEnum
from fractions import Fraction
from typing import ClassVar

from msgspec import Struct

from betting.registry import Registry

Split = tuple[float, float]  # the shares of a stake that win, and that come back
Odds = tuple[float, ...]

MOST_GOALS = 15  # by one side in a football match


class MarketCode(StrEnum):
    """A market's name in the database and in files."""

    RESULT = "1x2"
    WINNER = "winner"
    TOTAL = "total"
    HANDICAP = "handicap"


class OwnMarketCode(StrEnum):
    """The name of a market that no feed is read for, so that only a subscriber's own bets are in it."""

    DOUBLE_CHANCE = "double-chance"
    BOTH_SCORE = "btts"
    CORRECT_SCORE = "score"
    FREE_TEXT = "other"  # its selection is any words, and no score settles it


class Measure(StrEnum):
    """The figure of a score that settles a market. Picks on one measure of a match repeat or oppose each other."""

    MARGIN = "margin"  # home minus away
    TOTAL = "total"
    FEWEST = "fewest"  # the goals of the side that has fewer
    SCORE = "score"  # both sides' goals as one figure: 2-1 is 201

    def of(self, home: int, away: int) -> int:
        match self:
            case Measure.MARGIN:
                return home - away
            case Measure.TOTAL:
                return home + away
            case Measure.FEWEST:
                return min(home, away)
            case Measure.SCORE:
                return 100 * home + away


class Market(ABC):
    code: ClassVar[str]
    selections: ClassVar[tuple[str, ...]]  # in the order of a book's odds
    measure: ClassVar[Measure] = Measure.MARGIN
    has_line: ClassVar[bool] = False

    def split(self, selection: str, line: float | None, figure: int) -> Split:
        """Return the shares of a stake that win and that come back when the market's measure has this figure."""
        if selection not in self.selections or self.has_line == (line is None):
            raise ValueError(f"{self.code} has no selection {selection!r} with the line {line}")
        return self._split(selection, self.hurdle(line), figure)

    def hurdle(self, line: float | None) -> float:
        """Return the figure above which the first selection wins."""
        return 0.0

    def turned(self, line: float | None, odds: Odds) -> tuple[float | None, Odds]:
        """Return a book's line and odds, with the other team at home."""
        return line and -line, odds[::-1]

    @abstractmethod
    def _split(self, selection: str, hurdle: float, figure: int) -> Split: ...


class Result(Market):
    code: ClassVar[str] = MarketCode.RESULT
    selections = "home", "draw", "away"

    def _split(self, selection: str, hurdle: float, figure: int) -> Split:
        result = "home" if figure > 0 else "away" if figure < 0 else "draw"
        return float(result in selection.split("-")), 0.0


class DoubleChance(Result):
    code = OwnMarketCode.DOUBLE_CHANCE
    selections = "home-draw", "home-away", "draw-away"


class BothScore(Market):
    code = OwnMarketCode.BOTH_SCORE
    selections = "yes", "no"
    measure = Measure.FEWEST

    def _split(self, selection: str, hurdle: float, figure: int) -> Split:
        return float((figure > 0) == (selection == "yes")), 0.0


class CorrectScore(Market):
    code = OwnMarketCode.CORRECT_SCORE
    selections = tuple(f"{home}-{away}" for home in range(MOST_GOALS + 1) for away in range(MOST_GOALS + 1))
    measure = Measure.SCORE

    def _split(self, selection: str, hurdle: float, figure: int) -> Split:
        return float(figure == self.measure.of(*map(int, selection.split("-")))), 0.0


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
    """The market on the margin after a line has been added to the home side's score."""

    code = MarketCode.HANDICAP
    selections = "home", "away"

    def hurdle(self, line: float | None) -> float:
        return -(line or 0.0)


MARKETS: Registry[Market] = Registry()
for _market in (Result(), Winner(), Total(), Handicap(), DoubleChance(), BothScore(), CorrectScore()):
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
        """Return the index of the pick's selection among a book's odds."""
        return market_of(self.market).selections.index(self.selection)

    @property
    def parts(self) -> list["Pick"]:
        """Return the quoted picks whose chances add up to this one's, which are two for a double chance."""
        if self.market == OwnMarketCode.DOUBLE_CHANCE:
            return [Pick(MarketCode.RESULT, result) for result in self.selection.split("-")]
        return [self]

    def turned(self) -> "Pick":
        """Return the same pick with the other team at home."""
        other = {"home": "away", "away": "home"}
        selection = "-".join(other.get(part, part) for part in reversed(self.selection.split("-")))
        return Pick(self.market, selection, market_of(self.market).turned(self.line, ())[0])

    def split(self, figure: int) -> Split:
        return market_of(self.market).split(self.selection, self.line, figure)

    def returns(self, odds: Fraction, home: int, away: int) -> Fraction:
        """Return what a stake of 1 pays at this score."""
        won, pushed = self.split(self.measure.of(home, away))
        return odds * Fraction(won) + Fraction(pushed)
