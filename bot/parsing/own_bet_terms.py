"""A single's terms, short enough for a button."""

from dataclasses import dataclass

from betting.prices.markets import MARKETS, Pick
from betting.prices.odds import is_price

LONGEST = 46  # bytes, which leaves room for a button's name and a stake
LONGEST_LINE = 500


@dataclass(frozen=True, slots=True)
class Terms:
    event: int
    pick: Pick
    odds: float
    bookmaker: str

    def packed(self) -> str:
        """The bookmaker comes last, as a long name is cut short."""
        line = "" if self.pick.line is None else f"{self.pick.line:g}"
        text = f"{self.event}:{self.pick.market[:2]}{self.pick.place}:{line}:{self.odds:g}:{self.bookmaker}"
        return text.encode()[:LONGEST].decode(errors="ignore")

    @classmethod
    def unpacked(cls, text: str) -> "Terms | None":
        """None for what no button of ours holds."""
        try:
            event, selected, line, odds, bookmaker = text.split(":", 4)
            (market,) = (market for code, market in MARKETS.items() if code[:2] == selected[:2])
            pick = Pick(market.code, market.selections[int(selected[2:])], float(line) if line else None)
            terms = cls(int(event[:12]), pick, float(odds), bookmaker)
        except (ValueError, IndexError):
            return None
        fits = is_line(pick.line) if market.has_line else pick.line is None
        return terms if fits and is_price(terms.odds) else None


def is_line(line: float | None) -> bool:
    return line is not None and abs(line) <= LONGEST_LINE and line % 0.25 == 0
