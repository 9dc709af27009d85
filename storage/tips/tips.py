"""Published tips by their ids, whether or not they are still open."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlmodel import Session, col

from betting.bets.wagers import Tip
from betting.tips.journal import PUBLISHED
from storage.db.tables import JournalRow, TipRow, WagerRow
from storage.tips import journal


@dataclass(frozen=True, slots=True)
class PublishedTip:
    strategy: str  # with its sport: "football/daily"
    tip: Tip
    at: datetime


def by_id(session: Session, ids: Collection[int]) -> dict[int, PublishedTip]:
    columns = col(TipRow.id), col(TipRow.strategy), col(JournalRow.at), col(JournalRow.body), col(WagerRow.body)
    query = select(*columns).select_from(TipRow).join(WagerRow).join(JournalRow)
    query = query.where(col(JournalRow.kind) == PUBLISHED, col(TipRow.id).in_(ids))
    return {
        number: PublishedTip(strategy, journal.tip_of(entry, wager), at)
        for number, strategy, at, entry, wager in session.connection().execute(query)
    }
