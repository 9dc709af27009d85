"""Which chats have news."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

import msgspec
from sqlalchemy import insert
from sqlmodel import Session, col, or_, select, update

from betting.events.events import VALUE_HORIZON
from betting.notices import Notice
from storage.db.driver import execute, execute_many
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
    REMINDER = "reminder"  # to settle an own bet by hand; the body is its number
    TEAM = "team"  # a followed team's forecast or result
    LEGS = "legs"  # a round in which the chat holds a system has come further; the body is the event's id
    SCRATCHED = "scratched"  # a horse in a system that the chat holds; the body is "event:leg:number"
    ALIVE = "alive"  # such a system can win the top prize in the last leg; the body is the event's id
    SYSTEM = "system"  # a member has posted one to the group from the app; the body is "event:digest"
    BETTER = "better"  # a value tip that the chat has had may be worth telling again
    EDITS = "edits"  # a tip that the chat has may have lost its value, got it back, or changed its price or start


class Pending(NamedTuple):
    """A row of the outbox."""

    id: int
    kind: str
    body: str
    deadline: str  # as it is stored, which sorts by time
    attempts: int
    retry_at: datetime | None


def post(session: Session, chats: Iterable[int], kind: News, deadline: datetime, body: str = "") -> None:
    if rows := [{"chat_id": chat, "kind": kind, "deadline": deadline, "body": body} for chat in chats]:
        session.connection().execute(insert(OutboxRow), rows)


def post_notice(session: Session, chats: Iterable[int], notice: Notice, deadline: datetime) -> None:
    post(session, chats, News.NOTICE, deadline, msgspec.json.encode(notice).decode())


def notice_of(row: Pending) -> Notice:
    return _NOTICE.decode(row.body)


def next_chats(
    session: Session, now: datetime, limit: int, only: int | None = None, skip: Collection[int] = ()
) -> list[int]:
    """Return the chats to write to next, the earliest deadline first."""
    ready = or_(col(OutboxRow.retry_at).is_(None), col(OutboxRow.retry_at) <= now)
    query = select(OutboxRow.chat_id).where(ready).order_by(col(OutboxRow.deadline), col(OutboxRow.id))
    query = query if only is None else query.where(OutboxRow.chat_id == only)
    query = query.where(col(OutboxRow.chat_id).not_in(skip)) if skip else query
    return list(dict.fromkeys(session.exec(query.limit(limit))))


def pending(session: Session, chat: int) -> Sequence[Pending]:
    """Return the chat's rows, oldest first."""
    sql = "SELECT id, kind, body, deadline, attempts, retry_at || 'Z' FROM outbox WHERE chat_id = ? ORDER BY id"
    rows = execute(session, sql, chat)
    return [Pending._make([*row, retry_at and datetime.fromisoformat(retry_at)]) for *row, retry_at in rows]


def clear(session: Session, rows: Collection[int]) -> None:
    execute_many(session, "DELETE FROM outbox WHERE id = ?", zip(rows))


def park(session: Session, rows: Collection[int], now: datetime) -> None:
    """Put off rows that wait for tips to be decided, without counting that as a failure."""
    if rows:
        later = now + timedelta(seconds=LONGEST_WAIT)
        session.exec(update(OutboxRow).where(col(OutboxRow.id).in_(rows)).values(attempts=0, retry_at=later))


def is_parked(row: Pending, now: datetime) -> bool:
    return not row.attempts and row.retry_at is not None and row.retry_at > now


def unpark(session: Session) -> None:
    execute(session, "UPDATE outbox SET retry_at = NULL WHERE attempts = 0 AND retry_at IS NOT NULL")


def defer(session: Session, chat: int, now: datetime) -> None:
    """Try this chat again later, and later still each time."""
    for row in pending(session, chat):
        _put_off(session, row.id, row.attempts + 1, now)


def defer_muted(session: Session, chat: int, now: datetime) -> None:
    """Put off a chat that has muted the bot. That can last months, so only the latest row of each news is kept."""
    rows = pending(session, chat)
    latest = {(row.kind, row.body): row.id for row in rows}.values()
    clear(session, [row.id for row in rows if row.id not in latest])
    for number in latest:
        _put_off(session, number, min(max(row.attempts for row in rows) + 1, MUTED_ATTEMPTS), now)


def _put_off(session: Session, row: int, attempts: int, now: datetime) -> None:
    later = now + timedelta(seconds=min(2 ** min(attempts, 10), LONGEST_WAIT))
    session.exec(update(OutboxRow).where(col(OutboxRow.id) == row).values(attempts=attempts, retry_at=later))
