"""The journal: all that has happened to each tip, append-only. The strategies' public records are read from it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, insert
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, func, select

from betting.bets.outcomes import Outcome
from betting.bets.wagers import Bet, Tip
from betting.errors import UserError
from betting.tips.journal import OUTCOMES, PUBLISHED, Corrected, Entry, Published, Settled
from betting.tips.slim import is_public, is_slim
from storage.db.tables import JournalRow, TipRow, WagerRow
from storage.money import wagers
from storage.tips import chain
from storage.tips.chain import GAPS, OF_PUBLIC_TIP, REPLAY

_ENTRY: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)
_PUBLISHED = msgspec.json.Decoder(Published)
_OUTCOME: msgspec.json.Decoder[Settled | Corrected] = msgspec.json.Decoder(Settled | Corrected)


@dataclass(frozen=True, slots=True)
class Line:
    at: datetime
    tip: int
    entry: Entry


@dataclass(frozen=True, slots=True)
class PublishedTip:
    strategy: str  # with its sport: "football/daily"
    tip: Tip
    at: datetime


@dataclass(frozen=True, slots=True)
class Replaced:
    at: datetime
    was: Outcome
    became: Outcome


def publish(session: Session, sport: str, strategy: str, tip: Tip, now: datetime) -> int:
    """Enter a new tip in the journal, and return its id."""
    row = TipRow(strategy=strategy, wager_id=wagers.intern(session, sport, tip.wager))
    if is_slim(strategy):
        row.id = min(session.exec(select(func.min(TipRow.id))).one() or 0, 0) - 1
    else:
        row.id = max(session.exec(select(func.max(TipRow.id))).one() or 0, 0) + 1
    session.add(row)
    session.flush()
    append(session, row.id, Published(tip.stake, tip.notes, tip.preface), now)
    return row.id


def append(session: Session, tip: int, entry: Entry, now: datetime) -> None:
    row = {"at": now, "tip_id": tip, "kind": entry.__struct_config__.tag, "body": msgspec.json.encode(entry).decode()}
    session.connection().execute(insert(JournalRow), [row])
    if row["kind"] in chain.PUBLIC and is_public(tip):
        chain.extend(session)


def settle(session: Session, wager: int, outcome: Outcome, earlier: Outcome | None, now: datetime) -> None:
    """Enter a wager's new outcome for each tip that is on it."""
    published = select(TipRow.id, JournalRow.at).join(JournalRow).where(JournalRow.kind == PUBLISHED)
    for tip, at in session.exec(published.where(TipRow.wager_id == wager)).all():
        if earlier is None:
            append(session, tip, Settled(outcome.for_bet_made(at)), now)
        elif earlier.for_bet_made(at) != outcome.for_bet_made(at):
            append(session, tip, Corrected(outcome.for_bet_made(at)), now)


def lines(session: Session) -> Iterator[Line]:
    for row in session.connection().execute(select(JournalRow).order_by(col(JournalRow.id))):
        yield Line(row.at, row.tip_id, _ENTRY.decode(row.body))


def tip_of(entry: str, wager: str) -> Tip:
    """Build a tip from the bodies of its first entry and its wager."""
    published = _PUBLISHED.decode(entry)
    return Tip(wagers.wager_of(wager), published.stake, published.notes, published.preface)


def tips_by_id(session: Session, ids: Collection[int]) -> dict[int, PublishedTip]:
    """Return these tips as they were published, whether or not they are still open."""
    rows = _published(session, col(TipRow.id).in_(ids))
    return {number: PublishedTip(name, tip_of(entry, wager), at) for number, name, at, entry, wager, _ended in rows}


def record(session: Session, strategy: str | None = None, since: datetime | None = None) -> list[Bet]:
    """Return one strategy's tips, or every public strategy's, oldest first."""
    which = [col(TipRow.strategy) == strategy if strategy else OF_PUBLIC_TIP]
    if since:
        which.append(col(JournalRow.at) >= since)
    return _bets(session, *which)


def record_before(session: Session, strategy: str, entry: int) -> tuple[list[Bet], dict[int, list[Replaced]]]:
    """Return a strategy's tips as they stood before this entry, and by tip the outcomes that corrections replaced."""
    which = col(TipRow.strategy) == strategy, col(JournalRow.id) < entry
    query = select_columns(col(JournalRow.tip_id), col(JournalRow.at), col(JournalRow.body)).join(TipRow)
    query = query.where(col(JournalRow.kind).in_(OUTCOMES), *which).order_by(col(JournalRow.id))
    outcomes: dict[int, Outcome] = {}
    replaced: dict[int, list[Replaced]] = {}
    for tip, at, body in session.connection().execute(query):
        outcome = _OUTCOME.decode(body).outcome
        if tip in outcomes:
            replaced.setdefault(tip, []).append(Replaced(at, outcomes[tip], outcome))
        outcomes[tip] = outcome
    bets = [
        Bet(tip, strategy, at, wagers.wager_of(wager), _PUBLISHED.decode(body).stake, outcomes.get(tip))
        for tip, _name, at, body, wager, _ended in _published(session, *which)
    ]
    return sorted(bets, key=lambda bet: bet.id), replaced


def every_tip(session: Session) -> list[Bet]:
    """Return every tip, the public and the slim alike."""
    return _bets(session)


def published_in(session: Session, entries: Collection[int]) -> list[Bet]:
    """Return the tips that these entries published."""
    return _bets(session, col(JournalRow.id).in_(entries))


def strategies(session: Session) -> dict[str, int]:
    """Return the public strategies that have published a tip, each with the number of its tips."""
    counts = session.exec(select(TipRow.strategy, func.count()).group_by(TipRow.strategy))
    return {name: count for name, count in counts if not is_slim(name)}


def last_entry(session: Session) -> int:
    """Return the id of the last entry of any public tip."""
    latest_first = select(JournalRow.id).where(OF_PUBLIC_TIP).order_by(col(JournalRow.id).desc())
    return session.exec(latest_first.limit(1)).first() or 0


def entries_after(session: Session, entry: int) -> Sequence[tuple[int, str, str]]:
    """Return the public tips' later entries, oldest first, each as its id, its kind and its tip's strategy."""
    later = select(JournalRow.id, JournalRow.kind, TipRow.strategy).join(TipRow).where(JournalRow.id > entry)
    return session.exec(later.where(OF_PUBLIC_TIP).order_by(col(JournalRow.id))).all()


def last_of(session: Session, tip: int) -> Entry:
    its = select(JournalRow.body).where(JournalRow.tip_id == tip)
    return _ENTRY.decode(session.exec(its.order_by(col(JournalRow.id).desc()).limit(1)).one())


def _published(session: Session, *which: ColumnElement[bool]) -> Iterable[Any]:
    tip = col(TipRow.id), col(TipRow.strategy), col(JournalRow.at), col(JournalRow.body)
    query = select_columns(*tip, col(WagerRow.body), col(WagerRow.outcome)).select_from(JournalRow)
    query = query.join(TipRow).join(WagerRow).where(col(JournalRow.kind) == PUBLISHED, *which)
    return session.connection().execute(query)


def _bets(session: Session, *which: ColumnElement[bool]) -> list[Bet]:
    bets = []
    for number, name, at, entry, wager, ended in _published(session, *which):
        outcome, stake = wagers.outcome_of(ended), _PUBLISHED.decode(entry).stake
        bets.append(Bet(number, name, at, wagers.wager_of(wager), stake, outcome and outcome.for_bet_made(at)))
    return sorted(bets, key=lambda bet: abs(bet.id))


def gaps(session: Session) -> list[tuple[datetime, datetime]]:
    """Return the periods whose tips are missing from the record."""
    return sorted((datetime.fromisoformat(start), end) for start, end in GAPS.all(session).items())


def is_replay(session: Session) -> bool:
    return bool(REPLAY.get(session))


def enter_replay(session: Session) -> None:
    """Mark the record as a replay for good, or refuse if it has live tips.

    With a clock that can be set, anyone can tip yesterday's winners.
    """
    if is_replay(session):
        return
    if session.exec(select(TipRow.id).limit(1)).first():
        raise UserError("This home has published live tips, so its clock cannot be set. Replay in another --home.")
    REPLAY.put(session, True)
