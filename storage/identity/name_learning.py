"""Learning a source's names from its fixtures.

A team plays one match at a time. So if the league, the start and one side agree with a stored match, an unknown name
on the other side is that match's other team.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from sqlmodel import Session

from betting.events.events import Event
from betting.events.reports import EventReport, SourceRank, source_of
from storage.db.tables import AliasRow
from storage.events import facts
from storage.identity.names import Names

PLACEHOLDER = re.compile(r"\b(tb[acd]|winner|loser)\b", re.IGNORECASE)
DAY = timedelta(days=1)
SAME_START = timedelta(hours=1)  # sources round a start differently, and one that is delayed drifts


class Fixture(NamedTuple):
    source: str
    competition: str
    start: datetime
    sides: tuple[str, str]
    rank: SourceRank


def learn(session: Session, sport: str, names: Names, reports: Sequence[EventReport], now: datetime) -> list[AliasRow]:
    """Teaches `names`, and returns the aliases for storing. One name can lead to the next."""
    fixtures = {
        Fixture(source_of(report.origin), report.competition, report.start, (report.home, report.away), report.rank)
        for report in reports
        if report.away and not (names.team(report.home, report.origin) and names.team(report.away, report.origin))
        if report.start and not PLACEHOLDER.search(f"{report.home} {report.away}")
    }
    if not fixtures:
        return []
    playing = {(names.team(side, each.origin), each.day) for each in reports for side in (each.home, each.away)}
    matches = {
        fixture: [event for event in near if not _is_replaced(names, fixture, event, playing)]
        for fixture, near in _matches(session, sport, fixtures, now)
    }
    learnt = []
    while lessons := _agreed(names, matches):
        for (source, name), team in lessons.items():
            names.learn(name, source, team)
            learnt.append(AliasRow(sport=sport, source=source, name=name, team=team, learnt_at=now))
    return learnt


def _is_replaced(names: Names, fixture: Fixture, event: Event, playing: Collection[tuple[str | None, date]]) -> bool:
    """The team that an unknown name would mean plays another match in the same answer, so the name is another's."""
    meant = [
        team
        for name, team in zip(fixture.sides, (event.home, event.away), strict=True)
        if not names.team(name, fixture.source)
    ]
    return any((team, event.day + days * DAY) in playing for team in meant for days in (-1, 0, 1))


def _matches(
    session: Session, sport: str, fixtures: set[Fixture], now: datetime
) -> Iterator[tuple[Fixture, list[Event]]]:
    """Each fixture, with the stored matches of its league that start when it does."""
    for competition in {fixture.competition for fixture in fixtures}:
        own = [fixture for fixture in fixtures if fixture.competition == competition]
        first, last = min(fixture.start for fixture in own), max(fixture.start for fixture in own)
        stored = facts.of_competition(
            session, sport, competition, ((first - DAY).date(), (last + DAY).date()), max(now, last)
        )
        for fixture in own:
            yield fixture, [event for event in stored if abs(event.start - fixture.start) <= SAME_START]


def _agreed(names: Names, matches: dict[Fixture, list[Event]]) -> dict[tuple[str, str], str]:
    """Teams by source and name. A name of which two fixtures say different things stays unknown."""
    said: dict[tuple[str, str], set[str]] = defaultdict(set)
    for fixture, near in matches.items():
        for name, team in _lessons(names, fixture, near):
            said[fixture.source, name].add(team)
    agreed = {key: teams.pop() for key, teams in sorted(said.items()) if len(teams) == 1}
    return {(source, name): team for (source, name), team in agreed.items() if not names.was_undone(name, source, team)}


def _lessons(names: Names, fixture: Fixture, near: Sequence[Event]) -> Iterator[tuple[str, str]]:
    """A side that is known has to agree. If neither is, one that is spelt much like its team will do."""
    home, away = known = [names.team(name, fixture.source) for name in fixture.sides]
    if home or away:
        found = [event for event in near if event.home == home or event.away == away]
    elif fixture.rank is not SourceRank.SECONDARY:  # two new names from the primary source are two new teams
        return
    else:
        homes, aways = map(names.alike, fixture.sides)
        found = [event for event in near if event.home in homes or event.away in aways]
    if len(found) == 1:
        sides = zip(fixture.sides, known, (found[0].home, found[0].away), strict=True)
        yield from ((name, team) for name, already, team in sides if not already)
