"""Wagers and their outcomes."""

from collections.abc import Collection
from datetime import datetime
from hashlib import sha256

import msgspec
from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, or_, select, update

from betting.bets.outcomes import Outcome
from betting.bets.wagers import PoolSystem, Wager
from storage.db.driver import connection_of, execute
from storage.db.state import State
from storage.db.tables import AlertRow, LegRow, WagerRow
from storage.upkeep import erasure

SEVERAL_SPORTS = ""  # of a multiple across sports, which each of their jobs settles
NO_SPORT = "none"  # of a wager with no stored match, which no job settles

_WAGER: msgspec.json.Decoder[Wager] = msgspec.json.Decoder(Wager)
_OUTCOME = msgspec.json.Decoder(Outcome)
_LAST_RETIRED = State("last-retired-wager", int)


def of_sport(sport: str) -> ColumnElement[bool]:
    return col(WagerRow.sport).in_([sport, SEVERAL_SPORTS])


def wager_of(body: str) -> Wager:
    return _WAGER.decode(body)


def outcome_of(body: str | None) -> Outcome | None:
    return _OUTCOME.decode(body) if body else None


def digest_of(terms: object) -> str:
    """Return a fingerprint of bytes, or of anything else as JSON."""
    return sha256(terms if isinstance(terms, bytes) else _encoded(terms)).hexdigest()[:32]


def _encoded(terms: object) -> bytes:
    """Encode as JSON, but leave out a multiplier of 1, so that a system from release 0.2.0 keeps its digest."""
    if isinstance(terms, PoolSystem):
        coupons = [each if each.multiplier > 1 else (each.picks, each.reserves) for each in terms.coupons]
        terms = msgspec.structs.replace(terms, coupons=coupons)
    return msgspec.json.encode(terms)


def intern(session: Session, sport: str, wager: Wager) -> int:
    """Return the id of these terms, which are stored now if they are new."""
    digest = digest_of(body := _encoded(wager))
    if found := execute(session, "SELECT id FROM wager WHERE digest = ?", digest).fetchone():
        return int(found[0])
    row = WagerRow(id=_last_id(session) + 1, sport=sport, digest=digest, start=wager.start, body=body.decode())
    session.add(row)
    session.flush()
    session.add_all(LegRow(event_id=event, wager_id=row.id) for event in set(wager.events))
    return row.id


def delete_unused(session: Session, among: Collection[int]) -> int:
    """Delete those of these wagers that no tip, bet or delivery names any more, and return how many went."""
    retire_ids(session)
    return erasure.delete_unused_wagers(connection_of(session), among)


def retire_ids(session: Session) -> None:
    """Keep the wagers' ids from being used again.

    Call this before any is deleted, or SQLite would give its id to the next, and a running job would settle that in its
    place.
    """
    _LAST_RETIRED.put(session, _last_id(session))


def is_settled(session: Session, wager: Wager) -> bool:
    """Say whether these very terms have been settled, as void for instance. A new bet on them would never be paid."""
    sql = "SELECT 1 FROM wager WHERE digest = ? AND outcome IS NOT NULL"
    return execute(session, sql, digest_of(wager)).fetchone() is not None


def by_id(session: Session, ids: Collection[int]) -> dict[int, Wager]:
    rows = session.exec(select(WagerRow.id, WagerRow.body).where(col(WagerRow.id).in_(ids)))
    return {number: wager_of(body) for number, body in rows}


def staked_events(session: Session, sport: str) -> set[int]:
    """Return the events with a wager that is not yet settled."""
    waiting = select(WagerRow.id).where(of_sport(sport), col(WagerRow.outcome).is_(None))
    return set(session.exec(select(LegRow.event_id).where(col(LegRow.wager_id).in_(waiting))))


def to_settle(session: Session, sport: str, changed: Collection[int]) -> dict[int, tuple[Wager, Outcome | None]]:
    """Return the open wagers, and the settled ones on events that have changed, each with any outcome."""
    touched = {wager for event, wager in session.exec(select(LegRow.event_id, LegRow.wager_id)) if event in changed}
    wanted = or_(col(WagerRow.outcome).is_(None), col(WagerRow.id).in_(touched))
    rows = session.exec(select(WagerRow).where(of_sport(sport), wanted))
    return {row.id: (wager_of(row.body), outcome_of(row.outcome)) for row in rows}


def settled(session: Session, sport: str) -> dict[int, tuple[Wager, Outcome]]:
    rows = session.exec(select(WagerRow).where(WagerRow.sport == sport))
    return {row.id: (wager_of(row.body), outcome) for row in rows if (outcome := outcome_of(row.outcome))}


def set_outcome(session: Session, wager: int, outcome: Outcome) -> None:
    body = msgspec.json.encode(outcome).decode()
    session.exec(update(WagerRow).where(col(WagerRow.id) == wager).values(outcome=body, owing=True))


def owing(session: Session, sport: str) -> dict[int, Outcome]:
    """Return the outcomes that have yet to be paid to every holder, by wager."""
    rows = session.exec(select(WagerRow).where(of_sport(sport), col(WagerRow.owing)))
    return {row.id: outcome for row in rows if (outcome := outcome_of(row.outcome))}


def mark_paid(session: Session, wagers: Collection[int]) -> None:
    session.exec(update(WagerRow).where(col(WagerRow.id).in_(wagers)).values(owing=False))


def any_open(session: Session, sport: str) -> bool:
    waiting = select(WagerRow.id).where(of_sport(sport), col(WagerRow.outcome).is_(None))
    return session.exec(waiting.limit(1)).first() is not None


def not_started(session: Session, sport: str, now: datetime) -> dict[int, Wager]:
    waiting = WagerRow.sport == sport, WagerRow.start > now, col(WagerRow.outcome).is_(None)
    return {row.id: wager_of(row.body) for row in session.exec(select(WagerRow).where(*waiting))}


def is_new_alert(session: Session, wager: int, key: str) -> bool:
    """Note an alert about a wager, and return True the first time only."""
    if session.get(AlertRow, (wager, key)):
        return False
    session.add(AlertRow(wager_id=wager, key=key))
    return True


def _last_id(session: Session) -> int:
    return max(session.exec(select(func.max(WagerRow.id))).one() or 0, _LAST_RETIRED.get(session) or 0)
