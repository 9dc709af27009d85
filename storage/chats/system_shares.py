"""Members' shares in a system that their group has booked as its own bet."""

from sqlmodel import Session, col, select

from betting.pools.shares import Holding
from storage.db.tables import SystemShareRow


def of_bet(session: Session, own_bet: int) -> list[Holding]:
    """In the order in which they joined."""
    query = select(SystemShareRow).where(SystemShareRow.own_bet_id == own_bet).order_by(col(SystemShareRow.id))
    return [Holding(row.user_id, row.name, row.shares) for row in session.exec(query)]


def take(session: Session, own_bet: int, user: int, name: str, shares: int) -> None:
    """In place of those that the member had. With none, he leaves."""
    query = select(SystemShareRow).where(SystemShareRow.own_bet_id == own_bet, SystemShareRow.user_id == user)
    row = session.exec(query).first()
    if shares:
        row = row or SystemShareRow(own_bet_id=own_bet, user_id=user)
        row.name, row.shares = name, shares
        session.add(row)
    elif row:
        session.delete(row)
    session.flush()
