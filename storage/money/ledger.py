"""The append-only ledger. Every movement of money is made here."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, insert
from sqlmodel import Session, col, func, or_, select, update

from betting.bets.money import START, Money, payout
from betting.bets.outcomes import Outcome
from storage.db.tables import BankrollRow, BetRow, LedgerRow, WagerRow


def open_bankroll(session: Session, chat: int, now: datetime, opening: Money = START) -> None:
    bankroll = BankrollRow(chat_id=chat, opened_at=now, opening=opening)
    session.add(bankroll)
    session.flush()
    session.add(LedgerRow(bankroll_id=bankroll.id, at=now, kind="opening", amount=opening))


def opened_at(session: Session, bankroll: int) -> datetime:
    return session.get_one(BankrollRow, bankroll).opened_at


def balance(session: Session, bankroll: int) -> Money:
    return session.exec(select(func.sum(LedgerRow.amount)).where(LedgerRow.bankroll_id == bankroll)).one()


def book(session: Session, bets: Sequence[BetRow]) -> None:
    """The stakes leave their bankrolls. The caller has seen, in this transaction, that they are there."""
    if not bets:
        return
    last = session.exec(select(func.max(BetRow.id))).one() or 0
    for number, bet in enumerate(bets, last + 1):  # the ORM would insert them one by one to learn their ids
        bet.id = number
    session.connection().execute(insert(BetRow), [bet.model_dump() for bet in bets])
    stakes = [_entry(bet.bankroll_id, bet.id, bet.placed_at, "stake", -bet.stake) for bet in bets]
    session.connection().execute(insert(LedgerRow), stakes)


def refund(session: Session, bets: Collection[int], now: datetime) -> None:
    """Give back the stakes of open bets that their chat was never told of."""
    for bet in session.exec(select(BetRow).where(col(BetRow.id).in_(bets))).all() if bets else ():
        bet.payout = bet.stake
        session.add(LedgerRow(bankroll_id=bet.bankroll_id, bet_id=bet.id, at=now, kind="payout", amount=bet.stake))
    session.flush()


def holders(session: Session, wagers: Collection[int], now: datetime) -> list[int]:
    """The bankrolls that may be owed something: on these wagers, or for a bet that started untold."""
    held = select(BetRow.bankroll_id).where(col(BetRow.wager_id).in_(wagers))
    missed = select(BetRow.bankroll_id).join(WagerRow).where(_started_untold(now))
    return sorted({*session.exec(held.distinct()), *session.exec(missed)})


def pay(session: Session, bankrolls: Collection[int], outcomes: Mapping[int, Outcome], now: datetime) -> set[int]:
    """Append what is due less what was paid, which covers payouts, voids, corrections and reruns alike.

    A bet that its chat was never told of gets its stake back. Returns the bankrolls that have something to hear.
    """
    decided = (col(BetRow.wager_id) + 0).in_(outcomes)  # by that column's index, SQLite would read every chat's bets
    owed = col(BetRow.bankroll_id).in_(bankrolls), or_(decided, _started_untold(now))
    entries, payouts, news = [], [], set()
    for bet in session.connection().execute(select(BetRow).join(WagerRow).where(*owed)):
        due = payout(bet.stake, outcomes[bet.wager_id].for_bet_made(bet.told_at).returns) if bet.told_at else bet.stake
        if due != bet.payout:
            kind = "payout" if bet.payout is None else "correction"
            entries.append(_entry(bet.bankroll_id, bet.id, now, kind, due - (bet.payout or 0)))
            payouts.append({"id": bet.id, "payout": due})
            if bet.told_at:
                news.add(bet.bankroll_id)
    if entries:
        session.connection().execute(insert(LedgerRow), entries)
        session.exec(update(BetRow), params=payouts)
    return news


def _entry(bankroll: int, bet: int, at: datetime, kind: str, amount: Money) -> dict[str, object]:
    return {"bankroll_id": bankroll, "bet_id": bet, "at": at, "kind": kind, "amount": amount}


def _started_untold(now: datetime) -> ColumnElement[bool]:
    return col(BetRow.payout).is_(None) & col(BetRow.told_at).is_(None) & (col(WagerRow.start) <= now)
