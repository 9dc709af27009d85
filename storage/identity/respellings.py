"""Finding a club that is stored under two names, by a team that would otherwise play twice at once."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date, datetime
from itertools import pairwise
from typing import Any, NamedTuple

from sqlmodel import Session, col, or_, select

from betting.events.facts import Score
from storage.db.tables import EventRow
from storage.events import facts
from storage.identity import merging
from storage.identity.merging import MOVE

ALWAYS = date.min, date.max


class Clash(NamedTuple):
    """Two matches of one team, on the same side, against opponents of different names.

    They are on one day; or a few days apart, if one is a fixture against a name that has never had a result.
    """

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
        name, into = sorted(
            clash.opponents, key=lambda team: (_results(session, sport, team), team)
        )  # the better known stays
        merging.merge_teams(session, sport, name, into, now)
        merged.append((name, into))


def clashes(session: Session, sport: str, days: tuple[date, date] = ALWAYS) -> Iterator[Clash]:
    first, last = days if days is ALWAYS else (days[0] - MOVE, days[1] + MOVE)
    matches = col(EventRow.sport) == sport, col(EventRow.last_day).between(first, last), col(EventRow.away) != ""
    held = select(EventRow).where(*matches, col(EventRow.merged_into).is_(None)).order_by(col(EventRow.last_day))
    playing: dict[tuple[str, int, str], list[Any]] = defaultdict(list)  # by competition, side and team
    for row in session.connection().execute(held):
        playing[row.competition, 0, row.home].append(row)
        playing[row.competition, 1, row.away].append(row)
    for (_, side, team), its in playing.items():
        for one, other in pairwise(its):
            opponents = (one.home, other.home) if side else (one.away, other.away)
            apart = other.last_day - one.last_day
            if opponents[0] == opponents[1] or apart > MOVE or (apart and one.ended == other.ended):
                continue
            if not apart or not _results(session, sport, opponents[one.ended]):
                yield Clash(team, opponents, (session.get_one(EventRow, one.id), session.get_one(EventRow, other.id)))


def proof_of_two(session: Session, sport: str, names: tuple[str, str]) -> date | None:
    """A day which shows that these are two clubs: they met, or they played in different places within a day."""
    others: dict[int, list[EventRow]] = defaultdict(list)
    for other in _matches(session, sport, names[1]):
        others[other.last_day.toordinal()].append(other)
    for one in _matches(session, sport, names[0]):
        day, place = one.last_day.toordinal(), (one.competition, one.last_day, one.home == names[0])
        for other in (*others[day - 1], *others[day], *others[day + 1]):
            is_moved = not (one.ended and other.ended) and _opponent(one, names[0]) == _opponent(other, names[1])
            if one is other or not (is_moved or place == (other.competition, other.last_day, other.home == names[1])):
                return one.last_day
    return None


def faults(session: Session, sport: str, now: datetime) -> Iterator[str]:
    """For the audit. A match that is off, or was put off and never heard of again, is no fault."""
    for clash in clashes(session, sport):
        if any(event.called_off for event in facts.by_id(session, [match.id for match in clash.matches], now).values()):
            continue
        if all(match.ended for match in clash.matches) or not proof_of_two(session, sport, clash.opponents):
            yield f"{clash.team} on {clash.matches[0].last_day}, against {' and '.join(clash.opponents)}"
    played = select(EventRow).where(EventRow.sport == sport, col(EventRow.ended), col(EventRow.merged_into).is_(None))
    rows = session.connection().execute(played.where(EventRow.away != "")).all()  # a pool round has no teams
    for team, day in sorted({(row.home, row.last_day) for row in rows} & {(row.away, row.last_day) for row in rows}):
        yield f"{team} on {day}, at home and away"


def _is_respelling(session: Session, clash: Clash, distinct: Collection[Collection[str]], now: datetime) -> bool:
    if any(all(name in names for name in clash.opponents) for names in distinct):
        return False
    events = facts.by_id(session, [match.id for match in clash.matches], now).values()
    scores = {(score.home, score.away) for event in events if (score := event.get(Score))}
    if len(scores) > 1 or any(event.called_off for event in events):
        return False
    return proof_of_two(session, clash.matches[0].sport, clash.opponents) is None


def _results(session: Session, sport: str, team: str) -> int:
    return sum(match.ended for match in _matches(session, sport, team))


def _opponent(match: EventRow, team: str) -> tuple[bool, str]:
    """With whether that is at home."""
    return (False, match.away) if match.home == team else (True, match.home)


def _matches(session: Session, sport: str, team: str) -> list[EventRow]:
    plays = EventRow.sport == sport, or_(EventRow.home == team, EventRow.away == team)
    return list(session.exec(select(EventRow).where(*plays, col(EventRow.merged_into).is_(None))))
