"""The shares in a system that a chat has recorded as its own bet."""

from sqlmodel import Session, col, select

from betting.bets.money import Money
from betting.bets.wagers import Bet
from betting.pools.shares import USUAL_SHARES, Member, Syndicate
from storage.db.driver import execute
from storage.db.tables import OwnBetRow, SystemShareRow


def syndicate(session: Session, own_bet: Bet) -> Syndicate:
    query = select(SystemShareRow).where(SystemShareRow.own_bet_id == own_bet.id).order_by(col(SystemShareRow.id))
    members = (Member(row.id, row.user_id, row.name, row.shares, row.cost, row.paid) for row in session.exec(query))
    return Syndicate(own_bet, session.get_one(OwnBetRow, own_bet.id).shares or USUAL_SHARES, tuple(members))


def set_number(session: Session, own_bet: int, shares: int) -> None:
    session.get_one(OwnBetRow, own_bet).shares = shares


def add_member(session: Session, own_bet: int, user: int | None, name: str, shares: int, cost: Money) -> None:
    session.add(SystemShareRow(own_bet_id=own_bet, user_id=user, name=name, shares=shares, cost=cost))
    session.flush()


def save_member(session: Session, member: Member) -> None:
    """Store a member's shares and payment. A member with no shares leaves."""
    row = session.get_one(SystemShareRow, member.id)
    if member.shares:
        row.shares, row.cost, row.paid = member.shares, member.cost, member.paid
    else:
        session.delete(row)
    session.flush()


def likely_groups(session: Session, user: int, most: int) -> list[int]:
    """Return subscribed groups. Those in which the user has built a system or taken shares come first."""
    sql = """SELECT id FROM chat WHERE id < 0 AND subscribed ORDER BY id IN (
        SELECT chat_id FROM system_draft WHERE user_id = ? UNION
        SELECT chat_id FROM own_bet JOIN system_share ON own_bet_id = own_bet.id WHERE user_id = ?) DESC, id LIMIT ?"""
    return [chat for (chat,) in execute(session, sql, user, user, most)]
