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
