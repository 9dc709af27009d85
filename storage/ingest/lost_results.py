"""Results that a season file no longer has where it had them. The file is stale, or has redated or withdrawn them."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import cast

from sqlmodel import Session, col, select

from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.events.facts import Role, Score
from betting.events.reports import EventReport
from storage.db.tables import EventRow
from storage.events import facts
from storage.identity import merging
from storage.ingest.absences import missed_twice, restated
from storage.ingest.ingest_mode import Placed

NEAR = timedelta(weeks=5)
MOST = 3  # in one league; a file that lacks more is a part or an old copy, and is not the source's last word


class LostResults:
    """The stored results of one league that a file from the same origin lacks."""

    def __init__(
        self, session: Session, sport: str, results: Sequence[EventReport], now: datetime, *, whole: bool
    ) -> None:
        """Find the results that the file lacks.

        A file that is known to be `whole` has every result of its seasons so far.
        """
        self._results, self._now, self._whole = results, now, whole
        code, self._origin = results[0].competition, results[0].origin
        rules = competition_of(code).rules
        self._days = first, last = min(report.day for report in results), max(report.day for report in results)
        opening = date(rules.season_of(first), *rules.season_opens)
        following = date(rules.season_of(last) + 1, *rules.season_opens)
        days = (opening, following - timedelta(1)) if whole else (first - NEAR, last + NEAR)
        ended = EventRow.sport == sport, EventRow.competition == code, col(EventRow.ended)
        held = select(col(EventRow.id), col(EventRow.home), col(EventRow.away), col(EventRow.last_day))
        rows = session.exec(held.where(*ended, col(EventRow.last_day).between(*days))).all()
        listed = {(report.home, report.away, report.day) for report in results}
        unlisted = facts.by_id(session, [row[0] for row in rows if row[1:] not in listed], now).values()
        slack = timedelta(rules.slack)
        self._lost = [event for event in unlisted if self._is_ours(event) and not self._rows_of(event, slack)]
        self._name = f"{self._origin}/{code}"
        self._present = {row[0] for row in rows} - {each.id for each in self._lost}

    def are_in_doubt(self, session: Session) -> bool:
        """Say whether this is the first answer to lack a result or to undo a correction, as a stale copy would."""
        if not self._whole:
            return False
        lost = {event.id for event in self._lost if self._is_in_its_days(event)}
        listed = {(each.home, each.away, fact) for each in self._results for fact, _ in each.facts}
        for match in facts.with_facts(session, self._present, [Score]).values():
            said = [cast(Score, each.fact) for each in match.facts if each.origin == self._origin]
            is_listed = [(match.home, match.away, score) in listed for score in said]
            if any(is_listed) and not is_listed[-1] and not said[-1].withdrawn:
                lost.add(match.id)
        return missed_twice(session, self._name, lost, self._present - lost, self._now) != lost

    def settle(self, session: Session, placed: Placed, new: Collection[int]) -> Iterator[tuple[EventReport, int]]:
        """Merge each misdated match into its right one, and yield the reports that withdraw the others' results.

        `new` are the events of which the file has said something new.
        """
        events = {(report.home, report.away, report.day): event for report, event in placed if report.has(Role.RESULT)}
        for event in self._lost if len(self._lost) <= MOST else ():
            is_surely_missing = self._whole and self._is_in_its_days(event)
            if event.id in events.values() or not (
                self._is_in_its_days(event) or self._whole or set(events.values()) - set(new)
            ):
                continue  # nothing shows that it is a later copy, and not the next season's
            # A pair can meet twice, so unless the file would have had both matches, the score has to agree too.
            same = (
                each for each in self._rows_of(event) if is_surely_missing or event.score in [f for f, _ in each.facts]
            )
            if right := next((n for each in same if (n := events.get((each.home, each.away, each.day))) in new), None):
                merging.merge_events(
                    session, session.get_one(EventRow, right), session.get_one(EventRow, event.id), self._now
                )
            elif is_surely_missing:
                yield restated(event, Score, self._origin, self._now, awarded=True, withdrawn=True), event.id

    def _is_ours(self, event: Event) -> bool:
        said = event.versions(Score)
        return bool(said) and said[-1].origin == self._origin and not said[-1].fact.withdrawn

    def _is_in_its_days(self, event: Event) -> bool:
        """Say whether a match falls within the days that the file covers. Any other match may be the last season's."""
        return self._days[0] <= event.day <= self._days[1] + NEAR * self._whole

    def _rows_of(self, event: Event, slack: timedelta = timedelta.max) -> list[EventReport]:
        pair = (report for report in self._results if (report.home, report.away) == (event.home, event.away))
        return [report for report in pair if abs(report.day - event.day) <= slack]
