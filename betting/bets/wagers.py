"""The terms of a bet: a wager at fixed odds, or a pool system. Both go through one ledger."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from math import prod

from msgspec import Struct, structs

from betting.bets.money import Money, payout
from betting.bets.outcomes import Outcome
from betting.events.events import Event
from betting.forecasts.forecasts import WinPushChance
from betting.prices.markets import Pick
from betting.prices.offers import Offer
from betting.tips.notes import Note

NO_EVENT = 0  # of a leg that is on no stored match, which its holder settles by hand
JOINED = 1.0  # the odds of a leg that has one price together with the next


class Leg(Struct, frozen=True, gc=False):
    """A pick, with its match as it stood when the wager was made."""

    event: int
    competition: str
    home: str
    away: str
    day: date
    start: datetime
    pick: Pick
    prospect: WinPushChance  # ours
    odds: float
    fair: float | None = None  # the market's margin-free probability at the time

    @classmethod
    def at(cls, offer: Offer, event: Event, prospect: WinPushChance) -> "Leg":
        return cls.on(event, offer.pick, prospect, offer.odds, offer.fair)

    @classmethod
    def on(cls, event: Event, pick: Pick, prospect: WinPushChance, odds: float, fair: float | None = None) -> "Leg":
        match = event.id, event.competition, event.home, event.away, event.day, event.start
        return cls(*match, pick, prospect, odds, fair)


class FixedOddsWager(Struct, frozen=True, omit_defaults=True, gc=False, tag="fixed-odds"):
    """A single or a multiple, whoever holds it and for whatever stake."""

    legs: tuple[Leg, ...]
    bookmaker: str
    priced_at: datetime
    edge: float  # the expected profit on a stake of 1
    value: bool = False  # the edge is large enough to be believed
    reference: str = ""  # whose sharp price it was set against, such as "Matchbook + Smarkets"
    min_odds: float | None = None  # of a value single: the lowest price that would still be value
    unproven: bool = False  # it is value, in a segment that has too few closes of its own

    @classmethod
    def of(cls, legs: Sequence[Leg], bookmaker: str, priced_at: datetime) -> "FixedOddsWager":
        return cls(tuple(legs), bookmaker, priced_at, prod([1 + leg.prospect.edge(leg.odds) for leg in legs]) - 1)

    @property
    def events(self) -> list[int]:
        return [leg.event for leg in self.legs if leg.event != NO_EVENT]

    @property
    def start(self) -> datetime:
        return min([leg.start for leg in self.legs])

    @property
    def last_start(self) -> datetime:
        return max([leg.start for leg in self.legs])

    @property
    def odds(self) -> float:
        return prod([leg.odds for leg in self.legs])

    @property
    def chance(self) -> float:
        return prod([leg.prospect.chance for leg in self.legs])

    @property
    def selection_key(self) -> object:
        """Return a key that is equal for two wagers that are the same bet, whatever their prices."""
        return frozenset((leg.event, leg.pick) for leg in self.legs)


class Coupon(Struct, frozen=True, array_like=True, gc=False):
    """A pool coupon, which plays every row that its picks make. Picks and reserves are start numbers, leg by leg."""

    picks: tuple[tuple[int, ...], ...]
    reserves: tuple[tuple[int, ...], ...]  # who steps in for a scratched pick
    multiplier: int = 1  # each row is paid for, and pays, so many times

    @property
    def rows(self) -> int:
        return prod(map(len, self.picks))


class PoolLeg(Struct, frozen=True, omit_defaults=True):
    """One leg of a system, with the horses that are on any of its coupons."""

    picks: tuple[int, ...]  # start numbers
    chance: float  # ours, that one of them wins
    share: float  # the pool's
    name: str = ""  # of a single


class PoolSystem(Struct, frozen=True, omit_defaults=True, tag="system"):
    """One or more coupons in one round, with no row on two of them."""

    event: int
    key: str  # the round's id at ATG
    game: str
    venue: str
    day: date
    start: datetime
    legs: tuple[PoolLeg, ...]
    priced_at: datetime  # when the shares were read
    edge: float
    cost: Money
    coupons: tuple[Coupon, ...]
    chance: float  # ours, that a row is all right
    top_dividend: tuple[Money, Money] | None = None  # its likely range, in that case
    jackpot: Money = 0
    filled: float | None = None  # the part of the closing turnover that was in when the shares were read

    @property
    def events(self) -> list[int]:
        return [self.event]

    @property
    def last_start(self) -> datetime:
        return self.start

    @property
    def rows(self) -> int:
        return sum(coupon.rows for coupon in self.coupons)

    @property
    def value(self) -> bool:
        """Return False, as a pool's price is not known until it closes, and so no system is tipped as value."""
        return False

    @property
    def selection_key(self) -> object:
        """Return a key that is equal for all systems in one round, as one system for a round is enough."""
        return self.event


Wager = FixedOddsWager | PoolSystem


def opposed_leg(held: Wager, new: Wager) -> Leg | None:
    """Return the leg of the held wager that the new one would bet against, if there is one.

    Two singles on one measure of a match always count. A multiple may go with singles on its own sides.
    """
    if isinstance(held, PoolSystem) or isinstance(new, PoolSystem):
        return None
    singles = len(held.legs) == len(new.legs) == 1
    for ours in held.legs:
        for theirs in new.legs:
            if ours.event != theirs.event or ours.pick == theirs.pick or ours.pick.measure != theirs.pick.measure:
                continue
            if singles or ours.pick.selection != theirs.pick.selection:
                return ours
    return None


def rules_out(held: Wager, new: Wager) -> bool:
    """Say whether a bet that a bankroll holds bars a new one, which would repeat or oppose it.

    A value tip may oppose a bet that is not value.
    """
    if held.selection_key == new.selection_key:
        return True
    return opposed_leg(held, new) is not None and (held.value or not new.value)


@dataclass(frozen=True, slots=True)
class Tip:
    """A strategy's advice. Its stake is from a constant bankroll of 10,000."""

    wager: Wager
    stake: Money
    notes: tuple[Note, ...] = ()  # said of this tip alone
    preface: tuple[Note, ...] = ()  # said once, above all the tips that share it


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
        """Return the payout less the stake, or 0 while the bet is open."""
        paid = self.payout
        return 0 if paid is None else paid - self.stake

    def rescheduled(self, starts: Mapping[int, datetime]) -> "Bet":
        """Return an open bet at its events' present starts. It is only to be shown, as its terms do not change."""
        wager = self.wager
        if self.outcome:
            return self
        if isinstance(wager, PoolSystem):
            return replace(self, wager=structs.replace(wager, start=starts.get(wager.event, wager.start)))
        legs = tuple(structs.replace(leg, start=starts.get(leg.event, leg.start)) for leg in wager.legs)
        return replace(self, wager=structs.replace(wager, legs=legs))


@dataclass(frozen=True, slots=True)
class HeldBet:
    """A bet in a bankroll."""

    bet: Bet
    bankroll: int
    wager_id: int
    tip: int | None
    told: bool
    paid: Money
    reported: Money | None  # the payout that the chat last heard of
    decided: bool = False  # its wager has an outcome, though that may have yet to be paid


def in_play(bets: Iterable[Bet]) -> Money:
    """Return the stakes of those of the bets that are open."""
    return sum(bet.stake for bet in bets if bet.outcome is None)
