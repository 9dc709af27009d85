"""The samples from which the edge is learnt, and each sport's fits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import msgspec
from msgspec import structs
from sqlmodel import Session

from betting.edge.fits import Fit
from betting.edge.learning import MEMORY, Closed
from betting.edge.samples import SETTLES, Sample
from storage.db.driver import execute, execute_many, stored_instant
from storage.db.state import State

_FITS = State("edge", list[Fit])  # by sport
_SAMPLE = msgspec.json.Decoder(Sample)


def fits(session: Session, sport: str) -> list[Fit]:
    return _FITS.get(session, sport) or []


def every_fit(session: Session) -> list[Fit]:
    return [fit for its in _FITS.all(session).values() for fit in its]


def save_fits(session: Session, sport: str, fitted: list[Fit]) -> None:
    _FITS.put(session, fitted, sport)


def add(session: Session, samples: Iterable[Sample]) -> None:
    """Store each sample whose slot is still empty."""
    rows = [(each.event, each.slot, each.segment.sport, stored_instant(each.start), _body(each)) for each in samples]
    execute_many(session, "INSERT OR IGNORE INTO sample (event_id, slot, sport, start, body) VALUES (?,?,?,?,?)", rows)


def _body(sample: Sample) -> str:
    """Return a sample as JSON, rounded to five decimals. Further digits would say nothing, and take half the room."""
    inputs = tuple([round(figure, 5) for figure in sample.inputs])
    return msgspec.json.encode(structs.replace(sample, inputs=inputs, claimed=round(sample.claimed, 5))).decode()


def has_started(session: Session, sport: str, now: datetime) -> bool:
    """Say whether any sample's event has started, so that there may be a close to learn from."""
    query = "SELECT 1 FROM sample WHERE sport = ? AND start <= ? LIMIT 1"
    return execute(session, query, sport, stored_instant(now)).fetchone() is not None


def to_close(session: Session, sport: str, now: datetime) -> dict[int, list[tuple[int, Sample, float | None]]]:
    """Return by event the started samples whose close is lacking or may change, each with its id and its CLV so far."""
    query = "SELECT event_id, id, body, clv FROM sample WHERE sport = ? AND start <= ? AND (clv IS NULL OR start > ?)"
    found = defaultdict(list)
    for event, number, body, clv in execute(session, query, sport, stored_instant(now), stored_instant(now - SETTLES)):
        found[event].append((number, _SAMPLE.decode(body), clv))
    return found


def close(session: Session, values: Iterable[tuple[float | None, int]]) -> None:
    """Store each CLV for the sample whose id follows it."""
    execute_many(session, "UPDATE sample SET clv = ? WHERE id = ?", values)


def closed(session: Session, sport: str, now: datetime) -> Iterator[Closed]:
    """Yield the samples that have a close, in the order in which they were taken."""
    query = "SELECT body, clv FROM sample WHERE sport = ? AND start <= ? AND clv IS NOT NULL ORDER BY id"
    return ((_SAMPLE.decode(body), clv) for body, clv in execute(session, query, sport, stored_instant(now)))


def needless(session: Session, now: datetime, closed_by: datetime) -> list[int]:
    """Return the ids of the samples that are too old to learn from, or started before `closed_by` and never closed."""
    query = "SELECT id FROM sample WHERE start < ? OR (clv IS NULL AND start < ?)"
    return [number for (number,) in execute(session, query, stored_instant(now - MEMORY), stored_instant(closed_by))]


def delete(session: Session, ids: Sequence[int]) -> int:
    execute_many(session, "DELETE FROM sample WHERE id = ?", [(number,) for number in ids])
    return len(ids)
