"""The tips that have yet to start, each with where it can be had. `jobs/publishing/publish.py` decides that."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import msgspec
from sqlalchemy import select as select_columns
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Session, col, delete, select

from betting.bets.wagers import Tip
from betting.tips.availability import Availability
from betting.tips.journal import PUBLISHED
from storage.db.driver import execute
from storage.db.tables import ChangedEventRow, JournalRow, LegRow, OpenTipRow, TipRow, WagerRow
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


def read(session: Session, sport: str | None = None, ids: Collection[int] | None = None) -> list[StoredTip]:
    """In the order of publication."""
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


def revisions(session: Session) -> dict[int, int]:
    return dict(session.exec(select(OpenTipRow.tip_id, OpenTipRow.revision)).all())


def revision(session: Session, sport: str) -> tuple[object, ...]:
    """Return a value that changes with every entry in the journal, and with any change of the sport's open tips."""
    query = """SELECT (SELECT max(id) FROM journal), count(*), total(revision) FROM open_tip
        CROSS JOIN tip ON tip.id = tip_id WHERE strategy LIKE ?"""
    return tuple(execute(session, query, f"{sport}/%").fetchone())


def undecided(session: Session, now: datetime) -> set[int]:
    """The tips on events that have changed since."""
    changed = select(ChangedEventRow.event_id).where(ChangedEventRow.at <= now)
    on_them = select(LegRow.wager_id).where(col(LegRow.event_id).in_(changed))
    return set(session.exec(select(OpenTipRow.tip_id).join(TipRow).where(col(TipRow.wager_id).in_(on_them))))


def events(session: Session) -> set[int]:
    tipped = select(TipRow.wager_id).where(col(TipRow.id).in_(select(OpenTipRow.tip_id)))
    return set(session.exec(select(LegRow.event_id).where(col(LegRow.wager_id).in_(tipped))))


def save(session: Session, decided: dict[int, Availability]) -> None:
    if rows := [{"tip_id": tip, "body": msgspec.json.encode(each).decode()} for tip, each in decided.items()]:
        new = insert(OpenTipRow).values(revision=1)
        changes = {"body": new.excluded.body, "revision": col(OpenTipRow.revision) + 1}
        session.connection().execute(new.on_conflict_do_update(["tip_id"], set_=changes), rows)


def close(session: Session, tips: Collection[int]) -> None:
    if tips:
        session.exec(delete(OpenTipRow).where(col(OpenTipRow.tip_id).in_(tips)))
