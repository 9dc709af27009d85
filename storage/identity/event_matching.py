"""Which stored event a report is about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import ColumnElement
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Session, col, func, or_, select

from betting.events.facts import Role, Schedule
from betting.events.reports import EventReport
from storage.db.tables import EventRow

LONGEST_MOVE = timedelta(days=14)
LONGEST_DELAY = timedelta(days=366)


@dataclass
class Entry:
    """An `EventRow` without the ORM, which would double the time of an import."""

    id: int
    sport: str
    key: str
    competition: str
    home: str
    away: str
    first_day: date
    last_day: date
    ended: bool = False
    merged_into: None = None


class EventMatcher:
    """The stored events that a batch of reports may be about, within one write. Reports come in the order of days."""

    def __init__(
        self,
        session: Session,
        sport: str,
        reports: Sequence[EventReport],
        claimed: dict[int, date],
        lists_all_from: date | None = None,
    ) -> None:
        """`claimed` lasts for a whole file: two of its rows on different days are two events.

        If the file lists every coming match, `lists_all_from` is today: a match that it has on another day has moved.
        """
        self._session, self._sport, self._claimed, self._today = session, sport, claimed, lists_all_from
        self.replaced: list[Entry] = []  # their source has given their key to another pairing
        self._last_id = session.exec(select(func.max(EventRow.id))).one() or 0
        self._entered: dict[int, Entry] = {}
        since = min(report.day - timedelta(report.slack) for report in reports)
        until = max(report.day + timedelta(report.slack) for report in reports)
        if lists_all_from:
            since, until = min(since, lists_all_from), until + LONGEST_MOVE
        waiting = min(report.postponed_from or since for report in reports)
        near = self._stored(
            col(EventRow.last_day).between(min(since, waiting), until + LONGEST_DELAY),
            col(EventRow.first_day) <= until,
            or_(EventRow.last_day >= since, ~col(EventRow.ended)),
            col(EventRow.home).in_({home for report in reports for home, _ in _pairs(report)}),
        )
        if keys := {report.key for report in reports if report.key}:
            near |= self._stored(col(EventRow.key).in_(keys))
        self.held = near.keys()  # the events that can have facts already
        self._by_key = {event.key: event for event in near.values() if event.key}
        self._by_pair: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for event in near.values():
            self._by_pair[event.home, event.away].append(event)

    def enter(self, report: EventReport) -> tuple[EventReport, int | None]:
        """The report, the right way round, and its event: a new one if need be, or None for want of a schedule."""
        kinds = [type(fact) for fact, _ in report.facts]
        event = self._by_key.get(report.key)
        if event and event.away and Schedule in kinds and (event.home, event.away) not in _pairs(report):
            event.key, self._entered[event.id] = "", event
            self.replaced.append(event)
            event = None
        event = event or self._same_pair(report)
        if Schedule in kinds:
            event = event or self._new(report)
            event.first_day, event.last_day = min(event.first_day, report.day), max(event.last_day, report.day)
        if event is None:
            return report, None
        if report.key:
            event.key, self._by_key[report.key] = report.key, event
        event.ended = event.ended or any(kind.role is Role.RESULT for kind in kinds)
        self._claimed[event.id], self._entered[event.id] = report.day, event
        return report.turned() if report.either_way and report.home == event.away else report, event.id

    def entered_from(self, day: date) -> set[int]:
        """Those of the reports' events that have been scheduled for this day or later."""
        return {event.id for event in self._entered.values() if event.last_day >= day}

    def save(self) -> None:
        if self._entered:
            new = insert(EventRow)
            changes = {name: new.excluded[name] for name in ("key", "first_day", "last_day", "ended")}
            rows = [vars(event) for event in self._entered.values()]
            self._session.connection().execute(new.on_conflict_do_update(["id"], set_=changes), rows)

    def _new(self, report: EventReport) -> Entry:
        self._last_id += 1
        names = report.key, report.competition, report.home, report.away
        event = Entry(self._last_id, self._sport, *names, report.day, report.day)
        self._by_pair[report.home, report.away].append(event)
        return event

    def _same_pair(self, report: EventReport) -> Entry | None:
        def gap(event: Entry) -> int:
            return min(abs((report.day - day).days) for day in (event.first_day, event.last_day))

        def is_free(event: Entry) -> bool:
            return self._claimed.get(event.id, report.day) == report.day and not (report.key and event.key)

        pair = sorted((event for teams in _pairs(report) for event in self._by_pair[teams] if is_free(event)), key=gap)
        same = (e for e in pair if gap(e) <= report.slack or self._moved(e, report) or self._postponed(e, report))
        return next(same, None)

    def _moved(self, event: Entry, report: EventReport) -> bool:
        if self._today is None or report.postponed_from is None or event.competition != report.competition:
            return False
        return not event.ended and event.last_day >= self._today and abs(event.last_day - report.day) <= LONGEST_MOVE

    def _postponed(self, event: Entry, report: EventReport) -> bool:
        """Its day has passed without a result, though later results are in. Until they are, it may have been played."""
        if event.ended or report.postponed_from is None or event.competition != report.competition:
            return False
        if not report.postponed_from <= event.last_day < report.day:
            return False
        others = (self._stored(col(EventRow.last_day) > event.last_day) | self._entered).values()
        return any(e.ended and e.competition == event.competition and e.last_day > event.last_day for e in others)

    def _stored(self, *which: ColumnElement[bool]) -> dict[int, Entry]:
        rows = self._session.connection().execute(
            select(EventRow).where(EventRow.sport == self._sport, col(EventRow.merged_into).is_(None), *which)
        )
        return {row.id: Entry(**row._asdict()) for row in rows}


def _pairs(report: EventReport) -> list[tuple[str, str]]:
    teams = report.home, report.away
    return [teams, teams[::-1]] if report.either_way else [teams]
