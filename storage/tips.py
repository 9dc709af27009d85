"""Published tips, which are the strategies' public records."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, func, select

from betting.errors import UserError
from betting.wagers import Bet, Tip
from storage import marks, wagers
from storage.tables import TipRow, WagerRow

REPLAY = "replay"


@dataclass(frozen=True, slots=True)
class Published:
    id: int
    sport: str
    strategy: str  # with its sport: "football/daily"
    wager_id: int
    tip: Tip


def publish(session: Session, sport: str, strategy: str, tip: Tip, now: datetime) -> None:
    wager = wagers.intern(session, sport, tip.wager)
    session.add(
        TipRow(strategy=strategy, wager_id=wager, stake=tip.stake, published_at=now, note=tip.note, preface=tip.preface)
    )


def not_started(session: Session, now: datetime) -> list[Published]:
    """In the order of publication."""
    query = select(TipRow, WagerRow).join(WagerRow).where(WagerRow.start > now, col(WagerRow.outcome).is_(None))
    return [
        Published(
            tip.id, row.sport, tip.strategy, row.id, Tip(wagers.wager_of(row.body), tip.stake, tip.note, tip.preface)
        )
        for tip, row in session.exec(query.order_by(col(TipRow.id)))
    ]


def newest(session: Session) -> int:
    return session.exec(select(func.max(TipRow.id))).one() or 0


def record(session: Session, strategy: str | None = None) -> list[Bet]:
    """One strategy's tips, or every strategy's, oldest first."""
    query = select(TipRow, WagerRow.body, WagerRow.outcome).join(WagerRow).order_by(col(TipRow.id))
    rows = session.exec(query.where(TipRow.strategy == strategy) if strategy else query)
    return [
        Bet(tip.id, tip.strategy, tip.published_at, wagers.wager_of(body), tip.stake, wagers.outcome_of(outcome))
        for tip, body, outcome in rows
    ]


def mark_gap(session: Session, start: datetime, end: datetime) -> None:
    """Tips that were published in this time are missing from the record."""
    marks.put(session, f"gap/{start.isoformat()}", end.isoformat())


def gaps(session: Session) -> list[tuple[datetime, datetime]]:
    found = marks.under(session, "gap/").items()
    return sorted((datetime.fromisoformat(start), datetime.fromisoformat(end)) for start, end in found)


def is_replay(session: Session) -> bool:
    return marks.get(session, REPLAY) is not None


def enter_replay(session: Session) -> None:
    """With a clock that can be set, anyone can tip yesterday's winners. So the record says "replay" for good."""
    if is_replay(session):
        return
    if session.exec(select(TipRow.id).limit(1)).first():
        raise UserError("This home has published live tips, so its clock cannot be set. Replay in another --home.")
    marks.put(session, REPLAY, "yes")
