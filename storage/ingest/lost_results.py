"""Results that a season file no longer has where it had them: their source has dated them anew, or taken them back."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, timedelta

from msgspec.structs import replace
from sqlmodel import Session, col, select

from betting.events.events import Event
from betting.events.facts import Score
from betting.events.reports import EventReport, SourceRank
from storage.db.tables import EventRow
from storage.events import facts
from storage.identity import merging

NEAR = timedelta(weeks=5)
MOST = 3  # in one league; a file that lacks more is a part or an old copy, and is not the source's last word


def reconcile(
    session: Session,
    sport: str,
    placed: Sequence[tuple[EventReport, int]],
    new: Collection[int],
    now: datetime,
    *,
    whole: bool,
) -> Iterator[tuple[EventReport, int]]:
    """Merges each misdated match into its right one, and yields the reports that withdraw the others' results.

    `new` are the events of which the file has said something new. Only a file that is known to be `whole` withdraws.
    """
    results = [
        (report, event) for report, event in placed if report.rank is SourceRank.RECORD and report.postponed_from
    ]
    for competition in {report.competition for report, _ in results}:
        own = {event: report for report, event in results if report.competition == competition}
        first, last = min(report.day for report in own.values()), max(report.day for report in own.values())
        origin = next(iter(own.values())).origin
        days = _seasons(own.values()) if whole else (first - NEAR, last + NEAR)
        absent = _absent(session, sport, competition, own, days, now)
        lost = [e for e in absent if (said := e.versions(Score)[-1]).origin == origin and not said.fact.withdrawn]
        for event in lost if len(lost) <= MOST else ():
            in_its_days = first <= event.day <= last + NEAR * whole  # any other may be the last season's
            if not (in_its_days or whole or own.keys() - new):  # nothing shows that it is a later copy
                continue
            same = (n for n, report in own.items() if n in new and _is_same(report, event, whole and in_its_days))
            if right := next(same, None):
                rows = session.get_one(EventRow, right), session.get_one(EventRow, event.id)
                merging.merge_events(session, *rows, now)
            elif whole and in_its_days:
                yield _withdrawal(event, now), event.id


def _seasons(reports: Collection[EventReport]) -> tuple[date, date]:
    openings = [report.postponed_from for report in reports if report.postponed_from]
    return min(openings), max(openings) + timedelta(days=364)


def _absent(
    session: Session, sport: str, competition: str, listed: Collection[int], days: tuple[date, date], now: datetime
) -> list[Event]:
    ended = EventRow.sport == sport, EventRow.competition == competition, col(EventRow.ended)
    held = session.exec(select(EventRow.id).where(*ended, col(EventRow.last_day).between(*days)))
    events = facts.by_id(session, set(held).difference(listed), now)
    return [event for event in events.values() if event.versions(Score)]


def _is_same(report: EventReport, event: Event, is_surely_missing: bool) -> bool:
    """A pair can meet twice, so unless the file would have had both matches, the score has to agree too."""
    has_its_score = event.get(Score) in [fact for fact, _ in report.facts]
    return (report.home, report.away) == (event.home, event.away) and (is_surely_missing or has_its_score)


def _withdrawal(event: Event, now: datetime) -> EventReport:
    said = event.versions(Score)[-1]
    taken_back = replace(said.fact, awarded=True, withdrawn=True)
    return EventReport(
        said.origin, SourceRank.RECORD, event.competition, event.home, event.away, event.day, [(taken_back, now)]
    )
