"""Deleting what nothing needs any more."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import TypeVar

from sqlmodel import Session, col, delete, func, select

from betting.events.facts import Role
from storage.chats import saved_systems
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
from storage.events import edges, links, quotes
from storage.money import wagers
from storage.upkeep import erasure

T = TypeVar("T")

OLD_NEWS = timedelta(days=7)  # past its deadline
OLD_PRICES = timedelta(days=30)  # after their event


def prune(database: Database, now: datetime) -> int:
    """Delete what is no longer needed, and return the number of rows that went."""
    long_ago, last_week = now - OLD_PRICES, now - OLD_NEWS

    def in_batches(
        find: Callable[[Session, datetime], Sequence[T]], remove: Callable[[Session, Sequence[T]], int], size: int
    ) -> int:
        with database.read() as session:
            found, removed = find(session, long_ago), 0
        for batch in batches(found, size):
            with database.write() as session:
                removed += remove(session, batch)
        return removed

    with database.write() as session:
        # Only a sport that is imported but not run leaves its events marked as changed.
        session.exec(delete(ChangedEventRow).where(col(ChangedEventRow.at) < long_ago))
        # Only a sport that has been turned off leaves its tips open past their start.
        started = select(TipRow.id).join(WagerRow).where(WagerRow.start < last_week)
        session.exec(delete(OpenTipRow).where(col(OpenTipRow.tip_id).in_(started)))
        rows = session.exec(delete(OutboxRow).where(col(OutboxRow.deadline) < last_week)).rowcount
        rows += links.delete_before(session, last_week.date())
    rows += in_batches(lambda session, before: quotes.with_long_history(session, before.date()), _thin_quotes, 2)
    rows += in_batches(lambda session, before: edges.needless(session, now, before), edges.delete, 2000)
    rows += in_batches(_needless_snapshots, _delete_facts, 500)
    rows += in_batches(_tips_told, _delete_deliveries, 1)  # one tip can have a delivery for every chat
    rows += in_batches(saved_systems.never_played, saved_systems.remove, 200)
    return rows + in_batches(_unused_wagers, wagers.delete_unused, 200)


def _thin_quotes(session: Session, histories: Sequence[tuple[int, int]]) -> int:
    return sum(quotes.thin(session, quote, event, keep=_wagers_priced_at(session, event)) for quote, event in histories)


def _delete_facts(session: Session, ids: Sequence[int]) -> int:
    return session.exec(delete(FactRow).where(col(FactRow.id).in_(ids))).rowcount


def _tips_told(session: Session, before: datetime) -> Sequence[int]:
    return session.exec(select(DeliveryRow.tip_id).where(DeliveryRow.told_at < before).distinct()).all()


def _delete_deliveries(session: Session, tips: Sequence[int]) -> int:
    is_closed = col(DeliveryRow.tip_id).not_in(select(OpenTipRow.tip_id))
    return session.exec(delete(DeliveryRow).where(col(DeliveryRow.tip_id).in_(tips), is_closed)).rowcount


def _unused_wagers(session: Session, before: datetime) -> list[int]:
    """Return the wagers that nothing names any more, as their deliveries have been pruned."""
    started = session.exec(select(WagerRow.id).where(WagerRow.start < before)).all()
    return erasure.unused_wagers(connection_of(session), started)


def _needless_snapshots(session: Session, before: datetime) -> list[int]:
    """Return the ids of the snapshots of pool shares that can go, in the rounds that ended before this instant."""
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
    """Keep the first, each hour's last, and any that a wager was priced at. `known_at` is by id, earliest first."""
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
