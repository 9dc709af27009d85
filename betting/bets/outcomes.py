"""How a wager ended, in codes and figures."""

from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from betting.bets.money import Money

_fraction = lru_cache(maxsize=2**12)(Fraction)  # making one is slow, and a book has few distinct ones


class Void(StrEnum):
    """The reason why a stake comes back."""

    MOVED = "moved"
    STARTED = "started"  # before the bet was made, as it turned out
    AWARDED = "awarded"
    ABANDONED = "abandoned"
    WITHDRAWN = "withdrawn"  # the result, by its source
    NOT_PLAYED = "not-played"
    NO_RESULT = "no-result"  # its source has never given one that a bet can be settled on
    CANCELLED = "cancelled"
    UNDELIVERED = "undelivered"  # the chat was not told of it while it could be had


class LegOutcome(Struct, frozen=True, omit_defaults=True, gc=False):
    returns: float  # on a stake of 1; in a pool, 1 for a leg that was right and 0 for one that was not
    score: tuple[int, int] | None = None
    winners: tuple[int, ...] = ()  # of a race; none if it was cancelled
    void: Void | None = None


UNDECIDED = LegOutcome(1)  # a leg with no result, in a multiple that another leg has lost or in a bet settled by hand


class Ending(StrEnum):
    """The way in which an own bet ended, according to its holder."""

    WON = "won"
    LOST = "lost"
    VOID = "void"
    CASHED_OUT = "cashout"
    PAID = "paid"  # as a file of past bets has it


class Dividend(Struct, frozen=True):
    right: int  # legs
    amount: Money  # for one row; 0 where the tier was carried over
    rows: int  # of the system's, in this tier


class Outcome(Struct, frozen=True, omit_defaults=True, gc=False):
    ratio: tuple[int, int]  # what a stake of 1 pays, exactly
    legs: tuple[LegOutcome, ...]
    clv: float | None = None
    void: bool = False
    dividends: tuple[Dividend, ...] = ()
    began_at: datetime | None = None  # the real start, where it came before the one that the wager names
    provisional_clv: float | None = None  # by Polymarket's close, where there is no other; it counts in no verdict
    by_hand: Ending | None = None
    best_row: tuple[bool, ...] = ()  # of a system of several coupons: the legs that this row has right

    @classmethod
    def voided(cls, legs: int, reason: Void) -> "Outcome":
        return cls((1, 1), (LegOutcome(1, void=reason),) * legs, void=True)

    @property
    def returns(self) -> Fraction:
        return _fraction(*self.ratio)

    def for_bet_made(self, at: datetime) -> "Outcome":
        """Return the outcome for a bet made at this instant.

        Many bets share a wager, and those made after its real start are void.
        """
        too_late = self.began_at is not None and at >= self.began_at
        return Outcome.voided(len(self.legs), Void.STARTED) if too_late else self
