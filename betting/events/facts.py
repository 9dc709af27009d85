"""What sources say about events. A sport adds kinds of fact by subclassing `Fact`; storage needs no change."""

from datetime import date, datetime
from enum import StrEnum
from typing import ClassVar

from msgspec import Struct

from betting.registry import Registry


class Role(StrEnum):
    """The part that a kind of fact plays, which decides what its arrival sets off."""

    PRE_MATCH = "notice"  # known before the start, and no price: a schedule, a race card
    PRICE = "price"  # can be bet on: a backtest consults the strategy whenever one arrives
    CLOSING = "closing"  # the last prices before the start, for CLV and for learning
    RESULT = "result"  # ends the event: models learn from it, and bets are settled
    DETAIL = "detail"  # more about an ended event, for learning: xG, a box score


class Fact(Struct, frozen=True, omit_defaults=True):
    """Something that a source says of an event, with no time of its own.

    `kind` and the field names are the stored format.
    """

    kind: ClassVar[str]
    role: ClassVar[Role]

    def __init_subclass__(cls) -> None:
        KINDS.add(cls.kind, cls)

    def as_price(self) -> "Fact | None":
        """Return the price that a backtest bets at where history holds no earlier one. Only a closing fact has one."""
        return None


KINDS: Registry[type[Fact]] = Registry()


class Schedule(Fact, frozen=True):
    kind = "schedule"
    role = Role.PRE_MATCH

    day: date  # in the primary source's own calendar
    start: datetime
    venue: str = ""
    stage: str = ""  # a round's number, or "playoffs"
    neutral: bool = False
    called_off: bool = False  # postponed or cancelled, with no new date yet
    cancelled: bool = False  # these two teams will not meet after all, so bets are void at once


class Score(Fact, frozen=True):
    kind = "score"
    role = Role.RESULT

    home: int
    away: int
    awarded: bool = False  # decided off the pitch: bets are void, and models learn nothing
    provisional: bool = False  # a live feed's word: bets are settled on it, but models wait for the record
    withdrawn: bool = False  # its source has taken it back, and it counts as awarded until there is another
    abandoned: bool = False  # play stopped at this score, and it counts as awarded


class Shots(Fact, frozen=True):
    kind = "shots"
    role = Role.DETAIL

    home: int
    away: int
    home_on_target: int | None = None
    away_on_target: int | None = None


class ExpectedGoals(Fact, frozen=True):
    kind = "xg"
    role = Role.DETAIL

    home: float
    away: float


class Prediction(Fact, frozen=True):
    """Another forecaster's published chances, for studies to measure ours against. No model reads them."""

    kind = "prediction"
    role = Role.PRE_MATCH

    home: float
    draw: float
    away: float
