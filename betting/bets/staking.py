"""How much to stake."""

from dataclasses import dataclass

from betting.bets.money import Money
from betting.bets.wagers import PoolSystem, Wager

LEAST, MOST = 0.0025, 0.02  # of the bankroll, on a value tip
TOKEN_SHARE = 0.001  # of the bankroll, on a bet with no edge


@dataclass(frozen=True, slots=True)
class Staking:
    kelly: float = 0.25
    flat: Money | None = None  # the same stake on every bet, in place of Kelly's

    def stake(self, wager: Wager, bankroll: Money) -> Money:
        if isinstance(wager, PoolSystem):
            return wager.cost
        if self.flat is not None:
            return self.flat
        if not wager.value:
            return int(bankroll * TOKEN_SHARE)
        kelly = (wager.chance * wager.odds - 1) / (wager.odds - 1)
        return int(bankroll * min(max(self.kelly * kelly, LEAST), MOST))

    def advised(self, wager: Wager, bankroll: Money) -> Money:
        """Return a stake of real money. It is rounded down to a handy amount, and even a flat one has a ceiling."""
        stake = min(self.stake(wager, bankroll), int(bankroll * MOST))
        return stake - stake % (1_00 if stake >= 10_00 else 10)
