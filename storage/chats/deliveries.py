"""Which chat got which tip, and in which message."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlmodel import Session, col, func, or_, select

from betting.bets.money import Money
from betting.bets.wagers import Wager
from betting.preferences import Preferences
from betting.tips.updates import Refresh, value_offers
from storage.db.driver import JSON_LIST, execute, stored_instant
from storage.db.state import State
from storage.db.tables import ChatRow, DeliveryRow, FollowRow

_REFRESHES = State("refreshes", dict[int, Refresh])  # by sport, and then by tip


class StoredPick(msgspec.Struct, frozen=True, array_like=True):
    tips: tuple[int, ...]  # one for each strategy that made it
    wager: int
    stake: Money


class PickList(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a message of picks said. The field names are the stored format."""

    picks: tuple[StoredPick, ...] = ()


class Said(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a chat has heard of a value tip, beside its terms. The field names are the stored format."""

    at: datetime | None = None  # when its message was last written
    price: tuple[str, float, float] | None = None  # the bookmaker, odds and edge that an edit has put there
    known: tuple[str, ...] = ()  # the chat's bookmakers at which it was value when it was pushed
    replaced: tuple[int, ...] = ()  # its earlier messages, until they are edited to say so

    @classmethod
    def pushed(cls, offers: Iterable[Wager], bookmakers: Collection[str], now: datetime) -> "Said":
        value = value_offers(offers, bookmakers) if bookmakers else ()
        return cls(now, known=tuple(sorted(offer.bookmaker for offer in value)))

    def is_written_since(self, instant: datetime, now: datetime) -> bool:
        """Say whether the message was last written at or after this instant.

        A stamp in the future does not count, as the clock has then been set back.
        """
        return self.at is not None and instant <= self.at <= now


_SAID, _NOTHING_SAID = msgspec.json.Decoder(Said), Said()


class Holders(NamedTuple):
    """A set of chats that have the same bookmakers, and have heard the same of a value tip."""

    chats: list[int]
    wager: int
    known: list[str]
    bookmakers: list[str]


@dataclass(frozen=True, slots=True)
class Delivery:
    tip: int
    wager: int | None = None  # the terms that were told, if they were value
    message: int | None = None  # if the tip has one of its own, which can be edited
    gone: bool = False  # that message says so
    start: datetime | None = None  # the tip's, when that message was last edited
    picks: PickList | None = None  # if it is the first tip in such a message
    said: Said = _NOTHING_SAID


def of_tips(session: Session, chat: int, tips: Iterable[int]) -> dict[int, Delivery]:
    """Return those of the tips that the chat has had, by their ids."""
    sql = f"""SELECT tip_id, wager_id, message_id, gone, start || 'Z', said FROM delivery
        WHERE chat_id = ? AND tip_id IN {JSON_LIST}"""
    return {
        tip: Delivery(tip, wager, message, bool(gone), start and datetime.fromisoformat(start),
                      said=_SAID.decode(said) if said else _NOTHING_SAID)
        for tip, wager, message, gone, start, said in execute(session, sql, chat, json.dumps([*tips]))
    }  # fmt: skip


def add(session: Session, chat: int, delivered: Collection[Delivery], now: datetime) -> None:
    """Note that the chat has had these tips. A chat that has been erased meanwhile gets no row.

    A value tip that is told again takes its new terms and message.
    """
    sql = """INSERT INTO delivery (chat_id, tip_id, wager_id, message_id, picks, said, told_at, gone)
        SELECT id, ?, ?, ?, ?, ?, ?, 0 FROM chat WHERE id = ?
        ON CONFLICT DO UPDATE SET wager_id = excluded.wager_id, message_id = excluded.message_id,
            said = excluded.said, gone = 0, start = NULL WHERE excluded.wager_id IS NOT NULL"""
    for each in delivered:
        picks, said = each.picks and _json(each.picks), _json(each.said) if each.wager else None
        execute(session, sql, each.tip, each.wager, each.message, picks, said, stored_instant(now), chat)


def mark_edited(session: Session, chat: int, edited: Delivery) -> None:
    sql = "UPDATE delivery SET gone = ?, start = ?, said = ? WHERE chat_id = ? AND tip_id = ?"
    start = edited.start and stored_instant(edited.start)
    execute(session, sql, edited.gone, start, _json(edited.said), chat, edited.tip)


def holders(session: Session, tip: int) -> list[Holders]:
    """Return the subscribed chats that have been told of this tip as value."""
    sql = """SELECT json_group_array(chat_id), wager_id, coalesce(json_extract(said, '$.known'), '[]'),
            coalesce(json_extract(preferences, '$.bookmakers'), '[]')
        FROM delivery CROSS JOIN chat ON chat.id = chat_id
        WHERE tip_id = ? AND +wager_id IS NOT NULL AND subscribed GROUP BY 2, 3, 4"""
    return [
        Holders(json.loads(chats), wager, json.loads(known), json.loads(bookmakers))
        for chats, wager, known, bookmakers in execute(session, sql, tip)
    ]


def refreshes(session: Session, sport: str) -> dict[int, Refresh]:
    return _REFRESHES.get(session, sport) or {}


def save_refreshes(session: Session, sport: str, by_tip: dict[int, Refresh]) -> None:
    _REFRESHES.put(session, by_tip, sport)


def _json(value: msgspec.Struct) -> str:
    return msgspec.json.encode(value).decode()


def pick_list(session: Session, chat: int, first_tip: int) -> tuple[PickList, datetime] | None:
    """Return the list of picks that began with this tip, and when the chat was told it."""
    row = session.get(DeliveryRow, (chat, first_tip))
    return (msgspec.json.decode(row.picks, type=PickList), row.told_at) if row and row.picks else None


def chats_with_filters(session: Session) -> dict[Preferences, list[int]]:
    """Return the subscribed chats that narrow down their value tips, by their preferences."""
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
    """Return the subscribed chats that have the tip as a message of its own.

    With `with_own_bookmakers`, return only those that have named bookmakers.
    """
    query = select(ChatRow.id).join(DeliveryRow).where(DeliveryRow.tip_id == tip, col(ChatRow.subscribed))
    if with_own_bookmakers:
        query = query.where(func.json_array_length(ChatRow.preferences, "$.bookmakers") > 0)
    return session.exec(query.where(col(DeliveryRow.message_id).is_not(None))).all()
