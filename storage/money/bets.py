"""Chats' bets, and what the chats have heard of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam
from sqlmodel import Session, col, select, update

from betting.bets.money import Money
from betting.bets.outcomes import Outcome, Void
from betting.bets.wagers import Bet
from storage.db.tables import BankrollRow, BetRow, ChatRow, WagerRow
from storage.money import own_bets
from storage.money.wagers import outcome_of, wager_of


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


def of_chat(session: Session, chat: int) -> list[HeldBet]:
    """From all its bankrolls, oldest first."""
    return _held(session, _owned_by(chat))


def of_bankroll(session: Session, bankroll: int) -> list[HeldBet]:
    return _held(session, col(BetRow.bankroll_id) == bankroll)


def unsettled(session: Session, chat: int) -> list[HeldBet]:
    return _held(session, _owned_by(chat), col(BetRow.payout).is_(None))


def told_by_pick(session: Session, chat: int) -> dict[object, Bet]:
    """Return the open bets that the chat knows of, by their wagers' `selection_key`."""
    return {held.bet.wager.selection_key: held.bet for held in unsettled(session, chat) if held.told}


def unreported(session: Session, chat: int) -> list[HeldBet]:
    """Settled or corrected since the chat last heard."""
    fresh = col(BetRow.told_at).is_not(None), col(BetRow.payout).is_distinct_from(col(BetRow.reported))
    return _held(session, _owned_by(chat), *fresh)


def mark_told(session: Session, bets: Collection[int], now: datetime) -> None:
    """One that has been refunded meanwhile stays void."""
    untold = col(BetRow.id).in_(bets), col(BetRow.told_at).is_(None), col(BetRow.payout).is_(None)
    if bets:
        session.connection().execute(update(BetRow).where(*untold).values(told_at=now))


def mark_reported(session: Session, payouts: Mapping[int, Money]) -> None:
    if payouts:
        rows = [{"bet": bet, "reported": payout} for bet, payout in payouts.items()]
        session.connection().execute(update(BetRow).where(col(BetRow.id) == bindparam("bet")), rows)


def mark_unannounced(session: Session, bankrolls: Collection[int]) -> None:
    """What has been settled in these bankrolls will not be announced."""
    session.exec(update(BetRow).where(col(BetRow.bankroll_id).in_(bankrolls)).values(reported=BetRow.payout))


def subscribed_chats(session: Session, bankrolls: Collection[int]) -> dict[int, int]:
    """Those of the bankrolls whose chats are subscribed, each with its chat."""
    query = select(BankrollRow.id, BankrollRow.chat_id).join(ChatRow).where(col(ChatRow.subscribed))
    return dict(session.exec(query.where(col(BankrollRow.id).in_(bankrolls))).all())


def told_holders(session: Session, wager: int) -> Sequence[int]:
    """The subscribed chats that know they hold this wager, in a bankroll or as their own bet."""
    query = select(ChatRow.id).join(BankrollRow).join(BetRow).where(col(ChatRow.subscribed))
    told = session.exec(query.where(BetRow.wager_id == wager, col(BetRow.told_at).is_not(None)))
    return sorted({*told, *own_bets.holders(session, wager)})


def _owned_by(chat: int) -> ColumnElement[bool]:
    """With a join, SQLite would look through every chat's open bets."""
    return col(BetRow.bankroll_id).in_(select(BankrollRow.id).where(BankrollRow.chat_id == chat))


def _held(session: Session, *which: ColumnElement[bool]) -> list[HeldBet]:
    query = select(BetRow, WagerRow.body, WagerRow.outcome).join(WagerRow).where(*which)
    return [_from_row(row) for row in session.connection().execute(query.order_by(col(BetRow.id)))]


def _from_row(row: Any) -> HeldBet:
    wager, outcome = wager_of(row.body), None
    if row.payout is not None:  # a wager's outcome is a bet's only once the ledger has paid it
        outcome = outcome_of(row.outcome) if row.told_at else Outcome.voided(len(wager.legs), Void.UNDELIVERED)
    if outcome and row.told_at:
        outcome = outcome.for_bet_made(row.told_at)
    bet = Bet(row.id, row.strategy, row.placed_at, wager, row.stake, outcome)
    told, decided = row.told_at is not None, row.outcome is not None
    return HeldBet(bet, row.bankroll_id, row.wager_id, row.tip_id, told, row.payout or 0, row.reported, decided)
