"""The current quote of each feed, bookmaker and market, and a history that grows only when one changes.

A feed's quotes for one event share a row, as a row for each of history's millions of prices is ten times the size.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, func, select

from betting.events.reports import HISTORY, Coverage
from betting.prices.quotes import Feed, FeedQuotes, MarketOdds, changes, decode, encode, with_changes
from storage.db.database import stored_instant
from storage.db.tables import EventRow, QuoteChangeRow, QuoteRow

# Straight to the driver, as SQLAlchemy's conversion of each row takes longer than SQLite does.
SAVE = """INSERT INTO quote
    (id, event_id, origin, rank, shelf_life, polled, leads, known_at, seen_at, body, has_history)
    VALUES (?,?,?,?,?,?,?,?,?,?,?) ON CONFLICT (id) DO UPDATE SET rank = excluded.rank, leads = excluded.leads,
    shelf_life = excluded.shelf_life, polled = excluded.polled, known_at = excluded.known_at,
    seen_at = excluded.seen_at, body = excluded.body, has_history = excluded.has_history"""
APPEND = "INSERT INTO quote_change (quote_id, known_at, seen_at, body) VALUES (?,?,?,?)"
# The search goes back from the newest change, so that its cost does not grow with the history.
LAST_SEEN = """UPDATE quote_change SET seen_at = :seen WHERE quote_id = :quote AND known_at = :known
    AND id > coalesce((SELECT id FROM quote_change WHERE quote_id = :quote AND known_at < :known
        ORDER BY id DESC LIMIT 1), 0)"""


@dataclass
class Stored:
    id: int
    event: int
    quotes: FeedQuotes
    has_history: bool  # the first quotes enter the history only when they change


class QuoteWriter:
    """Within one write, for a batch of events."""

    def __init__(self, session: Session, events: Collection[int]) -> None:
        self._session = session
        self._last_id = session.exec(select(func.max(QuoteRow.id))).one() or 0
        self._stored: dict[int, dict[str, Stored]] = defaultdict(dict)
        for stored in _stored(session, col(QuoteRow.event_id).in_(events)):
            self._stored[stored.event][stored.quotes.origin] = stored
        self._touched: dict[int, Stored] = {}
        self._steps: dict[int, list[FeedQuotes]] = {}  # a file that is imported again asks for them at each snapshot
        self._history: list[tuple[int, str, str, str]] = []
        self._last_seen: list[dict[str, object]] = []

    def feeds(self, event: int) -> dict[str, FeedQuotes]:
        """By origin."""
        return {origin: stored.quotes for origin, stored in self._stored[event].items()}

    def put(self, event: int, listed: FeedQuotes) -> bool:
        """Make these the feed's current quotes, as of their `known_at` if any has changed. True if one has."""
        stored = self._stored[event].get(listed.origin)
        if stored is None:
            if listed.body == encode(()):
                return False
            self._last_id += 1
            stored = Stored(self._last_id, event, listed, has_history=False)
            self._stored[event][listed.origin] = self._touched[stored.id] = stored
            return True
        was = stored.quotes
        changed = [] if listed.body == was.body else changes(was.books, listed.books)
        if not changed and _had_expired(was, listed):
            changed = list(listed.books)
        if changed:
            if not stored.has_history:
                self._history.append(_history_row(stored.id, was, was.books))
            elif was.seen_at > was.known_at:
                seen, known = stored_instant(was.seen_at), stored_instant(was.known_at)
                self._last_seen.append({"quote": stored.id, "seen": seen, "known": known})
            self._history.append(_history_row(stored.id, listed, changed))
            stored.quotes, stored.has_history = replace(listed, body=encode(with_changes(was.books, changed))), True
        else:
            stored.quotes = replace(listed, body=was.body, known_at=was.known_at)
        if stored.quotes != was:
            self._touched[stored.id] = stored
        return bool(changed)

    def put_earlier(self, event: int, listed: FeedQuotes) -> bool:
        """Fit a saved snapshot in before the current quotes. True if it says something new."""
        stored = self._stored[event][listed.origin]
        if stored.id in self._touched or stored.id not in self._steps:
            self.save()
            self._steps |= _steps(self._session, [stored])
        steps = self._steps[stored.id]
        before = [step for step in steps if step.moved_at <= listed.seen_at]
        later = steps[len(before) :]
        if before and listed.seen_at <= (standing := before[-1]).seen_at:
            if listed.seen_at in (standing.moved_at, standing.seen_at) or not changes(standing.books, listed.books):
                return False
            before[-1] = replace(standing, seen_at=standing.moved_at)  # it did not stand throughout, after all
            later.insert(0, replace(standing, known_at=standing.seen_at))
        last = _rewrite(self._session, stored.id, [*before, listed, *later])
        stored.quotes, stored.has_history = replace(stored.quotes, body=last.body, known_at=last.known_at), True
        self._touched[stored.id] = stored
        return True

    def save(self) -> None:
        if self._touched:
            self._session.connection().exec_driver_sql(SAVE, list(map(_current_row, self._touched.values())))
        if self._history:
            self._session.connection().exec_driver_sql(APPEND, self._history)
        if self._last_seen:
            self._session.connection().exec_driver_sql(LAST_SEEN, self._last_seen)
        self._touched, self._steps, self._history, self._last_seen = {}, {}, [], []


def read(session: Session, now: datetime | None, *which: ColumnElement[bool]) -> dict[int, list[FeedQuotes]]:
    """By event: enough to tell how its quotes stood at `now`, or with no instant, every change."""
    current = _stored(session, *which)
    steps = _steps(session, [stored for stored in current if now is None or stored.quotes.known_at > now])
    found: dict[int, list[FeedQuotes]] = defaultdict(list)
    for stored in current:
        found[stored.event] += steps.get(stored.id, [stored.quotes])
    return found


def of_feed(session: Session, sport: str, coverage: Coverage, since: date) -> list[int]:
    """The events from a day on, that this feed has quoted."""
    which = [
        col(EventRow.sport) == sport,
        col(EventRow.last_day) >= since,
        col(EventRow.competition).in_(coverage.competitions),
        col(QuoteRow.origin) == coverage.origin,
    ]
    rows = session.exec(select(QuoteRow.event_id).join(EventRow).where(*which))
    return list(rows)


def last_change(session: Session, sport: str, now: datetime, *, sharp: bool = False) -> datetime | None:
    """Among the quotes of events that are still to come; with `sharp`, in the feeds that lead."""
    coming = [EventRow.sport == sport, EventRow.last_day >= now.date() - timedelta(1), QuoteRow.known_at <= now]
    if sharp:
        coming.append(QuoteRow.leads)
    return session.exec(select(func.max(QuoteRow.known_at)).join(EventRow).where(*coming)).one()


def with_long_history(session: Session, before: date) -> Sequence[tuple[int, int]]:
    """The ids of ended events' rows that have changed more than once, each with its event. Imported polls stay."""
    old = col(EventRow.ended), EventRow.last_day < before, col(QuoteRow.has_history)
    live = ~col(QuoteRow.origin).endswith(HISTORY)
    query = select(QuoteRow.id, QuoteRow.event_id).join(EventRow).join(QuoteChangeRow).where(*old, live)
    return session.exec(query.group_by(col(QuoteRow.id)).having(func.count() > 2)).all()


def thin(session: Session, quote: int, keep: Collection[datetime]) -> int:
    """Leave the first quotes, the last, and those that stood at these instants. Returns how many changes went."""
    steps = _steps(session, _stored(session, col(QuoteRow.id) == quote))[quote]
    standing = {max((n for n, step in enumerate(steps) if step.moved_at <= at), default=0) for at in keep}
    corrected = {n for n, step in enumerate(steps) if step.moved_at in keep}  # an edition's versions share its time
    kept = [steps[place] for place in sorted({0, len(steps) - 1} | standing | corrected)]
    if len(kept) < len(steps):
        _rewrite(session, quote, kept)
    return len(steps) - len(kept)


def _stored(session: Session, *which: ColumnElement[bool]) -> list[Stored]:
    def quotes(row: Any) -> FeedQuotes:
        feed = Feed(timedelta(seconds=row.shelf_life) if row.shelf_life else None, row.polled, row.leads)
        return FeedQuotes(row.origin, feed, row.rank, row.body, row.known_at, row.seen_at)

    rows = session.connection().execute(select(QuoteRow).join(EventRow).where(*which))
    return [Stored(row.id, row.event_id, quotes(row), row.has_history) for row in rows]


def _steps(session: Session, current: Sequence[Stored]) -> dict[int, list[FeedQuotes]]:
    """By id: the whole quotes after each change."""
    steps = {}
    for stored in current:
        if not stored.has_history:
            steps[stored.id] = [stored.quotes]
            continue
        query = select(QuoteChangeRow).where(QuoteChangeRow.quote_id == stored.id).order_by(col(QuoteChangeRow.id))
        books: list[MarketOdds] = []
        steps[stored.id] = []
        for row in session.connection().execute(query):
            books = with_changes(books, decode(row.body))
            step = replace(stored.quotes, body=encode(books), known_at=row.known_at, seen_at=row.seen_at)
            steps[stored.id].append(step)
        steps[stored.id][-1] = stored.quotes  # the history learns when quotes were last seen only as they change
    return steps


def _rewrite(session: Session, quote: int, steps: Sequence[FeedQuotes]) -> FeedQuotes:
    """Returns the quotes as the last change leaves them, with the markets that have been withdrawn."""
    session.exec(delete(QuoteChangeRow).where(col(QuoteChangeRow.quote_id) == quote))
    merged: list[tuple[FeedQuotes, list[MarketOdds]]] = []  # each step that changes something, with what it changes
    books: list[MarketOdds] = []
    for step in steps:
        is_back = bool(merged) and _had_expired(merged[-1][0], step)
        if changed := changes(books, step.books) or list(step.books if is_back else ()):
            merged.append((step, changed))
            books = with_changes(books, changed)
        elif merged:
            same, changed = merged[-1]
            merged[-1] = replace(same, seen_at=step.seen_at), changed
    session.connection().exec_driver_sql(APPEND, [_history_row(quote, step, changed) for step, changed in merged])
    return replace(merged[-1][0], body=encode(books))


def _had_expired(was: FeedQuotes, listed: FeedQuotes) -> bool:
    """The same quotes then count as a change, so that the history keeps the gap."""
    return was.expires_at is not None and was.expires_at <= listed.seen_at


def _history_row(quote: int, quotes: FeedQuotes, changed: Sequence[MarketOdds]) -> tuple[int, str, str, str]:
    return quote, stored_instant(quotes.known_at), stored_instant(quotes.seen_at), encode(changed)


def _current_row(stored: Stored) -> tuple[object, ...]:
    quotes, feed = stored.quotes, stored.quotes.feed
    terms = int(feed.shelf_life.total_seconds()) if feed.shelf_life else None, feed.polled, feed.leads
    instants = stored_instant(quotes.known_at), stored_instant(quotes.seen_at)
    return stored.id, stored.event, quotes.origin, quotes.rank, *terms, *instants, quotes.body, stored.has_history
