"""The games as data. A change of rules is a new row with its date."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from betting.errors import UserError
from betting.money import Money, shown

SWEDEN = ZoneInfo("Europe/Stockholm")
PAYBACK = 0.65  # the share of the stakes that goes to the winners
LARGEST_BUDGET: Money = 100_000_00
MILLION: Money = 1_000_000_00


@dataclass(frozen=True, slots=True)
class Rules:
    game: str
    since: date
    legs: int
    row: Money  # the price of one
    tiers: Mapping[int, float]  # each paying number of legs right, with its share of the prize pool
    least: Money  # a smaller dividend is not paid, but carried over
    usual_turnover: Money  # of a modest round, for estimates while the pool is still filling
    spreads_jackpot: bool = False  # over all tiers; otherwise it joins the top one

    def rows_for(self, budget: Money) -> int:
        _require(budget, self.row, f"One row of {self.game} costs")
        return budget // self.row


RULES = (
    Rules("V75", date.min, 7, 50, {7: 0.4, 6: 0.2, 5: 0.4}, 15_00, 60 * MILLION),
    Rules("V75", date(2026, 11, 28), 7, 60, {7: 0.4, 6: 0.2, 5: 0.4}, 15_00, 60 * MILLION),
    Rules("V85", date.min, 8, 50, {8: 0.35, 7: 0.15, 6: 0.15, 5: 0.35}, 5_00, 60 * MILLION),
    Rules("V85", date(2026, 10, 10), 8, 50, {8: 0.3, 7: 0.2, 6: 0.15, 5: 0.35}, 5_00, 60 * MILLION),
    Rules("V86", date.min, 8, 25, {8: 0.4, 7: 0.2, 6: 0.4}, 15_00, 20 * MILLION),
    Rules("GS75", date.min, 7, 100, {7: 0.4, 6: 0.2, 5: 0.4}, 15_00, 10 * MILLION, spreads_jackpot=True),
    Rules("V64", date.min, 6, 100, {6: 0.4, 5: 0.2, 4: 0.4}, 7_00, 4 * MILLION),
    Rules("V65", date.min, 6, 100, {6: 0.5, 5: 0.5}, 20_00, 3 * MILLION // 2),
)
GAMES = tuple(dict.fromkeys(rules.game for rules in RULES))


def rules_of(game: str, day: date) -> Rules:
    return max((rules for rules in RULES if rules.game == game and rules.since <= day), key=lambda rules: rules.since)


def check_budget(amount: Money) -> None:
    """A standing budget must buy a row of every game."""
    _require(amount, max(rules.row for rules in RULES), "A row costs up to")


def _require(budget: Money, row: Money, costs: str) -> None:
    if budget < row:
        raise UserError(f"{costs} {shown(row)} kr, so the budget must be at least that.")
    if budget > LARGEST_BUDGET:
        raise UserError(f"The largest budget is {LARGEST_BUDGET // 100:,} kr.")
