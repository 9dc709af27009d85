"""The edge is learnt separately for each group of competitions and each kind of sharp source."""

from collections.abc import Collection
from enum import StrEnum
from functools import cache

from msgspec import Struct

from betting.competitions.competition import competition_of
from betting.prices.bookmakers import POLYMARKET, bookmaker


class SharpSource(StrEnum):
    BOOKMAKER = "bookmaker"  # such as Pinnacle, alone or with others
    EXCHANGE = "exchange"
    POLYMARKET = "polymarket"  # alone

    @classmethod
    def of(cls, firms: Collection[str]) -> "SharpSource":
        if not all(bookmaker(firm).is_exchange for firm in firms):
            return cls.BOOKMAKER
        return cls.POLYMARKET if set(firms) == {POLYMARKET} else cls.EXCHANGE


class Segment(Struct, frozen=True, order=True, gc=False):
    """The offers that share one set of coefficients."""

    sport: str
    group: str
    source: SharpSource
    lines: bool = False  # handicaps and totals, and not who wins


@cache
def segment_of(competition: str, firms: tuple[str, ...], has_line: bool) -> Segment:
    """Return the segment of an offer in this competition, against the sharp price of these firms."""
    row = competition_of(competition)
    return Segment(row.sport, row.group or row.code, SharpSource.of(firms), has_line)
