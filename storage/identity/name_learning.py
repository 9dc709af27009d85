"""Learning a source's names from its fixtures.

A team plays one match at a time. So if the competition, the start and one side agree with a stored match, a name on
the other side that resembles that match's other team is that team. One that does not resemble it has to take its place
in two matches, as the pairing may simply have changed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from betting.competitions.competition import Competition, competition_of
from betting.events.events import END_OF_TIME, Event
from betting.events.reports import EventReport, SourceRank, source_of
from betting.events.team_names import are_same_kind, is_placeholder, resembles
from storage.db.tables import AliasRow, EventRow
from storage.events import facts
from storage.identity import merging
from storage.identity.clashes import proof_of_two
from storage.identity.names import Names, note_unknown, plays, within

DAY = timedelta(days=1)
SAME_START = timedelta(hours=1)  # sources round a start differently, and one that is delayed drifts


@dataclass(frozen=True)
class Lesson:
    """A sign of an alias: a source has put this name in the place of a stored match's team."""

    origin: str
    name: str
    team: str
    event: int
    is_alike: bool
    known_as: str | None  # the team that the name means so far


def lessons(session: Session, names: Names, reports: Sequence[EventReport], now: datetime) -> list[Lesson]:
    """Return what the reports that fit no stored pairing say of names. They are all of one namespace."""
    found = []
    for code in {report.competition for report in reports}:
        own = [report for report in reports if report.competition == code and report.away and report.start]
        found += list(_in_competition(session, names, competition_of(code), own, now)) if own else []
    return found


def learn(session: Session, names: Names, taught: Collection[Lesson], now: datetime) -> bool:
    """Store what these lessons prove, and return whether any name now means something new."""
    by_name: dict[tuple[str, str], list[Lesson]] = defaultdict(list)
    for lesson in taught:
        by_name[source_of(lesson.origin), lesson.name].append(lesson)
    has_learnt = False
    for (source, name), said in sorted(by_name.items()):
        team, known_as = said[0].team, said[0].known_as
        is_disputed = any(lesson.team != team for lesson in said)
        if is_disputed or names.was_undone(name, source, team) or not _is_proved(session, names.namespace, said):
            continue
        if known_as is None:
            session.merge(AliasRow(namespace=names.namespace, source=source, name=name, team=team, learnt_at=now))
        elif proof_of_two(session, names.namespace, (known_as, team)):
            continue
        else:
            old, new = (known_as, team) if known_as in names.cup_only else (team, known_as)
            merging.merge_teams(session, names.namespace, old, new, now)
        has_learnt = True
    return has_learnt


def _is_proved(session: Session, namespace: str, said: Sequence[Lesson]) -> bool:
    """Say whether these lessons prove an alias, which takes a similar name or two matches.

    One match is remembered with the unknown name, until a second agrees.
    """
    first = said[0]
    if any(lesson.is_alike for lesson in said):
        return True
    row = note_unknown(session, namespace, first.name, first.origin)
    events = {lesson.event for lesson in said} | ({row.event_id} if row.team == first.team else set())
    row.team, row.event_id = first.team, first.event
    return len(events) > 1


def _in_competition(
    session: Session, names: Names, competition: Competition, reports: Sequence[EventReport], now: datetime
) -> Iterator[Lesson]:
    first, last = min(report.day for report in reports), max(report.day for report in reports)
    near = within(names.namespace), EventRow.competition == competition.code, col(EventRow.merged_into).is_(None)
    days = EventRow.last_day >= first - DAY, EventRow.first_day <= last + DAY
    stored = session.exec(select(EventRow.id, EventRow.home, EventRow.away).where(*near, *days)).all()
    if not stored:
        return
    known = [[names.team_in(competition, name, each.origin) for name in (each.home, each.away)] for each in reports]
    pairs, listed = {(home, away) for _, home, away in stored}, {(home, away) for home, away in known}
    strays = [report for report, (home, away) in zip(reports, known, strict=True) if (home, away) not in pairs]
    unlisted = [number for number, home, away in stored if (home, away) not in listed] if strays else []
    matches = facts.by_id(session, unlisted, END_OF_TIME).values()
    playing = {(team, report.day) for report, teams in zip(reports, known, strict=True) for team in teams}
    for report in strays:
        fits = (_fit(session, names, report, match) for match in matches if _starts_with(report, match))
        if len(fitting := [fit for fit in fits if fit]) == 1:
            elsewhere = {(lesson.team, report.day + days * DAY) for lesson in fitting[0] for days in (-1, 0, 1)}
            if playing.isdisjoint(elsewhere):
                yield from fitting[0]


def _starts_with(report: EventReport, match: Event) -> bool:
    """Say whether a report and a match start together. A file of results can have another time than the fixture had."""
    assert report.start
    return abs(match.start - report.start) <= SAME_START or (report.listing is None and report.day == match.day)


def _fit(session: Session, names: Names, report: EventReport, match: Event) -> list[Lesson]:
    """Return what the report would teach if it is this match, or nothing if it cannot be."""
    competition, found = competition_of(report.competition), []
    for name, team in ((report.home, match.home), (report.away, match.away)):
        known_as = names.team(name, report.origin)
        if known_as == team:
            continue
        is_alike = names.is_like(name, team) or bool(known_as and resembles(known_as, team))
        is_unknown = known_as is None or (known_as in names.cup_only and competition.has_models)
        if is_placeholder(name) or not are_same_kind(name, team):
            return []
        if not is_unknown and not (is_alike and competition.has_models and _has_one_match(session, names, team)):
            return []
        found.append(Lesson(report.origin, name, team, match.id, is_alike, known_as))
    if report.rank is not SourceRank.SECONDARY:  # where in doubt, a new name from the source of record is a new team
        return found if len(found) == 1 and found[0].is_alike else []
    if all(lesson.is_alike for lesson in found):
        return found
    can_wait = len(found) == 1 or any(lesson.is_alike for lesson in found)
    return [replace(lesson, is_alike=False) for lesson in found] if can_wait else []


def _has_one_match(session: Session, names: Names, team: str) -> bool:
    """Say whether a stored team has no other match than the one in hand, and so may be another's name."""
    return (
        team not in names.vetted and session.exec(select(func.count()).where(plays((names.namespace, team)))).one() == 1
    )
