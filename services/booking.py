"""Booking wagers into a chat's bankroll."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from betting.bets.money import Money
from betting.bets.wagers import Wager, rules_out
from storage.chats.chats import Chat
from storage.db.tables import BetRow
from storage.money import ledger
from storage.money.bets import HeldBet as HeldBet


@dataclass(frozen=True, slots=True)
class Objection:
    """Why a chat cannot have a bet."""

    held: Wager | None  # the bet that rules it out; with none, the bankroll cannot cover it


class Booking:
    """Within one write. Stakes are shares of the balance plus the open bets, so their order does not matter."""

    def __init__(self, session: Session, chat: Chat, unsettled: Sequence[HeldBet], now: datetime) -> None:
        self._session, self._chat, self._now = session, chat, now
        self._held = [held.bet.wager for held in unsettled]
        self._rows: list[BetRow] = []
        self._cash = ledger.balance(session, chat.bankroll)
        self._worth = self._cash + in_play(unsettled, chat.bankroll)

    def stake(self, wager: Wager) -> Money:
        return self._chat.preferences.staking.stake(wager, self._worth)

    def objection(self, wager: Wager) -> Objection | None:
        if held := next((held for held in self._held if rules_out(held, wager)), None):
            return Objection(held)
        return None if 0 < self.stake(wager) <= self._cash else Objection(None)

    def add(self, wager: Wager, wager_id: int, strategy: str, tip: int | None) -> BetRow:
        """The row has its id after `commit`."""
        row = BetRow(
            bankroll_id=self._chat.bankroll, wager_id=wager_id, tip_id=tip,
            strategy=strategy, stake=self.stake(wager), placed_at=self._now,
        )  # fmt: skip
        self._cash -= row.stake
        self._held.append(wager)
        self._rows.append(row)
        return row

    def commit(self) -> None:
        ledger.book(self._session, self._rows)


def in_play(unsettled: Sequence[HeldBet], bankroll: int) -> Money:
    return sum(held.bet.stake for held in unsettled if held.bankroll == bankroll)
