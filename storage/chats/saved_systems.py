"""The systems that a chat has saved. Each is a wager, whose rows never change, with a version and a name."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from sqlmodel import Session, col, delete, func, select, update

from betting.bets.wagers import PoolSystem
from betting.pools.system_names import SystemName
from storage.db.tables import LegRow, OwnBetRow, SavedSystemRow, WagerRow
from storage.money import wagers


def add(session: Session, chat: int, system: PoolSystem, wager: int) -> None:
    """Save the system, which is stored as this wager, as its round's next version."""
    version = 1 + max((name.version for name in names(session, chat, system.event).values()), default=0)
    session.add(SavedSystemRow(chat_id=chat, wager_id=wager, coupons=_fingerprint(system), version=version))
    session.flush()


def with_coupons_of(session: Session, chat: int, system: PoolSystem) -> int | None:
    """Return the wager of the version that has the same coupons, whatever the shares were when it was built."""
    same = SavedSystemRow.chat_id == chat, SavedSystemRow.coupons == _fingerprint(system)
    return session.exec(select(SavedSystemRow.wager_id).where(*same)).first()


def names(session: Session, chat: int, event: int) -> dict[int, SystemName]:
    """Return the names of a round's versions by their wagers, the oldest first."""
    of_round = col(SavedSystemRow.wager_id).in_(select(LegRow.wager_id).where(LegRow.event_id == event))
    rows = session.exec(select(SavedSystemRow).where(SavedSystemRow.chat_id == chat, of_round).order_by("version"))
    return {row.wager_id: SystemName(row.version, row.name) for row in rows}


def last_round(session: Session, chat: int, among: Collection[int]) -> int | None:
    """Return the one of these rounds in which the chat has last saved a system."""
    saved = select(LegRow.event_id).join(SavedSystemRow, col(SavedSystemRow.wager_id) == LegRow.wager_id)
    ours = saved.where(SavedSystemRow.chat_id == chat, col(LegRow.event_id).in_(among))
    return session.exec(ours.order_by(col(SavedSystemRow.id).desc())).first()


def rename(session: Session, chat: int, wager: int, name: str) -> None:
    which = col(SavedSystemRow.chat_id) == chat, col(SavedSystemRow.wager_id) == wager
    session.exec(update(SavedSystemRow).where(*which).values(name=name))


def never_played(session: Session, before: datetime) -> Sequence[int]:
    """Return the ids of the saved systems never recorded as bets, in the rounds that started before this instant."""
    same = OwnBetRow.chat_id == SavedSystemRow.chat_id, OwnBetRow.wager_id == SavedSystemRow.wager_id
    bets = select(func.count()).where(*same).scalar_subquery()
    return session.exec(select(SavedSystemRow.id).join(WagerRow).where(WagerRow.start < before, bets == 0)).all()


def remove(session: Session, ids: Sequence[int]) -> int:
    return session.exec(delete(SavedSystemRow).where(col(SavedSystemRow.id).in_(ids))).rowcount


def with_other_rows(session: Session) -> Iterator[str]:
    """Yield, for the audit, the saved systems whose wager does not have the coupons that were saved."""
    for row, body in session.exec(select(SavedSystemRow, WagerRow.body).join(WagerRow)):
        system = wagers.wager_of(body)
        if not isinstance(system, PoolSystem) or _fingerprint(system) != row.coupons:
            yield f"saved system {row.id}"


def _fingerprint(system: PoolSystem) -> str:
    return wagers.digest_of((system.key, [(each.picks, each.reserves, each.multiplier) for each in system.coupons]))
