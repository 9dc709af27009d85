"""Finding a club that is stored under two names, by a team that would otherwise play twice at once."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date, datetime
from itertools import combinations
from typing import NamedTuple

from sqlmodel import Session, col, or_, select

from betting.facts import Score
from storage import facts, merging
from storage.tables import EventRow

ALWAYS = date.min, date.max


class Clash(NamedTuple):
    """Two matches of one team, on the same day and side, against opponents of different names."""

    team: str
    opponents: tuple[str, str]
    matches: tuple[EventRow, EventRow]


def mend(
    session: Session,
    sport: str,
    now: datetime,
    distinct: Collection[Collection[str]] = (),
    days: tuple[date, date] = ALWAYS,
) -> list[tuple[str, str]]:
    """Merge the opponents that are one club, and return each name with the one that it now means.

    Each of `distinct` holds names that are known to be of different teams.
    """
    merged: list[tuple[str, str]] = []
    while True:
        candidates = (clash for clash in clashes(session, sport, days) if _is_respelling(session, clash, distinct, now))
        if (clash := next(candidates, None)) is None:
            return merged
        name, into = sorted(clash.opponents, key=lambda team: _standing(session, sport, team))
        merging.merge_teams(session, sport, name, into, now)
        merged.append((name, into))


def clashes(session: Session, sport: str, days: tuple[date, date] = ALWAYS) -> Iterator[Clash]:
    matches = col(EventRow.sport) == sport, col(EventRow.last_day).between(*days), col(EventRow.away) != ""
    held = select(EventRow).where(*matches, col(EventRow.merged_into).is_(None))
    playing: dict[tuple[date, int, str], list[tuple[int, str]]] = defaultdict(list)
    for row in session.connection().execute(held):
        number, day, teams = row.id, row.last_day, (row.home, row.away)
        for side in (0, 1):
            playing[day, side, teams[side]].append((number, teams[1 - side]))
    for (*_, team), its in playing.items():
        for (one, opponent), (other, second) in combinations(its, 2):
            rows = session.get_one(EventRow, one), session.get_one(EventRow, other)
            if opponent != second and rows[0].competition == rows[1].competition:
                yield Clash(team, (opponent, second), rows)


def proof_of_two(session: Session, sport: str, names: tuple[str, str]) -> date | None:
    """A day which shows that these are two clubs: they met, or they played in different places within a day."""
    others: dict[int, list[EventRow]] = defaultdict(list)
    for other in _matches(session, sport, names[1]):
        others[other.last_day.toordinal()].append(other)
    for one in _matches(session, sport, names[0]):
        day, place = one.last_day.toordinal(), (one.competition, one.last_day, one.home == names[0])
        for other in (*others[day - 1], *others[day], *others[day + 1]):
            if one is other or place != (other.competition, other.last_day, other.home == names[1]):
                return one.last_day
    return None


def faults(session: Session, sport: str, now: datetime) -> Iterator[str]:
    """For the audit. A match that is off, or was put off and never heard of again, is no fault."""
    for clash in clashes(session, sport):
        if any(event.called_off for event in facts.by_id(session, [match.id for match in clash.matches], now).values()):
            continue
        if all(match.ended for match in clash.matches) or not proof_of_two(session, sport, clash.opponents):
            yield f"{clash.team} on {clash.matches[0].last_day}, against {' and '.join(clash.opponents)}"


def _is_respelling(session: Session, clash: Clash, distinct: Collection[Collection[str]], now: datetime) -> bool:
    if any(all(name in names for name in clash.opponents) for names in distinct):
        return False
    events = facts.by_id(session, [match.id for match in clash.matches], now).values()
    scores = {(score.home, score.away) for event in events if (score := event.get(Score))}
    if len(scores) > 1 or any(event.called_off for event in events):
        return False
    return proof_of_two(session, clash.matches[0].sport, clash.opponents) is None


def _standing(session: Session, sport: str, team: str) -> tuple[int, str]:
    """The name with more results is the one that is kept."""
    return sum(match.ended for match in _matches(session, sport, team)), team


def _matches(session: Session, sport: str, team: str) -> list[EventRow]:
    plays = EventRow.sport == sport, or_(EventRow.home == team, EventRow.away == team)
    return list(session.exec(select(EventRow).where(*plays, col(EventRow.merged_into).is_(None))))
