"""The tips that have yet to start, each with where it can be had. `jobs/publishing/publish.py` decides that."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, delete, select

from betting.bets.wagers import Tip
from betting.tips.availability import Availability
from betting.tips.journal import PUBLISHED
from storage.db.driver import JSON_LIST, execute, execute_many, stored_instant
from storage.db.tables import JournalRow, OpenTipRow, TipRow, WagerRow
from storage.tips import journal

_AVAILABILITY = msgspec.json.Decoder(Availability)


@dataclass(frozen=True, slots=True)
class StoredTip:
    id: int
    sport: str
    strategy: str  # with its sport: "football/daily"
    tip: Tip
    availability: Availability
    revision: int  # it rises each time that the tip is decided


class Revision(NamedTuple):
    number: int
    is_marked: bool  # an event of the tip has changed since it was decided


def read(session: Session, sport: str | None = None, ids: Collection[int] | None = None) -> list[StoredTip]:
    """Return the open tips in the order of publication."""
    names = col(TipRow.id), col(WagerRow.sport), col(TipRow.strategy), col(OpenTipRow.revision)
    query = select_columns(*names, col(JournalRow.body), col(WagerRow.body), col(OpenTipRow.body))
    query = query.select_from(OpenTipRow).join(TipRow).join(WagerRow).join(JournalRow)
    query = query.where(col(JournalRow.kind) == PUBLISHED, col(TipRow.id).in_(select(OpenTipRow.tip_id)))
    if sport:
        query = query.where(col(WagerRow.sport) == sport)
    if ids is not None:
        query = query.where(col(TipRow.id).in_(ids))
    rows = session.connection().execute(query.order_by(col(TipRow.id)))
    return [
        StoredTip(number, own, strategy, journal.tip_of(entry, wager), _AVAILABILITY.decode(body), revision)
        for number, own, strategy, revision, entry, wager, body in rows
    ]


def revisions(session: Session, now: datetime, ids: Iterable[int] | None = None) -> dict[int, Revision]:
    """Return the revision of each open tip, or of each of these that is open."""
    sql = """SELECT tip_id, revision, EXISTS (SELECT 1 FROM leg WHERE wager_id = tip.wager_id
            AND +event_id IN (SELECT event_id FROM changed_event WHERE at <= ?))
        FROM open_tip CROSS JOIN tip ON tip.id = tip_id"""
    values = [stored_instant(now)]
    if ids is not None:
        sql += f" WHERE tip_id IN {JSON_LIST}"
        values.append(json.dumps([*ids]))
    return {tip: Revision(number, bool(marked)) for tip, number, marked in execute(session, sql, *values)}


def revision(session: Session, sport: str) -> tuple[object, ...]:
    """Return a value that changes with every entry in the journal, and with any change of the sport's open tips."""
    query = """SELECT (SELECT max(id) FROM journal), count(*), total(revision) FROM open_tip
        CROSS JOIN tip ON tip.id = tip_id WHERE strategy LIKE ?"""
    return tuple(execute(session, query, f"{sport}/%").fetchone())


def untold_events(session: Session, chat: int) -> list[int]:
    """Return the events with an open tip that the chat follows and has not had."""
    sql = """SELECT DISTINCT event_id FROM open_tip CROSS JOIN tip ON tip.id = tip_id CROSS JOIN leg USING (wager_id)
        WHERE NOT EXISTS (SELECT 1 FROM delivery WHERE chat_id = ?1 AND tip_id = open_tip.tip_id)
        AND strategy IN (SELECT strategy FROM follow WHERE chat_id = ?1)"""
    return [event for (event,) in execute(session, sql, chat)]


def on_events(session: Session, events: Sequence[int]) -> list[int]:
    """Return the ids of the tips on these events, open or not."""
    sql = f"SELECT id FROM tip JOIN leg USING (wager_id) WHERE event_id IN {JSON_LIST}"
    return [tip for (tip,) in execute(session, sql, json.dumps(events))]


def save(session: Session, decided: dict[int, Availability]) -> None:
    sql = """INSERT INTO open_tip (tip_id, body, revision) VALUES (?, ?, 1)
        ON CONFLICT (tip_id) DO UPDATE SET body = excluded.body, revision = revision + 1"""
    execute_many(session, sql, [(tip, msgspec.json.encode(each).decode()) for tip, each in decided.items()])


def close(session: Session, tips: Collection[int]) -> None:
    if tips:
        session.exec(delete(OpenTipRow).where(col(OpenTipRow.tip_id).in_(tips)))
