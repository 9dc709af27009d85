"""The append-only ledger. Every movement of money is made here."""

from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, or_, select

from betting.bets.money import START, Money, payout
from betting.bets.outcomes import Outcome
from storage.db.driver import connection_of, execute, execute_many, stored_instant
from storage.db.tables import BankrollRow, BetRow, LedgerRow, WagerRow

_APPEND = "INSERT INTO ledger (bankroll_id, bet_id, at, kind, amount) VALUES (?, ?, ?, ?, ?)"
_SET_PAYOUT = "UPDATE bet SET payout = ? WHERE id = ?"


def open_bankroll(session: Session, chat: int, now: datetime, opening: Money = START) -> None:
    bankroll = BankrollRow(chat_id=chat, opened_at=now, opening=opening)
    session.add(bankroll)
    session.flush()
    session.add(LedgerRow(bankroll_id=bankroll.id, at=now, kind="opening", amount=opening))


def opened_at(session: Session, bankroll: int) -> datetime:
    return session.get_one(BankrollRow, bankroll).opened_at


def balance(session: Session, bankroll: int) -> Money:
    sql = "SELECT sum(amount) FROM ledger WHERE bankroll_id = ?"
    return int(execute(session, sql, bankroll).fetchone()[0] or 0)


def in_play(session: Session, bankroll: int) -> Money:
    """Return the stakes of the bankroll's open bets."""
    sql = "SELECT sum(stake) FROM bet INDEXED BY bet_held WHERE bankroll_id = ? AND payout IS NULL"
    return int(execute(session, sql, bankroll).fetchone()[0] or 0)


def book(
    session: Session, bankroll: int, wager: int, tip: int | None, strategy: str, stake: Money, now: datetime
) -> int:
    """Take the stake and return the new bet's id. The caller has seen, in this transaction, that the money is there."""
    connection, at = connection_of(session), stored_instant(now)
    sql = "INSERT INTO bet (bankroll_id, wager_id, tip_id, strategy, stake, placed_at) VALUES (?, ?, ?, ?, ?, ?)"
    bet = connection.execute(sql, [bankroll, wager, tip, strategy, stake, at]).lastrowid
    assert bet is not None
    connection.execute(_APPEND, [bankroll, bet, at, "stake", -stake])
    return bet


def refund(session: Session, bankroll: int, bet: int, stake: Money, now: datetime) -> None:
    """Give back the stake of an open bet that its chat was never told of."""
    execute(session, _SET_PAYOUT, stake, bet)
    execute(session, _APPEND, bankroll, bet, stored_instant(now), "payout", stake)


def holders(session: Session, wagers: Collection[int], now: datetime) -> list[int]:
    """Return the bankrolls that may be owed something: on these wagers, or for a bet that started untold."""
    held = select(BetRow.bankroll_id).where(col(BetRow.wager_id).in_(wagers))
    missed = select(BetRow.bankroll_id).join(WagerRow).where(_started_untold(now))
    return sorted({*session.exec(held.distinct()), *session.exec(missed)})


def pay(session: Session, bankrolls: Collection[int], outcomes: Mapping[int, Outcome], now: datetime) -> set[int]:
    """Append what is due less what was paid, which covers payouts, voids, corrections and reruns alike.

    A bet that its chat was never told of gets its stake back. Return the bankrolls that have something to hear.
    """
    decided = (col(BetRow.wager_id) + 0).in_(outcomes)  # by that column's index, SQLite would read every chat's bets
    owed = col(BetRow.bankroll_id).in_(bankrolls), or_(decided, _started_untold(now))
    entries, payouts, news = [], [], set()
    for bet in session.connection().execute(select(BetRow).join(WagerRow).where(*owed)):
        due = payout(bet.stake, outcomes[bet.wager_id].for_bet_made(bet.told_at).returns) if bet.told_at else bet.stake
        if due != bet.payout:
            kind = "payout" if bet.payout is None else "correction"
            entries.append((bet.bankroll_id, bet.id, stored_instant(now), kind, due - (bet.payout or 0)))
            payouts.append((due, bet.id))
            if bet.told_at:
                news.add(bet.bankroll_id)
    execute_many(session, _APPEND, entries)
    execute_many(session, _SET_PAYOUT, payouts)
    return news


def _started_untold(now: datetime) -> ColumnElement[bool]:
    return col(BetRow.payout).is_(None) & col(BetRow.told_at).is_(None) & (col(WagerRow.start) <= now)
