"""One day's fixtures or scores, in the chat's time zone and leagues."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from typing import Generic, TypeVar

from sqlmodel import Session

from betting.events.events import FORECAST_HORIZON, Event
from services import scores, search
from services.access import Caller
from services.parsing.keywords import sides
from services.scores import Scoreline
from storage.events import facts

T = TypeVar("T")

SCORES_KEPT = timedelta(days=21)  # longer than a break for internationals
JUST_BEGUN = timedelta(hours=4)  # so long after its start, a match stays among the coming ones
OTHER_ZONES = timedelta(days=1)  # an event is dated in its competition's zone


@dataclass(frozen=True, slots=True)
class MatchDay(Generic[T]):
    day: date
    matches: Sequence[T]  # by league, and then by start
    earlier: date | None  # the nearest other days that have any
    later: date | None


def fixtures(caller: Caller, wanted: date, league: str = "") -> MatchDay[Event] | None:
    """Return the first day from the wanted one that has a match left, or else the last. The events are outlines."""
    now, end = caller.now, caller.now + FORECAST_HORIZON

    def coming(events: Sequence[Event]) -> list[Event]:
        return [event for event in events if now < event.start <= end and not event.ended]

    with caller.read() as session:
        return _nearest(session, caller, league, (now, end), wanted, coming, is_past=False)


def results(caller: Caller, wanted: date, league: str = "") -> MatchDay[Scoreline] | None:
    """Return the last day up to the wanted one that has a score, live or final, or else the first."""
    now = caller.now
    with caller.read() as session:

        def scored(events: Sequence[Event]) -> list[Scoreline]:
            return [each for each in scores.of_events(session, events, now) if each.score]

        return _nearest(session, caller, league, (now - SCORES_KEPT, now), wanted, scored, is_past=True)


def programme(caller: Caller, wanted: date) -> tuple[list[date], date, list[Event]]:
    """Return the days that have matches in the chat's leagues, the nearest to the wanted one, and its outlines."""
    mine = caller.preferences
    codes = [code for code in caller.bot.competitions if code not in mine.muted]
    with caller.read() as session:
        announced = _announced(session, caller, codes, (caller.now - JUST_BEGUN, caller.now + FORECAST_HORIZON))
        days = sorted(announced)
        day = next((each for each in days if each >= wanted), max(days, default=wanted))
        events = facts.outlines(session, announced.get(day, ()), caller.now)
    not_moved = [event for event in events if mine.local(event.start).date() == day]
    return days, day, sorted(not_moved, key=lambda event: codes.index(event.competition))


def named(caller: Caller, words: str) -> list[Event]:
    """Return the outlines of the coming matches of the teams or leagues that the words name, muted or not."""
    names, leagues = search.TeamNames(caller), search.leagues_like(caller, words, with_typos=False)
    each_side = [names.named(side) or (set() if leagues else names.like(side)) for side in sides(words) or [words]]
    first, last = caller.now - JUST_BEGUN, caller.now + FORECAST_HORIZON
    with caller.read() as session:
        of_teams = facts.outlines_of(session, each_side[0], (first - OTHER_ZONES).date(), caller.now)
        ids = {event.id for event in of_teams if all(teams & set(event.teams) for teams in each_side)}
        ids = ids.union(*_announced(session, caller, list(leagues), (first, last)).values())
        return [event for event in facts.outlines(session, ids, caller.now) if first <= event.start <= last]


def _nearest(
    session: Session,
    caller: Caller,
    league: str,
    period: tuple[datetime, datetime],
    wanted: date,
    listed: Callable[[Sequence[Event]], list[T]],
    *,
    is_past: bool,
) -> MatchDay[T] | None:
    """Read only the days that are needed, as a period can hold thousands of matches."""
    mine = caller.preferences
    codes = [league] if league else [code for code in caller.bot.competitions if code not in mine.muted]
    announced = _announced(session, caller, codes, period)

    @cache
    def matches_on(day: date) -> list[T]:
        events = facts.outlines(session, announced[day], caller.now)
        not_moved = [event for event in events if mine.local(event.start).date() == day]
        return listed(sorted(not_moved, key=lambda event: codes.index(event.competition)))

    def first(days: Sequence[date]) -> date | None:
        return next(filter(matches_on, days), None)

    def before(day: date) -> date | None:
        return first(sorted((each for each in announced if each < day), reverse=True))

    def after(day: date) -> date | None:
        return first(sorted(each for each in announced if each > day))

    onwards, back = (before, after) if is_past else (after, before)
    day = first([wanted] if wanted in announced else []) or onwards(wanted) or back(wanted)
    return MatchDay(day, matches_on(day), before(day), after(day)) if day else None


def _announced(
    session: Session, caller: Caller, codes: Sequence[str], period: tuple[datetime, datetime]
) -> dict[date, set[int]]:
    """Return the events that have at some time been due on each of the chat's days."""
    found, (first, last) = defaultdict(set), period
    days = (first - OTHER_ZONES).date(), (last + OTHER_ZONES).date()
    for sport in caller.bot.match_sports:
        for start, events in facts.announced_starts(session, sport.name, codes, days).items():
            if first <= start <= last:
                found[caller.preferences.local(start).date()].update(events)
    return found
