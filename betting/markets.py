"""What can be backed in a match, and how a score settles it."""

from enum import StrEnum
from fractions import Fraction

from msgspec import Struct


class Market(StrEnum):
    RESULT = "1x2"
    WINNER = "winner"
    TOTAL = "total"
    HANDICAP = "handicap"


SELECTIONS: dict[str, tuple[str, ...]] = {
    Market.RESULT: ("home", "draw", "away"),
    Market.WINNER: ("home", "away"),
    Market.TOTAL: ("over", "under"),
    Market.HANDICAP: ("home", "away"),
}


class Pick(Struct, frozen=True, array_like=True, gc=False):
    """A selection in a market. A handicap's line is the home side's.

    In a pool system the market is the game, the line is the leg's number, and the selection lists start numbers.
    """

    market: str
    selection: str
    line: float | None = None

    @property
    def question(self) -> str:
        """Picks on one question repeat or oppose each other: home, the draw and away +0.5 all ask who wins."""
        return "total" if self.market == Market.TOTAL else "margin"


def split(pick: Pick, figure: int) -> tuple[float, float]:
    """The shares of the stake that win and that come back, given the total (for totals) or the home side's margin."""
    if pick.market == Market.RESULT:
        return float(pick.selection == ("home" if figure > 0 else "away" if figure < 0 else "draw")), 0.0
    line = pick.line or 0.0
    lead = figure - line if pick.market == Market.TOTAL else figure + line
    if pick.selection in ("away", "under"):
        lead = -lead
    if pick.market == Market.WINNER and lead == 0:
        return 0.5, 0.0  # a dead heat: half the stake wins, and half is lost
    quarter = abs(lead) % 0.5  # a quarter line is two half stakes, on the lines beside it
    worse, better = lead - quarter, lead + quarter
    return ((worse > 0) + (better > 0)) / 2, ((worse == 0) + (better == 0)) / 2


def returns(pick: Pick, odds: Fraction, home: int, away: int) -> Fraction:
    """What a stake of 1 pays at this score."""
    won, pushed = split(pick, home + away if pick.market == Market.TOTAL else home - away)
    return odds * Fraction(won) + Fraction(pushed)
