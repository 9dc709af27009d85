"""The games as data. A change of rules is a new row with its date."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from betting.bets.money import Money
from betting.errors import UserError

SWEDEN = ZoneInfo("Europe/Stockholm")
SATURDAY = 5
PAYBACK = 0.65  # the share of the stakes that goes to the winners
RUNS_FOR = timedelta(hours=5)  # a round, at the longest
EXTRA_ROUNDS = 9  # in a usual week of 2026, besides Saturday's main one
LARGEST_BUDGET: Money = 100_000_00
MILLION: Money = 1_000_000_00


@dataclass(frozen=True, slots=True)
class Crowd:
    """The way in which the other players bet on a game, as measured on recorded rounds."""

    turnover: Money  # of a usual round with no jackpot
    jackpot_pull: float  # the further stakes that each krona of jackpot draws
    half_in: timedelta = timedelta(minutes=36)  # half of the money comes later than this before the close
    top_only: tuple[float, float] = (0, 0)  # the stakes on the top tier alone, without and with a jackpot
    off_saturday: float = 1  # a round on another day, against a usual one


@dataclass(frozen=True, slots=True)
class Rules:
    game: str
    since: date
    legs: int
    row: Money  # the price of one
    tiers: Mapping[int, float]  # each paying number of legs right, with its share of the prize pool
    least: Money  # a smaller dividend is not paid, but carried over
    crowd: Crowd
    spreads_jackpot: bool = False  # over all tiers; otherwise it joins the top one
    coupons_in_file: int = 5000  # at most
    multipliers: tuple[int, ...] = (1, 2, 5, 10, 20, 50, 100)

    def rows_for(self, budget: Money) -> int:
        if budget < self.row:
            raise UserError(
                "One row of {game} costs {kronor}.{ore} kr, so the budget must be at least that.",
                game=self.game, kronor=self.row // 100, ore=f"{self.row % 100:02}",
            )  # fmt: skip
        if budget > LARGEST_BUDGET:
            raise UserError("The largest budget is {thousands},000 kr.", thousands=LARGEST_BUDGET // 1000_00)
        return budget // self.row


_V75 = Crowd(80 * MILLION, 0.6, timedelta(minutes=110), off_saturday=0.43)
_V86 = Crowd(21 * MILLION, 1.3)
_GS75 = Crowd(113 * MILLION // 10, 0.7, top_only=(0.1, 0.1))
_V64 = Crowd(48 * MILLION // 10, 2.7, top_only=(0.26, 0.37))
_V65 = Crowd(18 * MILLION // 10, 2.5, top_only=(0.18, 0.28))
_SIX_LEGS = 1, 2, 3, 4, 5, 10, 50, 100  # the multipliers of V64 and V65
RULES = (
    Rules("V75", date.min, 7, 50, {7: 0.4, 6: 0.2, 5: 0.4}, 15_00, _V75),
    Rules("V75", date(2026, 11, 28), 7, 60, {7: 0.4, 6: 0.2, 5: 0.4}, 15_00, _V75),
    Rules("V85", date.min, 8, 50, {8: 0.35, 7: 0.15, 6: 0.15, 5: 0.35}, 5_00, _V75),
    Rules("V85", date(2026, 10, 10), 8, 50, {8: 0.3, 7: 0.2, 6: 0.15, 5: 0.35}, 5_00, _V75),
    Rules("V86", date.min, 8, 25, {8: 0.4, 7: 0.2, 6: 0.4}, 15_00, _V86),
    Rules("GS75", date.min, 7, 100, {7: 0.4, 6: 0.2, 5: 0.4}, 15_00, _GS75, spreads_jackpot=True),
    Rules("V64", date.min, 6, 100, {6: 0.4, 5: 0.2, 4: 0.4}, 7_00, _V64, coupons_in_file=2000, multipliers=_SIX_LEGS),
    Rules("V65", date.min, 6, 100, {6: 0.5, 5: 0.5}, 20_00, _V65, coupons_in_file=2000, multipliers=_SIX_LEGS),
)
GAMES = tuple(dict.fromkeys(rules.game for rules in RULES))


def rules_of(game: str, day: date) -> Rules:
    return max((rules for rules in RULES if rules.game == game and rules.since <= day), key=lambda rules: rules.since)


def check_budget(amount: Money) -> None:
    """Raise a UserError unless a standing budget buys a row of every game and is within the largest budget."""
    max(RULES, key=lambda rules: rules.row).rows_for(amount)
