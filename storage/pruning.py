"""Deleting what nothing needs any more."""

from datetime import datetime, timedelta
from itertools import groupby

from sqlmodel import Session, col, delete, func, select

from betting.facts import Role
from storage import wagers
from storage.database import Database, batches
from storage.tables import EventRow, FactRow, LegRow, OutboxRow, WagerRow

OLD_NEWS = timedelta(days=7)  # past its deadline
OLD_PRICES = timedelta(days=30)  # after their event


def prune(database: Database, now: datetime) -> int:
    """Returns the number of rows."""
    with database.write() as session:
        news = session.exec(delete(OutboxRow).where(col(OutboxRow.deadline) < now - OLD_NEWS)).rowcount
    with database.read() as session:
        spent = _spent_prices(session, now)
    for batch in batches(spent, 500):
        with database.write() as session:
            session.exec(delete(FactRow).where(col(FactRow.id).in_(batch)))
    return news + len(spent)


def _spent_prices(session: Session, now: datetime) -> list[int]:
    """Of each origin's snapshots of a long-past event, the first and last stay, and any that a wager was priced at."""
    series = col(FactRow.event_id), col(FactRow.kind), col(FactRow.origin)
    old = FactRow.role == Role.PRICE, col(EventRow.ended), EventRow.last_day < (now - OLD_PRICES).date()
    long = select(FactRow.event_id).join(EventRow).where(*old).group_by(*series).having(func.count() > 2)
    played = select(LegRow.event_id, WagerRow.body).join(WagerRow).where(col(LegRow.event_id).in_(long))
    priced = [(event, wagers.wager_of(body).priced_at) for event, body in session.exec(played)]
    taken = {event: [at for _, at in its] for event, its in groupby(sorted(priced), lambda pair: pair[0])}
    snapshots = select(FactRow).where(FactRow.role == Role.PRICE, col(FactRow.event_id).in_(long))
    rows = session.connection().execute(snapshots.order_by(*series, col(FactRow.known_at), col(FactRow.id)))
    spent: list[int] = []
    for (event, *_), its in groupby(rows, lambda row: (row.event_id, row.kind, row.origin)):
        known = {row.id: row.known_at for row in its}
        first, last = next(iter(known)), next(reversed(known))
        rank = (next((n for n in reversed(known) if known[n] <= at), first) for at in taken.get(event, ()))
        spent += known.keys() - {first, last, max(known), *rank}  # the highest id stays, so that none comes again
    return spent
