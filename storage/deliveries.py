"""Which chat got which tip, and in which message."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Session, col, func, select, update

from storage.tables import ChatRow, DeliveryRow, FollowRow, OpenTipRow


@dataclass(frozen=True, slots=True)
class Delivery:
    tip: int
    wager: int | None = None  # the terms that were told, if they were value
    message: int | None = None  # if the tip has one of its own, which can be edited
    gone: bool = False  # that message says so
    start: datetime | None = None  # the tip's, when that message was last edited


def of_open_tips(session: Session, chat: int) -> dict[int, Delivery]:
    """By tip."""
    still_open = col(DeliveryRow.tip_id).in_(select(OpenTipRow.tip_id))
    rows = session.connection().execute(select(DeliveryRow).where(DeliveryRow.chat_id == chat, still_open))
    return {row.tip_id: Delivery(row.tip_id, row.wager_id, row.message_id, row.gone, row.start) for row in rows}


def add(session: Session, chat: int, delivered: Collection[Delivery], now: datetime) -> None:
    """A chat that has been erased meanwhile gets none."""
    if delivered and session.exec(select(ChatRow.id).where(ChatRow.id == chat)).first() is not None:
        rows = [{"tip_id": each.tip, "wager_id": each.wager, "message_id": each.message} for each in delivered]
        new = insert(DeliveryRow).values(chat_id=chat, told_at=now, gone=False).on_conflict_do_nothing()
        session.connection().execute(new, rows)


def mark_edited(session: Session, chat: int, edited: Delivery) -> None:
    own = col(DeliveryRow.chat_id) == chat, col(DeliveryRow.tip_id) == edited.tip
    session.connection().execute(update(DeliveryRow).where(*own).values(gone=edited.gone, start=edited.start))


def untold_followers(session: Session, strategy: str, tip: int) -> Sequence[int]:
    told = select(DeliveryRow.chat_id).where(DeliveryRow.tip_id == tip)
    following = col(ChatRow.subscribed), FollowRow.strategy == strategy, col(ChatRow.id).not_in(told)
    return session.exec(select(ChatRow.id).join(FollowRow).where(*following)).all()


def with_message(session: Session, tip: int, *, with_own_bookmakers: bool) -> Sequence[int]:
    """The subscribed chats that have the tip as a message of its own; all, or those that have named bookmakers."""
    query = select(ChatRow.id).join(DeliveryRow).where(DeliveryRow.tip_id == tip, col(ChatRow.subscribed))
    if with_own_bookmakers:
        query = query.where(func.json_array_length(ChatRow.preferences, "$.bookmakers") > 0)
    return session.exec(query.where(col(DeliveryRow.message_id).is_not(None))).all()
