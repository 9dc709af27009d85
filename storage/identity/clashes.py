"""Matches that cannot both be played, as they have a team in common on one day.

Either a pairing has been replaced, or one club is stored under two names. Only the operator merges two teams.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from sqlmodel import Session, col, select

from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.events.facts import Schedule
from betting.events.team_names import resembles
from storage.db.tables import EventRow
from storage.events import facts
from storage.identity.names import plays


class Clash(NamedTuple):
    unplayed: Event
    played: Event

    @property
    def names(self) -> list[tuple[str, str]]:
        """Return the pairs of names that differ, with the unplayed match's name first."""
        sides = (self.unplayed.home, self.played.home), (self.unplayed.away, self.played.away)
        return [(one, other) for one, other in sides if one != other]

    @property
    def may_be_one_match(self) -> bool:
        return all(resembles(*pair) for pair in self.names)

    @property
    def is_replacement(self) -> bool:
        """Say whether the played match replaced the unplayed one.

        A source that listed the one has then listed the other for that day too.
        """
        listers = [{version.origin for version in event.versions(Schedule)} for event in self]
        is_listed = self.unplayed.called_off or not listers[0].isdisjoint(listers[1])
        return is_listed and len(self.names) == 1 and self.unplayed.day == self.played.day and not self.may_be_one_match

    @property
    def suggestion(self) -> str:
        merges = " and ".join(f'tipster merge "{one}" "{other}"' for one, other in self.names)
        match = f"{self.unplayed.home} v {self.unplayed.away} on {self.unplayed.day}"
        return f"{match} has no result. If it is {self.played.home} v {self.played.away}, run {merges}"


def with_played(session: Session, sport: str, events: Iterable[Event], now: datetime) -> Iterator[Clash]:
    """For each of these matches that should have a result and has none, yield the played matches that it may be."""
    for event in events:
        if event.ended or not event.away or now < event.start:
            continue
        slack = timedelta(competition_of(event.competition).rules.slack)
        for other in facts.of_competition(
            session, sport, event.competition, (event.day - slack, event.day + slack), now
        ):
            clash = Clash(event, other)
            if other.ended and clash.names and (clash.may_be_one_match or clash.is_replacement):
                yield clash


def played_twice(session: Session, sport: str) -> Iterator[str]:
    """For the audit, yield each team that has results of two matches on one day, against different teams."""
    played = EventRow.sport == sport, col(EventRow.ended), col(EventRow.merged_into).is_(None), EventRow.away != ""
    opponents: dict[tuple[str, date, str], set[str]] = defaultdict(set)
    for code, day, home, away in session.exec(
        select(col(EventRow.competition), col(EventRow.last_day), col(EventRow.home), col(EventRow.away)).where(*played)
    ):
        opponents[competition_of(code).namespace, day, home].add(away)
        opponents[competition_of(code).namespace, day, away].add(home)
    for (_, day, team), others in sorted(opponents.items()):
        if len(others) > 1:
            yield f"{team} on {day}, against {' and '.join(sorted(others))}"


def proof_of_two(session: Session, namespace: str, names: tuple[str, str]) -> date | None:
    """Return a day which shows that these are two clubs: they met, or they played in different places within a day."""
    others: dict[int, list[EventRow]] = defaultdict(list)
    for other in matches_of(session, namespace, names[1]):
        others[other.last_day.toordinal()].append(other)
    for one in matches_of(session, namespace, names[0]):
        day, place = one.last_day.toordinal(), (one.competition, one.last_day, one.home == names[0])
        for other in (*others[day - 1], *others[day], *others[day + 1]):
            is_moved = not (one.ended and other.ended) and _opponent(one, names[0]) == _opponent(other, names[1])
            if one is other or not (is_moved or place == (other.competition, other.last_day, other.home == names[1])):
                return one.last_day
    return None


def matches_of(session: Session, namespace: str, team: str) -> list[EventRow]:
    return list(session.exec(select(EventRow).where(plays((namespace, team)))))


def _opponent(match: EventRow, team: str) -> tuple[bool, str]:
    """Return whether the opponent plays at home, and the opponent."""
    return (False, match.away) if match.home == team else (True, match.home)
