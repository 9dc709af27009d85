"""Storing what sources report. Nothing is overwritten: a changed value is a new row."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import lru_cache

import msgspec
from sqlmodel import Session, col, select

from betting.reports import Reading, Report, SourceRank
from storage import names
from storage.database import Database, batches
from storage.event_matching import EventMatcher
from storage.tables import FactRow

Slot = tuple[int, str, str, datetime]  # an event, a kind of fact, its origin, and the instant that it is dated
# Straight to the driver, as SQLAlchemy's conversion of each row takes longer than SQLite does.
APPEND = (
    "INSERT INTO fact (event_id, sport, kind, role, origin, official, dated, known_at, body) VALUES (?,?,?,?,?,?,?,?,?)"
)


class Recorder:
    """One run of `import` or `collect`.

    An import stamps a fact with the instant that it is dated; a live read, with the earlier of that and now.
    """

    def __init__(self, database: Database, sport: str, aliases: Mapping[str, str], *, live: bool) -> None:
        self._database, self._sport, self._live = database, sport, live
        self._seen: set[Slot] = set()
        with database.read() as session:
            self._names = names.Names(session, sport, aliases)

    def record(self, reading: Reading, now: datetime) -> int:
        """Returns the number of new facts. What cannot be placed is counted in the reading."""
        reports = sorted(filter(None, (self._named(report, reading) for report in reading.reports)), key=_order)
        claimed: dict[int, date] = {}
        added = 0
        for batch in batches(reports, 600):
            with self._database.write() as session:
                matcher = EventMatcher(session, self._sport, batch, claimed)
                entered = [matcher.enter(report) for report in batch]
                matcher.save()
                placed = [(report, event) for report, event in entered if event]
                added += self._append(session, placed, matcher.held, now)
            for report, event in entered:
                if event is None:
                    reading.skip("events that are not stored yet", f"{report.home} v {report.away}, {report.day}")
        return added

    def _named(self, report: Report, reading: Reading) -> Report | None:
        find = self._names.team if report.rank is SourceRank.SECOND else self._names.admit
        home, away = find(report.home), find(report.away)
        if home is not None and away is not None:
            return report if (home, away) == (report.home, report.away) else replace(report, home=home, away=away)
        unknown = [name for name, team in ((report.home, home), (report.away, away)) if team is None]
        reading.skip("events with an unknown team", unknown[0])
        with self._database.write() as session:
            for name in unknown:
                names.note_unknown(session, self._sport, name, report.origin)
        return None

    def _append(self, session: Session, placed: Sequence[tuple[Report, int]], held: Set[int], now: datetime) -> int:
        stored = select(FactRow).where(col(FactRow.event_id).in_(held & {event for _, event in placed}))
        last: dict[Slot, tuple[str, datetime]] = {
            (row.event_id, row.kind, row.origin, row.dated): (row.body, row.known_at)
            for row in session.connection().execute(stored.order_by(col(FactRow.id)))
        }
        newest = {slot[:3]: at for slot, (_, at) in sorted(last.items(), key=lambda item: item[1][1])}
        rows = []
        for report, event in placed:
            # Unlike a saved snapshot, which may be an old one, these are newer than whatever is stored.
            current = self._live or (report.rank is SourceRank.RECORD and not report.key)
            for fact, dated in report.facts:
                slot, body = (event, fact.kind, report.origin, dated), msgspec.json.encode(fact).decode()
                if slot in self._seen:  # two files that disagree would otherwise correct each other on every import
                    continue
                if not self._live:
                    self._seen.add(slot)
                if slot not in last:
                    known_at = min(dated, now) if self._live else dated
                    if current and known_at < newest.get(slot[:3], known_at) <= now:  # an event brought forward
                        known_at = now
                elif last[slot][0] != body:
                    known_at = max(now, last[slot][1])
                else:
                    continue
                last[slot] = body, known_at
                what = fact.kind, str(fact.role), report.origin, report.rank is SourceRank.RECORD
                rows.append((event, self._sport, *what, _stored(dated), _stored(known_at), body))
        if rows:
            session.connection().exec_driver_sql(APPEND, rows)
        return len(rows)


@lru_cache(maxsize=4096)
def _stored(instant: datetime) -> str:
    return instant.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f")


def _order(report: Report) -> tuple[date, str, str]:
    """Ids then follow from the data alone, whatever the order of a file's rows."""
    return report.day, report.home, report.key
