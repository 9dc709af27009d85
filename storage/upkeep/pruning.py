"""Deleting what nothing needs any more."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from itertools import groupby

from sqlmodel import Session, col, delete, func, select

from betting.events.facts import Role
from storage.db.database import Database, batches
from storage.db.driver import connection_of
from storage.db.tables import (
    ChangedEventRow,
    DeliveryRow,
    EventRow,
    FactRow,
    LegRow,
    OpenTipRow,
    OutboxRow,
    TipRow,
    WagerRow,
)
from storage.events import quotes
from storage.money import wagers
from storage.upkeep import erasure

OLD_NEWS = timedelta(days=7)  # past its deadline
OLD_PRICES = timedelta(days=30)  # after their event


def prune(database: Database, now: datetime) -> int:
    """Returns the number of rows."""
    long_ago = now - OLD_PRICES
    _prune_marks(database, long_ago)
    _close_tips(database, now - OLD_NEWS)
    return (
        _prune_outbox(database, now - OLD_NEWS)
        + _prune_quotes(database, long_ago)
        + _prune_pool_shares(database, long_ago)
        + _prune_deliveries(database, long_ago)
        + _prune_wagers(database, long_ago)
    )


def _prune_marks(database: Database, before: datetime) -> None:
    """Only a sport that is imported but not run leaves its events marked as changed."""
    with database.write() as session:
        session.exec(delete(ChangedEventRow).where(col(ChangedEventRow.at) < before))


def _close_tips(database: Database, before: datetime) -> None:
    """Only a sport that has been turned off leaves its tips open past their start."""
    started = select(TipRow.id).join(WagerRow).where(WagerRow.start < before)
    with database.write() as session:
        session.exec(delete(OpenTipRow).where(col(OpenTipRow.tip_id).in_(started)))


def _prune_outbox(database: Database, before: datetime) -> int:
    with database.write() as session:
        return session.exec(delete(OutboxRow).where(col(OutboxRow.deadline) < before)).rowcount


def _prune_quotes(database: Database, before: datetime) -> int:
    with database.read() as session:
        long_histories = quotes.with_long_history(session, before.date())
    rows = 0
    for batch in batches(long_histories, 2):
        with database.write() as session:
            for quote, event in batch:
                rows += quotes.thin(session, quote, event, keep=_wagers_priced_at(session, event))
    return rows


def _prune_pool_shares(database: Database, before: datetime) -> int:
    with database.read() as session:
        needless = _needless_snapshots(session, before)
    rows = 0
    for batch in batches(needless, 500):
        with database.write() as session:
            rows += session.exec(delete(FactRow).where(col(FactRow.id).in_(batch))).rowcount
    return rows


def _prune_deliveries(database: Database, before: datetime) -> int:
    """Those of old tips that are no longer open. One tip can have a delivery for every chat, so each gets a write."""
    with database.read() as session:
        old_tips = session.exec(select(DeliveryRow.tip_id).where(DeliveryRow.told_at < before).distinct()).all()
    is_closed = col(DeliveryRow.tip_id).not_in(select(OpenTipRow.tip_id))
    rows = 0
    for batch in batches(old_tips, 1):
        with database.write() as session:
            rows += session.exec(delete(DeliveryRow).where(col(DeliveryRow.tip_id).in_(batch), is_closed)).rowcount
    return rows


def _prune_wagers(database: Database, before: datetime) -> int:
    """Those that nothing names any more, as their deliveries have been pruned."""
    with database.read() as session:
        started = session.exec(select(WagerRow.id).where(WagerRow.start < before)).all()
        unused = erasure.unused_wagers(connection_of(session), started)
    rows = 0
    for batch in batches(unused, 200):
        with database.write() as session:
            rows += wagers.delete_unused(session, batch)
    return rows


def _needless_snapshots(session: Session, before: datetime) -> list[int]:
    """The ids of the snapshots of pool shares that can go, in the rounds that ended before this instant."""
    series = col(FactRow.event_id), col(FactRow.kind), col(FactRow.origin)
    is_snapshot = FactRow.role == Role.PRICE
    old_rounds = (
        select(FactRow.event_id)
        .join(EventRow)
        .where(is_snapshot, col(EventRow.ended), EventRow.last_day < before.date())
        .group_by(*series)
        .having(func.count() > 2)
    )
    snapshots = (
        select(FactRow)
        .where(is_snapshot, col(FactRow.event_id).in_(old_rounds))
        .order_by(*series, col(FactRow.known_at), col(FactRow.id))
    )
    rows = session.connection().execute(snapshots).all()
    needless: list[int] = []
    for (event, _, _), of_series in groupby(rows, lambda row: (row.event_id, row.kind, row.origin)):
        known_at = {row.id: row.known_at for row in of_series}
        needless += known_at.keys() - _snapshots_to_keep(known_at, _wagers_priced_at(session, event))
    return needless


def _snapshots_to_keep(known_at: Mapping[int, datetime], priced_at: Iterable[datetime]) -> set[int]:
    """The first, each hour's last, and any that a wager was priced at. `known_at` is by id, from the earliest on."""
    ids = list(known_at)
    last_by_hour = {at.replace(minute=0, second=0, microsecond=0): snapshot for snapshot, at in known_at.items()}
    kept = {ids[0], *last_by_hour.values(), max(ids)}  # SQLite would use the highest id again if it went
    for instant in priced_at:
        if known_by_then := [snapshot for snapshot in ids if known_at[snapshot] <= instant]:
            kept.add(known_by_then[-1])
    return kept


def _wagers_priced_at(session: Session, event: int) -> list[datetime]:
    bodies = select(WagerRow.body).join(LegRow).where(LegRow.event_id == event)
    return [wagers.wager_of(body).priced_at for body in session.exec(bodies)]
