"""The chain: a line for each public entry of the journal, and for each gap. Lines are stored as they are published."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import insert
from sqlalchemy import select as select_columns
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from betting.bets.wagers import PoolSystem, Wager
from betting.events.events import END_OF_TIME
from betting.pools.facts import Finish, RoundResult
from betting.records.proof import entries
from betting.records.proof.entries import FIRST, VERSION, AnyEntry, Correction, Gap, Settlement, TipEntry
from betting.records.proof.writing import settlement_fields, tip_fields
from betting.tips.journal import OUTCOMES, PUBLISHED, Corrected, Published, Settled
from storage.db.database import Database
from storage.db.state import State
from storage.db.tables import ChainRow, JournalRow, OpenTipRow, TipRow, WagerRow
from storage.events import facts
from storage.money import wagers

PUBLIC = PUBLISHED, *OUTCOMES
OF_PUBLIC_TIP = col(JournalRow.tip_id) + 0 > 0  # a slim tip's id is negative; the sum keeps SQLite off that index
REPLAY = State("replay", bool)
GAPS = State("gap", datetime)  # their ends, by their starts
BEGINS_AFTER = State("chain-begins-after", int)  # the journal's last entry before there was a chain

_PUBLIC: msgspec.json.Decoder[Published | Settled | Corrected] = msgspec.json.Decoder(Published | Settled | Corrected)


def extend(session: Session) -> None:
    """Enter what the journal has gained. The first time, that is all that an earlier release has left."""
    is_new = session.exec(select(ChainRow.id).limit(1)).first() is None
    entered = session.exec(select(func.max(ChainRow.journal_id))).one() or 0
    old, writer = BEGINS_AFTER.get(session) or 0, _Writer(session)
    for since, until in sorted(GAPS.all(session).items()) if is_new else ():
        writer.add(Gap, None, at=until, since=datetime.fromisoformat(since), lost_seals=(), before_chain=True)
    for row in _public(session, entered):
        kind, fields = _entry(session, row)
        if kind is TipEntry and row.id > old:
            fields["clock_set_back"] = _latest(session) >= wagers.wager_of(row.wager).start
        elif row.id > old and row.at < wagers.wager_of(row.wager).last_start:
            fields["clock_set_back"] = _latest(session) > row.at
        writer.add(kind, row.id, at=row.at, tip=row.tip_id, before_chain=row.id <= old, **fields)


def begin(database: Database) -> None:
    """Start the chain in an upgraded home.

    Its old tips are entered at once, while the results that they were settled on still stand.
    """
    with database.read() as session:
        is_waiting = not length(session) and (BEGINS_AFTER.get(session) or GAPS.all(session))
    if is_waiting:
        with database.write() as session:
            extend(session)


def enter_gap(session: Session, since: datetime, now: datetime, lost_seals: Sequence[str] | None) -> None:
    extend(session)
    GAPS.put(session, now, since.isoformat())
    _Writer(session).add(Gap, None, at=now, since=since, lost_seals=None if lost_seals is None else tuple(lost_seals))


def lines(session: Session, *, open_tips: bool = True) -> Iterator[str]:
    """Return the chain's lines in order. Without `open_tips`, they end before the first tip that has yet to start."""
    query = select(ChainRow.line).order_by(col(ChainRow.id))
    if not open_tips and (first := first_open(session)):
        query = query.where(ChainRow.id < first)
    return iter(session.connection().execute(query).scalars())


def first_open(session: Session) -> int | None:
    """Return the number of the line of the first tip that has yet to start."""
    published = select(JournalRow.id).where(col(JournalRow.tip_id).in_(select(OpenTipRow.tip_id)))
    return session.exec(select(func.min(ChainRow.id)).where(col(ChainRow.journal_id).in_(published))).one()


def entry_at(session: Session, line: int) -> tuple[int, datetime]:
    """Return the id and the instant of a line's entry in the journal."""
    return session.exec(select(JournalRow.id, JournalRow.at).join(ChainRow).where(ChainRow.id == line)).one()


def newest_seal(session: Session) -> str | None:
    last = _last_line(session)
    return last and entries.seal_of(last)


def length(session: Session) -> int:
    return session.exec(select(func.max(ChainRow.id))).one() or 0


def unentered(session: Session) -> Iterator[str]:
    """Yield, for the audit, the public entries that the chain lacks.

    An earlier release's entries wait for the first write.
    """
    waiting = JournalRow.id > (0 if length(session) else BEGINS_AFTER.get(session) or 0)
    entered = select(ChainRow.journal_id).where(col(ChainRow.journal_id).is_not(None))
    missing = select(JournalRow.id).where(waiting, col(JournalRow.kind).in_(PUBLIC), col(JournalRow.id).not_in(entered))
    return (f"journal entry {number}" for number in session.exec(missing.where(OF_PUBLIC_TIP)))


class _Writer:
    def __init__(self, session: Session) -> None:
        last = _last_line(session)
        self._session, self._previous = session, entries.hash_of(last) if last else FIRST
        self._replay = bool(REPLAY.get(session))

    def add(self, kind: type[AnyEntry], journal_id: int | None, /, **fields: Any) -> None:
        line = entries.line_of(kind(version=VERSION, previous=self._previous, replay=self._replay, **fields))
        self._session.connection().execute(insert(ChainRow), [{"journal_id": journal_id, "line": line}])
        self._previous = entries.hash_of(line)


def _latest(session: Session) -> datetime:
    """Return the latest instant of any entry or gap."""
    of_kinds = (session.exec(select(func.max(JournalRow.at)).where(JournalRow.kind == kind)).one() for kind in PUBLIC)
    return max(filter(None, [*of_kinds, *GAPS.all(session).values()]))


def _last_line(session: Session) -> str | None:
    return session.exec(select(ChainRow.line).order_by(col(ChainRow.id).desc()).limit(1)).first()


def _public(session: Session, after: int) -> Sequence[Any]:
    first = aliased(JournalRow)
    entry = col(JournalRow.id), col(JournalRow.at), col(JournalRow.tip_id), col(JournalRow.body)
    terms: list[Any] = [TipRow.strategy, col(WagerRow.body).label("wager"), col(first.body).label("published")]
    query = select_columns(*entry, *terms).select_from(JournalRow).join(TipRow).join(WagerRow)
    query = query.join(first, (col(first.tip_id) == TipRow.id) & (col(first.kind) == PUBLISHED))
    query = query.where(col(JournalRow.id) > after, col(JournalRow.kind).in_(PUBLIC)).order_by(col(JournalRow.id))
    return session.connection().execute(query.where(OF_PUBLIC_TIP)).all()


def _entry(session: Session, row: Any) -> tuple[type[AnyEntry], dict[str, Any]]:
    entry, wager = _PUBLIC.decode(row.body), wagers.wager_of(row.wager)
    stake = msgspec.json.decode(row.published, type=Published).stake
    if isinstance(entry, Published):
        return TipEntry, {"strategy": row.strategy, **tip_fields(wager, stake)}
    fields = settlement_fields(wager, stake, entry.outcome, _finishes(session, wager))
    return Correction if isinstance(entry, Corrected) else Settlement, fields


def _finishes(session: Session, wager: Wager) -> Sequence[Finish]:
    if not isinstance(wager, PoolSystem):
        return ()
    event = facts.by_id(session, wager.events, END_OF_TIME).get(wager.event)
    result = event.get(RoundResult) if event else None
    return result.legs if result else ()
