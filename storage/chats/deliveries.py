"""Which chat got which tip, and in which message."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec
from sqlmodel import Session, col, func, or_, select, update

from betting.bets.money import Money
from betting.preferences import Preferences
from betting.tips.notes import Consulted
from storage.db.driver import JSON_LIST, execute, stored_instant
from storage.db.tables import ChatRow, DeliveryRow, FollowRow


class StoredPick(msgspec.Struct, frozen=True, array_like=True):
    tips: tuple[int, ...]  # one for each strategy that made it
    wager: int
    stake: Money


class PickList(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a message of picks said. The field names are the stored format."""

    picks: tuple[StoredPick, ...] = ()
    consulted: Consulted | None = None  # for the slip among them
    has_switched: bool = False  # since the chat's last slip, so the message says who is consulted


@dataclass(frozen=True, slots=True)
class Delivery:
    tip: int
    wager: int | None = None  # the terms that were told, if they were value
    message: int | None = None  # if the tip has one of its own, which can be edited
    gone: bool = False  # that message says so
    start: datetime | None = None  # the tip's, when that message was last edited
    picks: PickList | None = None  # if it is the first tip in such a message


def of_tips(session: Session, chat: int, tips: Iterable[int]) -> dict[int, Delivery]:
    """Return those of the tips that the chat has had, by their ids."""
    sql = f"""SELECT tip_id, wager_id, message_id, gone, start || 'Z' FROM delivery
        WHERE chat_id = ? AND tip_id IN {JSON_LIST}"""
    return {
        tip: Delivery(tip, wager, message, bool(gone), start and datetime.fromisoformat(start))
        for tip, wager, message, gone, start in execute(session, sql, chat, json.dumps([*tips]))
    }


def add(session: Session, chat: int, delivered: Collection[Delivery], now: datetime) -> None:
    """Note that the chat has had these tips. A chat that has been erased meanwhile gets no row."""
    sql = """INSERT OR IGNORE INTO delivery (chat_id, tip_id, wager_id, message_id, picks, told_at, gone)
        SELECT id, ?, ?, ?, ?, ?, 0 FROM chat WHERE id = ?"""
    for each in delivered:
        picks = each.picks and msgspec.json.encode(each.picks).decode()
        execute(session, sql, each.tip, each.wager, each.message, picks, stored_instant(now), chat)


def mark_edited(session: Session, chat: int, edited: Delivery) -> None:
    own = col(DeliveryRow.chat_id) == chat, col(DeliveryRow.tip_id) == edited.tip
    session.connection().execute(update(DeliveryRow).where(*own).values(gone=edited.gone, start=edited.start))


def pick_list(session: Session, chat: int, first_tip: int) -> tuple[PickList, datetime] | None:
    """With when it was told."""
    row = session.get(DeliveryRow, (chat, first_tip))
    return (msgspec.json.decode(row.picks, type=PickList), row.told_at) if row and row.picks else None


def last_consulted(session: Session, chat: int) -> Consulted | None:
    """For the last slip that the chat got."""
    consulted = func.json_extract(DeliveryRow.picks, "$.consulted")
    query = select(consulted).where(DeliveryRow.chat_id == chat, consulted.is_not(None))
    found = session.exec(query.order_by(col(DeliveryRow.tip_id).desc()).limit(1)).first()
    return msgspec.json.decode(found, type=Consulted) if found else None


def chats_with_filters(session: Session) -> dict[Preferences, list[int]]:
    """The subscribed chats that narrow down their value tips, by their preferences."""
    edge, odds, hours = (
        func.json_extract(ChatRow.preferences, f"$.{name}") for name in ("min_edge", "odds_range", "hours_before")
    )
    narrowed = col(ChatRow.subscribed), or_(edge > 0, odds.is_not(None), hours.is_not(None))
    chats = defaultdict(list)
    for chat, preferences in session.exec(select(ChatRow.id, ChatRow.preferences).where(*narrowed)):
        chats[msgspec.json.decode(preferences, type=Preferences)].append(chat)
    return chats


def untold_followers(session: Session, strategy: str, tip: int) -> Sequence[int]:
    told = select(DeliveryRow.chat_id).where(DeliveryRow.tip_id == tip)
    following = col(ChatRow.subscribed), FollowRow.strategy == strategy, col(ChatRow.id).not_in(told)
    return session.exec(select(ChatRow.id).join(FollowRow).where(*following)).all()


def followers_told(session: Session, strategy: str, tip: int) -> Sequence[int]:
    following = col(ChatRow.subscribed), FollowRow.strategy == strategy, DeliveryRow.tip_id == tip
    return session.exec(select(ChatRow.id).join(FollowRow).join(DeliveryRow).where(*following)).all()


def with_message(session: Session, tip: int, *, with_own_bookmakers: bool) -> Sequence[int]:
    """The subscribed chats that have the tip as a message of its own; all, or those that have named bookmakers."""
    query = select(ChatRow.id).join(DeliveryRow).where(DeliveryRow.tip_id == tip, col(ChatRow.subscribed))
    if with_own_bookmakers:
        query = query.where(func.json_array_length(ChatRow.preferences, "$.bookmakers") > 0)
    return session.exec(query.where(col(DeliveryRow.message_id).is_not(None))).all()
