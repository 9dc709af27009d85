"""Deleting what nothing needs any more."""

from datetime import datetime, timedelta
from itertools import groupby

from sqlmodel import Session, col, delete, func, select

from betting.facts import Role
from storage import quotes, wagers
from storage.database import Database, batches
from storage.tables import ChangedEventRow, DeliveryRow, EventRow, FactRow, LegRow, OpenTipRow, OutboxRow, WagerRow

OLD_NEWS = timedelta(days=7)  # past its deadline
OLD_PRICES = timedelta(days=30)  # after their event


def prune(database: Database, now: datetime) -> int:
    """Returns the number of rows."""
    with database.write() as session:
        rows = session.exec(delete(OutboxRow).where(col(OutboxRow.deadline) < now - OLD_NEWS)).rowcount
        # Only a sport that is imported but not run leaves these.
        session.exec(delete(ChangedEventRow).where(col(ChangedEventRow.at) < now - OLD_PRICES))
    with database.read() as session:
        long = quotes.with_long_history(session, (now - OLD_PRICES).date())
        shares = _spent_shares(session, now)
        tips = session.exec(select(DeliveryRow.tip_id).where(DeliveryRow.told_at < now - OLD_PRICES).distinct()).all()
    for batch in batches(long, 2):
        with database.write() as session:
            rows += sum(quotes.thin(session, quote, _priced_at(session, event)) for quote, event in batch)
    for spent in batches(shares, 500):
        with database.write() as session:
            rows += session.exec(delete(FactRow).where(col(FactRow.id).in_(spent))).rowcount
    for closed in batches(tips, 1):
        with database.write() as session:
            old = col(DeliveryRow.tip_id).in_(closed), col(DeliveryRow.tip_id).not_in(select(OpenTipRow.tip_id))
            rows += session.exec(delete(DeliveryRow).where(*old)).rowcount
    return rows


def _priced_at(session: Session, event: int) -> list[datetime]:
    played = select(WagerRow.body).join(LegRow).where(LegRow.event_id == event)
    return [wagers.wager_of(body).priced_at for body in session.exec(played)]


def _spent_shares(session: Session, now: datetime) -> list[int]:
    """Of each origin's snapshots of a long-past round, the first and last stay, and any that a wager was priced at."""
    series = col(FactRow.event_id), col(FactRow.kind), col(FactRow.origin)
    old = FactRow.role == Role.PRICE, col(EventRow.ended), EventRow.last_day < (now - OLD_PRICES).date()
    long = select(FactRow.event_id).join(EventRow).where(*old).group_by(*series).having(func.count() > 2)
    snapshots = select(FactRow).where(FactRow.role == Role.PRICE, col(FactRow.event_id).in_(long))
    rows = session.connection().execute(snapshots.order_by(*series, col(FactRow.known_at), col(FactRow.id))).all()
    spent: list[int] = []
    for (event, *_), its in groupby(rows, lambda row: (row.event_id, row.kind, row.origin)):
        known = {row.id: row.known_at for row in its}
        first, last = next(iter(known)), next(reversed(known))
        standing = (next((n for n in reversed(known) if known[n] <= at), first) for at in _priced_at(session, event))
        spent += known.keys() - {first, last, max(known), *standing}  # the highest id stays, so that none comes again
    return spent
