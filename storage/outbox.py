"""Which chats have news."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import insert
from sqlmodel import Session, col, delete, or_, select

from storage.tables import ChatRow, FollowRow, OutboxRow

UNHURRIED = timedelta(hours=6)  # news with no start to beat gives way to tips that start sooner than this
LONGEST_WAIT = 60  # seconds between attempts


class News(StrEnum):
    TIPS = "tips"
    RESULTS = "results"
    DIGEST = "digest"
    NOTICE = "notice"


def post(session: Session, chats: Iterable[int], kind: News, deadline: datetime, text: str = "") -> None:
    if rows := [{"chat_id": chat, "kind": kind, "deadline": deadline, "text": text} for chat in chats]:
        session.connection().execute(insert(OutboxRow), rows)


def followers(session: Session, strategy: str) -> Sequence[int]:
    following = col(ChatRow.subscribed), FollowRow.strategy == strategy
    return session.exec(select(ChatRow.id).join(FollowRow).where(*following)).all()


def next_chats(session: Session, now: datetime, limit: int, only: int | None = None) -> list[int]:
    """The chats to write to next, the earliest deadline first."""
    ready = or_(col(OutboxRow.retry_at).is_(None), col(OutboxRow.retry_at) <= now)
    query = select(OutboxRow.chat_id).where(ready).order_by(col(OutboxRow.deadline), col(OutboxRow.id))
    query = query if only is None else query.where(OutboxRow.chat_id == only)
    return list(dict.fromkeys(session.exec(query.limit(limit))))


def pending(session: Session, chat: int) -> Sequence[OutboxRow]:
    return session.exec(select(OutboxRow).where(OutboxRow.chat_id == chat).order_by(col(OutboxRow.id))).all()


def clear(session: Session, rows: Collection[int]) -> None:
    session.connection().execute(delete(OutboxRow).where(col(OutboxRow.id).in_(rows)))


def defer(session: Session, chat: int, now: datetime) -> None:
    """Try this chat again later, and later still each time."""
    for row in pending(session, chat):
        row.attempts += 1
        row.retry_at = now + timedelta(seconds=min(2 ** min(row.attempts, 10), LONGEST_WAIT))
