"""The one shape of every bet. A single, a treble and a pool system are all a wager with legs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from fractions import Fraction
from math import prod

from msgspec import Struct

from betting.events import Event
from betting.forecasts import Prospect
from betting.markets import Pick
from betting.money import Money, payout
from betting.prices import Offer


class Leg(Struct, frozen=True, omit_defaults=True):
    """A pick, with its event as it stood when the wager was made."""

    event: int
    competition: str
    home: str
    away: str
    day: date
    start: datetime
    pick: Pick
    prospect: Prospect  # ours
    odds: float | None = None  # a pool has no fixed odds
    fair: float | None = None  # the market's margin-free probability at the time
    reserves: tuple[int, ...] = ()  # in a pool: who steps in for a scratched pick
    label: str = ""  # in a pool: the name of a single

    @classmethod
    def at(cls, offer: Offer, event: Event, prospect: Prospect) -> "Leg":
        match = event.id, event.competition, event.home, event.away, event.day, event.start
        return cls(*match, offer.pick, prospect, offer.odds, offer.fair)


class Wager(Struct, frozen=True, omit_defaults=True):
    """The terms of a bet, whoever holds it and for whatever stake."""

    legs: tuple[Leg, ...]
    bookmaker: str
    priced_at: datetime
    edge: float  # the expected profit on a stake of 1
    value: bool = False  # the edge is large enough to be believed
    cost: Money | None = None  # a pool system costs what its rows cost

    @classmethod
    def fixed(cls, legs: Sequence[Leg], bookmaker: str, priced_at: datetime, value_from: float) -> "Wager":
        """A single or a multiple at fixed odds."""
        edge = prod(1 + leg.prospect.edge(leg.odds or 0) for leg in legs) - 1
        return cls(tuple(legs), bookmaker, priced_at, edge, value=edge > value_from)

    @property
    def start(self) -> datetime:
        return min(leg.start for leg in self.legs)

    @property
    def odds(self) -> float:
        return prod(leg.odds or 0 for leg in self.legs)

    @property
    def chance(self) -> float:
        return prod(leg.prospect.chance for leg in self.legs)

    @property
    def is_system(self) -> bool:
        return self.cost is not None

    def clashes(self, other: "Wager") -> bool:
        """One bankroll should not hold both: the same legs, singles on one question, or two systems for a round."""
        if self.is_system and other.is_system:
            return self.legs[0].event == other.legs[0].event
        if len(self.legs) == len(other.legs) == 1:
            ours, theirs = self.legs[0], other.legs[0]
            return (ours.event, ours.pick.measure) == (theirs.event, theirs.pick.measure)
        return {(leg.event, leg.pick) for leg in self.legs} == {(leg.event, leg.pick) for leg in other.legs}


class LegOutcome(Struct, frozen=True, array_like=True):
    score: str  # "2-1", a leg's winners, or why the leg is void
    returns: float  # on a stake of 1; in a pool, 1 for a leg that was right and 0 for one that was not


class Outcome(Struct, frozen=True, omit_defaults=True):
    """How a wager ended."""

    ratio: tuple[int, int]  # what a stake of 1 pays, exactly
    legs: tuple[LegOutcome, ...]
    clv: float | None = None
    void: bool = False
    remark: str = ""  # what the legs do not tell, such as a pool's dividends

    @property
    def returns(self) -> Fraction:
        return Fraction(*self.ratio)


@dataclass(frozen=True, slots=True)
class Tip:
    """A strategy's advice. Its stake is from a constant bankroll of 10,000."""

    wager: Wager
    stake: Money
    note: str = ""  # said of this tip alone
    preface: str = ""  # said once, above all the tips that share it


@dataclass(frozen=True, slots=True)
class Bet:
    """A wager with money on it: a line in a chat's bankroll, a strategy's public record or a backtest."""

    id: int
    strategy: str
    placed_at: datetime
    wager: Wager
    stake: Money
    outcome: Outcome | None = None

    @property
    def payout(self) -> Money | None:
        return payout(self.stake, self.outcome.returns) if self.outcome else None

    @property
    def profit(self) -> Money:
        """Nothing while the bet is open."""
        paid = self.payout
        return 0 if paid is None else paid - self.stake


def void(wager: Wager, reason: str) -> Outcome:
    return Outcome((1, 1), tuple(LegOutcome(reason, 1) for _ in wager.legs), void=True)
