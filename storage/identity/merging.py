"""Making one of two teams that are the same club, or of two events that are the same match."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import insert
from sqlmodel import Session, col, delete, select, update

from betting.competitions.competition import competition_of, sport_of
from betting.events.events import END_OF_TIME, Event
from betting.events.reports import EVERY_SOURCE
from storage.db.state import State
from storage.db.tables import AliasRow, EventRow, FactRow, ForecastRow, LegRow, QuoteChangeRow, QuoteRow, TeamFollowRow
from storage.events import changed_events, facts
from storage.identity.clashes import matches_of
from storage.identity.names import within

MOVE = 3  # days, by which a fixture often differs from the day on which it is played
_MERGES = State("merges", int)


def merges(session: Session, sport: str) -> int:
    """Return how many merges a sport has had.

    A model that was trained before the last one has learnt a past that has changed.
    """
    return _MERGES.get(session, sport) or 0


def merge_teams(session: Session, namespace: str, name: str, into: str, now: datetime) -> int:
    """Make `name` an alias of the other team, and return how many matches had been stored twice."""
    sport = sport_of(namespace)
    if any(competition_of(match.competition).has_models for match in matches_of(session, namespace, name)):
        _MERGES.put(session, merges(session, sport) + 1, sport)
    for side in ("home", "away"):
        session.exec(update(EventRow).where(within(namespace), getattr(EventRow, side) == name).values({side: into}))
    aliased = col(AliasRow.namespace) == namespace, col(AliasRow.team) == name
    session.exec(update(AliasRow).where(*aliased).values(team=into))
    followed = col(TeamFollowRow.sport) == namespace, col(TeamFollowRow.team) == name
    session.exec(update(TeamFollowRow).where(*followed).values(team=into).prefix_with("OR REPLACE"))
    session.merge(AliasRow(namespace=namespace, source=EVERY_SOURCE, name=name, team=into, learnt_at=now))
    matches = matches_of(session, namespace, into)
    changed_events.mark(session, sport, [(match.id, now) for match in matches if not match.ended])
    kept: dict[tuple[str, str, str], list[EventRow]] = defaultdict(list)
    for match in sorted(matches, key=lambda match: (not match.ended, match.id)):
        pair = kept[match.competition, match.home, match.away]
        twin = next((n for n, other in enumerate(pair) if _are_one(session, match, other)), None)
        if twin is None:
            pair.append(match)
        else:
            pair[twin] = merge_events(session, pair[twin], match, now)
    return len(matches) - sum(map(len, kept.values()))


def _are_one(session: Session, match: EventRow, other: EventRow) -> bool:
    """Say whether two stored events are the same match.

    Where the sources agree on dates, a pair that meets on the next day too is playing a series.
    """
    rules, days = competition_of(match.competition).rules, abs(other.last_day - match.last_day).days
    events = facts.by_id(session, [match.id, other.id], END_OF_TIME) if rules.doubleheaders and not days else {}
    between_starts = abs(events[match.id].start - events[other.id].start) if len(events) == 2 else timedelta(0)
    return rules.is_same_game(days, between_starts, MOVE if rules.slack and not match.ended else 0)


def merge_events(session: Session, right: EventRow, wrong: EventRow, now: datetime) -> EventRow:
    """Merge two events that are one match, and return the row that is left.

    Where one source speaks of both, its word on the `right` one stands. A wager names its event for good, so the other
    row stays behind and points to it.
    """
    left, gone = (wrong, right) if _has_wagers(session, wrong) and not _has_wagers(session, right) else (right, wrong)
    _move_facts(session, right.id, wrong.id, left.id)
    _move_quotes(session, right.id, wrong.id, left.id)
    session.exec(
        update(LegRow).where(col(LegRow.event_id) == gone.id).values(event_id=left.id).prefix_with("OR REPLACE")
    )
    session.exec(update(EventRow).where(col(EventRow.merged_into) == gone.id).values(merged_into=left.id))
    session.exec(delete(ForecastRow).where(col(ForecastRow.event_id).in_([left.id, gone.id])))
    left.key, left.ended = right.key or wrong.key, right.ended or wrong.ended
    left.first_day, left.last_day = right.first_day, right.last_day
    gone.key, gone.merged_into = "", left.id
    session.flush()
    _MERGES.put(session, merges(session, left.sport) + 1, left.sport)
    changed_events.mark(session, left.sport, [] if left.ended else [(left.id, now)])
    return left


def events_named(session: Session, named: Collection[int], now: datetime) -> dict[int, Event]:
    """Return the events by the ids that wagers name.

    An event that has been merged into another is settled as that one.
    """
    rows = session.exec(select(EventRow.id, EventRow.merged_into).where(col(EventRow.id).in_(named)))
    now_called = {number: into or number for number, into in rows}
    found = facts.by_id(session, set(now_called.values()), now)
    return {number: replace(found[into], id=number) for number, into in now_called.items() if into in found}


def _has_wagers(session: Session, event: EventRow) -> bool:
    return session.exec(select(LegRow.wager_id).where(LegRow.event_id == event.id).limit(1)).first() is not None


def _move_facts(session: Session, right: int, wrong: int, to: int) -> None:
    """Move two events' facts to one.

    They become new rows, so that bets which were settled on the old ones are settled again.
    """
    both = col(FactRow.event_id).in_([right, wrong])
    rows = session.connection().execute(select(FactRow).where(both).order_by(col(FactRow.id))).all()
    said = {(row.kind, row.origin) for row in rows if row.event_id == right}
    kept = [row for row in rows if row.event_id == right or (row.kind, row.origin) not in said]
    if kept:
        session.connection().execute(insert(FactRow), [row._asdict() | {"id": None, "event_id": to} for row in kept])
        session.exec(delete(FactRow).where(both, col(FactRow.id) <= rows[-1].id))


def _move_quotes(session: Session, right: int, wrong: int, to: int) -> None:
    origins = select(QuoteRow.origin).where(QuoteRow.event_id == right)
    twice = session.exec(select(QuoteRow.id).where(QuoteRow.event_id == wrong, col(QuoteRow.origin).in_(origins))).all()
    session.exec(delete(QuoteChangeRow).where(col(QuoteChangeRow.quote_id).in_(twice)))
    session.exec(delete(QuoteRow).where(col(QuoteRow.id).in_(twice)))
    session.exec(update(QuoteRow).where(col(QuoteRow.event_id).in_([right, wrong])).values(event_id=to))
