"""Subscribers, what they follow, and their preferences."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec
from sqlmodel import Session, col, delete, func, select, update

from betting.preferences import Preferences
from betting.tips.slim import is_slim, slim_follows
from storage.db.driver import connection_of, execute
from storage.db.tables import (
    BankrollRow,
    ChatRow,
    DeliveryRow,
    FollowRow,
    OutboxRow,
    OwnBetRow,
    SavedSystemRow,
    SystemDraftRow,
    TeamFollowRow,
    TeamNewsRow,
)
from storage.money import ledger, wagers
from storage.upkeep import erasure, opt_outs
from storage.upkeep.opt_outs import OptOut

_PREFERENCES = msgspec.json.Decoder(Preferences)


@dataclass(frozen=True, slots=True)
class Chat:
    id: int
    subscribed: bool
    topic: int | None
    preferences: Preferences
    bankroll: int  # the current one
    follows: frozenset[str]  # strategies, with the slim ones that its other choices bring
    joined: str  # when its first bankroll was opened, as that is stored


def find(session: Session, chat: int) -> Chat | None:
    sql = """SELECT subscribed, topic, preferences, (SELECT max(id) FROM bankroll WHERE chat_id = chat.id),
        (SELECT json_group_array(strategy) FROM follow WHERE chat_id = chat.id),
        (SELECT min(opened_at) FROM bankroll WHERE chat_id = chat.id) FROM chat WHERE id = ?"""
    if not (row := execute(session, sql, chat).fetchone()):
        return None
    subscribed, topic, preferences, bankroll, follows, joined = row
    strategies = frozenset(msgspec.json.decode(follows))
    return Chat(chat, bool(subscribed), topic, _PREFERENCES.decode(preferences), bankroll, strategies, str(joined))


def subscribe(
    session: Session, chat: int, topic: int | None, preferences: Preferences, strategies: Iterable[str], now: datetime
) -> None:
    """Subscribe a chat, and open its bankroll if it is new.

    A chat that comes back keeps its bankroll and its choices.
    """
    row = session.get(ChatRow, chat)
    if row is None:
        row = ChatRow(id=chat, preferences=msgspec.json.encode(preferences).decode())
        session.add(row)
        session.flush()
        session.add_all(FollowRow(chat_id=chat, strategy=strategy) for strategy in strategies)
        ledger.open_bankroll(session, chat, now)
    else:
        opt_outs.note(session, chat, OptOut.RESUMED)
    row.subscribed, row.topic, row.digest_at = True, topic, _PREFERENCES.decode(row.preferences).next_digest(now)


def unsubscribe(session: Session, chat: int) -> None:
    opt_outs.note(session, chat, OptOut.STOPPED)
    session.exec(update(ChatRow).where(col(ChatRow.id) == chat).values(subscribed=False, digest_at=None))
    session.exec(delete(OutboxRow).where(col(OutboxRow.chat_id) == chat))


def forget(session: Session, chat: int) -> None:
    """Erase a chat and all that belongs to it.

    Its follows, deliveries, bankrolls, bets, own bets and ledger go with it, and the wagers that it alone held.

    A private chat's id is its user's, so what groups hold of that user goes too, even if he has never subscribed.
    """
    opt_outs.note(session, chat, OptOut.ERASED)
    opt_outs.note_member(session, chat)
    wagers.retire_ids(session)
    erasure.erase_chat(connection_of(session), chat)
    session.expunge_all()


def renumber(session: Session, old: int, new: int) -> None:
    """Move a group's rows to the id that it has as a supergroup. Telegram reports that change more than once."""
    row = session.get(ChatRow, old)
    if row is None:
        return
    if session.get(ChatRow, new):  # it has subscribed afresh, so that bankroll is the current one
        session.exec(delete(FollowRow).where(col(FollowRow.chat_id) == old))
    else:
        session.add(ChatRow.model_validate(row.model_dump() | {"id": new}))
        session.flush()
    session.exec(update(OwnBetRow).where(col(OwnBetRow.chat_id) == old).values(message_id=None))  # numbered anew
    for table in (FollowRow, BankrollRow, OwnBetRow, OutboxRow):
        session.exec(update(table).where(col(table.chat_id) == old).values(chat_id=new))
    for keyed in (TeamFollowRow, TeamNewsRow, SavedSystemRow, SystemDraftRow):
        session.exec(update(keyed).prefix_with("OR IGNORE").where(col(keyed.chat_id) == old).values(chat_id=new))
    # The old group's messages cannot be edited from the new one.
    told = update(DeliveryRow).prefix_with("OR IGNORE").where(col(DeliveryRow.chat_id) == old)
    session.exec(told.values(chat_id=new, message_id=None))
    session.delete(row)


def set_preferences(session: Session, chat: int, preferences: Preferences, now: datetime) -> None:
    row = session.get_one(ChatRow, chat)
    before, row.preferences = _PREFERENCES.decode(row.preferences), msgspec.json.encode(preferences).decode()
    if row.subscribed and (before.zone, before.digest) != (preferences.zone, preferences.digest):
        row.digest_at = preferences.next_digest(now)
    if before.min_edge != preferences.min_edge:
        _follow_slim(session, chat)


def set_topic(session: Session, chat: int, topic: int | None) -> None:
    session.get_one(ChatRow, chat).topic = topic


def set_follow(session: Session, chat: int, strategy: str, follows: bool) -> None:
    row = session.get(FollowRow, (chat, strategy))
    if follows and row is None:
        session.add(FollowRow(chat_id=chat, strategy=strategy))
    elif row and not follows:
        session.delete(row)
    _follow_slim(session, chat)


def _follow_slim(session: Session, chat: int) -> None:
    """Store the slim strategies as follows, so that their tips are sent and booked like any others."""
    rows = {row.strategy: row for row in session.exec(select(FollowRow).where(FollowRow.chat_id == chat))}
    wanted = slim_follows(rows, _PREFERENCES.decode(session.get_one(ChatRow, chat).preferences).min_edge)
    session.add_all(FollowRow(chat_id=chat, strategy=strategy) for strategy in wanted - rows.keys())
    for strategy in filter(is_slim, rows.keys() - wanted):
        session.delete(rows[strategy])
    session.flush()


def is_followed(session: Session, strategy: str) -> bool:
    sql = "SELECT 1 FROM follow CROSS JOIN chat ON chat.id = chat_id WHERE strategy = ? AND subscribed LIMIT 1"
    return execute(session, sql, strategy).fetchone() is not None


def count_subscribed(session: Session) -> int:
    return session.exec(select(func.count()).where(col(ChatRow.subscribed))).one()


def named_bookmakers(session: Session, sport: str) -> dict[str, int]:
    """Return how many of the subscribed chats that follow this sport have named each bookmaker."""
    sql = """SELECT value, count(*) FROM chat, json_each(preferences, '$.bookmakers') WHERE subscribed
        AND EXISTS (SELECT 1 FROM follow WHERE chat_id = chat.id AND strategy LIKE ?) GROUP BY value ORDER BY value"""
    return dict(execute(session, sql, f"{sport}/%").fetchall())


def digests_due(session: Session, now: datetime, limit: int | None = None) -> Sequence[int]:
    return session.exec(select(ChatRow.id).where(col(ChatRow.digest_at) <= now).limit(limit)).all()


def is_digest_due(session: Session, chat: int, now: datetime) -> bool:
    """Say whether the chat's digest is due, and the digest job has yet to call for it."""
    due = session.exec(select(ChatRow.id).where(ChatRow.id == chat, col(ChatRow.digest_at) <= now))
    return due.first() is not None


def advance_digests(session: Session, chats: Collection[int], now: datetime) -> list[int]:
    """Move these chats' digests on to their next time, and return the chats that were still due."""
    rows = session.exec(select(ChatRow).where(col(ChatRow.id).in_(chats), col(ChatRow.digest_at) <= now)).all()
    for row in rows:
        row.digest_at = _PREFERENCES.decode(row.preferences).next_digest(now)
    return [row.id for row in rows]
