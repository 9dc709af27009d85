"""Reading facts and quotes as of an instant."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from operator import attrgetter
from sys import intern

from sqlalchemy import ColumnElement, func
from sqlmodel import Session, col, select

from betting.events.events import Event, EventHistory, FactVersion, Team
from betting.events.facts import KINDS, Fact, Role, Schedule, Score
from storage.db.driver import JSON_LIST, execute, instant_of
from storage.db.tables import EventRow, FactRow, QuoteRow
from storage.events import quotes
from storage.identity.names import plays, within

FEW = 20  # events in a read that may be the last one needed
_NAMES = f"SELECT id, competition, home, away, key FROM event WHERE id IN {JSON_LIST}"
_FACTS = f"SELECT event_id, kind, body, known_at, origin, rank FROM fact WHERE event_id IN {JSON_LIST}"


def histories(session: Session, sport: str, until: date = date.max) -> list[EventHistory]:
    """Return all that is held on a sport's events up to a day, whenever it became known."""
    return _histories(session, None, col(EventRow.sport) == sport, col(EventRow.first_day) <= until)


def events(session: Session, sport: str, now: datetime, since: date = date.min) -> list[Event]:
    """Return a sport's events from a day on, by their starts."""
    return _as_of(session, now, col(EventRow.sport) == sport, col(EventRow.last_day) >= since)


def of_competitions(session: Session, sport: str, codes: Collection[str], now: datetime, since: date) -> list[Event]:
    """Return those of the sport's `events` that are in these competitions."""
    which = col(EventRow.sport) == sport, col(EventRow.last_day) >= since, col(EventRow.competition).in_(codes)
    return _as_of(session, now, *which)


def upcoming(session: Session, sport: str, now: datetime, within: timedelta) -> list[Event]:
    """Return the events that have yet to start, and do so within this time."""
    return [event for event in _as_of(session, now, *_near(sport, now, within)) if _is_coming(event, within)]


def has_prices(session: Session, sport: str, now: datetime, within: timedelta) -> bool:
    """Say whether any of the `upcoming` events has a price. It stops at the first that does."""
    quoted = select(QuoteRow.event_id).join(EventRow).where(*_near(sport, now, within)).distinct()
    ids = session.exec(quoted.where(~col(EventRow.ended)).order_by(col(EventRow.first_day))).all()
    for first in range(0, len(ids), FEW):
        events = by_id(session, ids[first : first + FEW], now).values()
        if any(_is_coming(event, within) and event.quotes for event in events):
            return True
    return False


def of_competition(
    session: Session, sport: str, competition: str, days: tuple[date, date], now: datetime
) -> list[Event]:
    """Return a competition's events that have been scheduled for any day from the first to the last."""
    near = col(EventRow.last_day) >= days[0], col(EventRow.first_day) <= days[1]
    return _as_of(session, now, col(EventRow.sport) == sport, col(EventRow.competition) == competition, *near)


def of_team(session: Session, team: Team, since: date, now: datetime) -> list[Event]:
    """Return a team's matches in every competition from a day on, by their starts."""
    return _as_of(session, now, col(EventRow.last_day) >= since, plays(team))


def outlines(session: Session, ids: Collection[int], now: datetime) -> list[Event]:
    """Return these matches by their starts, with their schedules and scores alone, which are quick to read."""
    return in_order(history.as_of(now) for history in with_facts(session, ids, (Schedule, Score)).values())


def outlines_of(session: Session, teams: Collection[Team], since: date, now: datetime) -> list[Event]:
    """Return the `outlines` of these teams' matches from a day on."""
    ids: list[int] = []
    for namespace in {namespace for namespace, _name in teams}:
        names = [name for its, name in teams if its == namespace]
        sides = col(EventRow.home).in_(names) | col(EventRow.away).in_(names)
        ids += session.exec(select(EventRow.id).where(within(namespace), col(EventRow.last_day) >= since, sides))
    return outlines(session, ids, now)


def announced_starts(
    session: Session, sport: str, competitions: Collection[str], days: tuple[date, date]
) -> dict[datetime, list[int]]:
    """Return the ids of the events of those days, by each start that they have ever been given."""
    query = f"""SELECT json_extract(body, '$.start'), json_group_array(event_id)
        FROM event CROSS JOIN fact ON event.id = event_id
        WHERE event.sport = ? AND last_day >= ? AND first_day <= ? AND competition IN {JSON_LIST} AND kind = ?
        GROUP BY 1"""
    rows = execute(session, query, sport, *map(date.isoformat, days), json.dumps(list(competitions)), Schedule.kind)
    return {datetime.fromisoformat(start): json.loads(ids) for start, ids in rows}


def ids_from(session: Session, sport: str, competitions: Collection[str], since: date) -> set[int]:
    query = f"SELECT id FROM event WHERE sport = ? AND last_day >= ? AND competition IN {JSON_LIST}"
    return {number for (number,) in execute(session, query, sport, since.isoformat(), json.dumps(list(competitions)))}


def ids_by_teams(session: Session, days: Collection[date]) -> dict[tuple[date, str, str], int]:
    """Return the matches of these days, by their day and their teams' case-folded names. A doubleheader is left out."""
    span = EventRow.last_day >= min(days, default=date.max), EventRow.last_day <= max(days, default=date.min)
    rows = select(EventRow.id, col(EventRow.last_day), EventRow.home, EventRow.away)
    found = defaultdict(list)
    for number, day, home, away in session.exec(rows.where(*span, col(EventRow.merged_into).is_(None))):
        found[day, home.casefold(), away.casefold()].append(number)
    return {key: numbers[0] for key, numbers in found.items() if len(numbers) == 1}


def by_id(session: Session, ids: Collection[int], now: datetime) -> dict[int, Event]:
    return {
        event.id: event for event in in_order(each.as_of(now) for each in read_histories(session, ids, now).values())
    }


def in_order(events: Iterable[Event | None]) -> list[Event]:
    """Return those of these events that are known, by their starts."""
    return sorted(filter(None, events), key=attrgetter("start", "home", "key"))


def last_results(session: Session, sport: str, now: datetime) -> dict[str, date]:
    """Return the day of each competition's latest result."""
    known = FactRow.sport == sport, FactRow.role == Role.RESULT, FactRow.known_at <= now
    query = select(EventRow.competition, func.max(EventRow.last_day)).join(FactRow).where(*known)
    return dict(session.exec(query.group_by(EventRow.competition)).all())


def watermark(session: Session, sport: str, roles: Iterable[Role], now: datetime) -> tuple[int, datetime] | None:
    """Return how far the known facts of these roles reach, as the newest row and the latest instant.

    It moves with any news.
    """
    rows, instants = [], []
    for role in roles:
        of_role = FactRow.sport == sport, FactRow.role == role
        if latest := session.exec(select(func.max(FactRow.known_at)).where(*of_role, FactRow.known_at <= now)).one():
            rows.append(session.exec(select(func.max(FactRow.id)).where(*of_role)).one())
            instants.append(latest)
    return (max(rows), max(instants)) if rows else None


def changed(
    session: Session, sport: str, roles: Iterable[Role], since: tuple[int, datetime], now: datetime
) -> set[int]:
    """Return the events with facts that lie beyond an earlier `watermark`."""
    known = FactRow.sport == sport, col(FactRow.role).in_(list(roles)), FactRow.known_at <= now
    beyond = FactRow.id > since[0], FactRow.known_at > since[1]
    return {event for news in beyond for event in session.exec(select(FactRow.event_id).where(*known, news))}


def _near(sport: str, now: datetime, within: timedelta) -> list[ColumnElement[bool]]:
    since, until = now.date() - timedelta(1), (now + within).date() + timedelta(1)
    return [col(EventRow.sport) == sport, col(EventRow.last_day) >= since, col(EventRow.first_day) <= until]


def _is_coming(event: Event, within: timedelta) -> bool:
    return event.instant < event.start <= event.instant + within and not event.ended


def _as_of(session: Session, now: datetime, *which: ColumnElement[bool]) -> list[Event]:
    return in_order(history.as_of(now) for history in _histories(session, now, *which))


def _histories(session: Session, known_by: datetime | None, *which: ColumnElement[bool]) -> list[EventHistory]:
    return list(read_histories(session, session.exec(select(EventRow.id).where(*which)).all(), known_by).values())


def read_histories(session: Session, ids: Collection[int], now: datetime | None) -> dict[int, EventHistory]:
    """Return every fact of these events, and enough of their quotes to tell how they stood at `now` or later.

    With no instant, that is every change of the quotes.
    """
    found = with_facts(session, ids)
    for event, its in quotes.read(session, ids, now).items():
        found[event].quotes.extend(its)
    return found


def with_facts(session: Session, ids: Collection[int], kinds: Iterable[type[Fact]] = ()) -> dict[int, EventHistory]:
    """Return these events without their quotes. If any kinds are named, they have only those facts."""
    asked, names = json.dumps(list(ids)), [kind.kind for kind in kinds]
    found = {
        n: EventHistory(n, code, home, away, [], key) for n, code, home, away, key in execute(session, _NAMES, asked)
    }
    query = f"{_FACTS} AND (? OR kind IN {JSON_LIST}) ORDER BY event_id, known_at, id"
    for event, kind, body, known_at, origin, rank in execute(session, query, asked, not names, json.dumps(names)):
        found[event].facts.append(FactVersion(KINDS[kind], body, instant_of(known_at), intern(origin), rank))
    return found
