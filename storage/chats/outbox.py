"""Which chats have news."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum

import msgspec
from sqlalchemy import insert
from sqlmodel import Session, col, delete, or_, select, update

from betting.events.events import VALUE_HORIZON
from betting.notices import Notice
from storage.db.tables import OutboxRow

UNHURRIED = timedelta(hours=6)  # news with no start to beat gives way to tips that start sooner than this
LAST = VALUE_HORIZON + timedelta(days=1)  # edits give way to every tip
LONGEST_WAIT = 60  # seconds between attempts
MUTED_ATTEMPTS = 6  # enough to reach the longest wait, and too few to count as stuck
SEND_RATE = 28  # messages a second in all; Telegram takes about 30
_NOTICE: msgspec.json.Decoder[Notice] = msgspec.json.Decoder(Notice)


class News(StrEnum):
    TIPS = "tips"
    RESULTS = "results"
    DIGEST = "digest"
    NOTICE = "notice"
    TEAM = "team"  # a followed team's forecast or result
    LEGS = "legs"  # a round in which the chat holds a system has come further; the body is the event's id
    SEAL = "seal"  # of the record, after a day's picks
    EDITS = "edits"  # a tip that the chat has may have lost its value, got it back, or moved


def post(session: Session, chats: Iterable[int], kind: News, deadline: datetime, body: str = "") -> None:
    if rows := [{"chat_id": chat, "kind": kind, "deadline": deadline, "body": body} for chat in chats]:
        session.connection().execute(insert(OutboxRow), rows)


def post_notice(session: Session, chats: Iterable[int], notice: Notice, deadline: datetime) -> None:
    post(session, chats, News.NOTICE, deadline, msgspec.json.encode(notice).decode())


def notice_of(row: OutboxRow) -> Notice:
    return _NOTICE.decode(row.body)


def next_chats(
    session: Session, now: datetime, limit: int, only: int | None = None, skip: Collection[int] = ()
) -> list[int]:
    """The chats to write to next, the earliest deadline first."""
    ready = or_(col(OutboxRow.retry_at).is_(None), col(OutboxRow.retry_at) <= now)
    query = select(OutboxRow.chat_id).where(ready).order_by(col(OutboxRow.deadline), col(OutboxRow.id))
    query = query if only is None else query.where(OutboxRow.chat_id == only)
    query = query.where(col(OutboxRow.chat_id).not_in(skip)) if skip else query
    return list(dict.fromkeys(session.exec(query.limit(limit))))


def pending(session: Session, chat: int) -> Sequence[OutboxRow]:
    return session.exec(select(OutboxRow).where(OutboxRow.chat_id == chat).order_by(col(OutboxRow.id))).all()


def clear(session: Session, rows: Collection[int]) -> None:
    session.connection().execute(delete(OutboxRow).where(col(OutboxRow.id).in_(rows)))


def park(session: Session, rows: Collection[int], now: datetime) -> None:
    """These wait for tips to be decided, which is no failure."""
    if rows:
        later = now + timedelta(seconds=LONGEST_WAIT)
        session.exec(update(OutboxRow).where(col(OutboxRow.id).in_(rows)).values(attempts=0, retry_at=later))


def is_parked(row: OutboxRow, now: datetime) -> bool:
    return not row.attempts and row.retry_at is not None and row.retry_at > now


def unpark(session: Session) -> None:
    parked = col(OutboxRow.attempts) == 0, col(OutboxRow.retry_at).is_not(None)
    session.exec(update(OutboxRow).where(*parked).values(retry_at=None))


def defer(session: Session, chat: int, now: datetime) -> None:
    """Try this chat again later, and later still each time."""
    for row in pending(session, chat):
        row.attempts += 1
        row.retry_at = now + timedelta(seconds=min(2 ** min(row.attempts, 10), LONGEST_WAIT))


def defer_muted(session: Session, chat: int, now: datetime) -> None:
    """A mute is no fault of the bot's, and can last for months. So only the latest row of each kind of news is kept."""
    defer(session, chat, now)
    rows = pending(session, chat)
    latest = {(row.kind, row.body): row for row in rows}
    attempts, retry_at = max(((row.attempts, row.retry_at) for row in rows), default=(0, None))
    for row in rows:
        if row is latest[row.kind, row.body]:
            row.attempts, row.retry_at = min(attempts, MUTED_ATTEMPTS), retry_at
        else:
            session.delete(row)
