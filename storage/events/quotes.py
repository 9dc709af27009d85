"""The current quote of each feed, bookmaker and market, and a history that grows only when one changes.

A feed's quotes for one event share a row, as a row for each of history's millions of prices is ten times the size.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

from msgspec.structs import replace
from sqlmodel import Session, col, delete, func, select

from betting.events.reports import HISTORY
from betting.prices.quotes import NO_BOOKS, Feed, FeedQuotes, MarketOdds, compare, decode, encode, with_changes
from storage.db.driver import JSON_LIST, execute, execute_many, instant_of, stored_instant
from storage.db.tables import EventRow, QuoteChangeRow, QuoteRow

COLUMNS = "id, event_id, origin, rank, shelf_life, polled, known_at, seen_at, body, has_history"
CURRENT = f"SELECT {COLUMNS} FROM quote WHERE event_id IN {JSON_LIST} ORDER BY id"
CHANGES = "SELECT known_at, seen_at, body FROM quote_change WHERE quote_id = ? ORDER BY id"
SAVE = f"""INSERT INTO quote ({COLUMNS})
    VALUES (?,?,?,?,?,?,?,?,?,?) ON CONFLICT (id) DO UPDATE SET rank = excluded.rank,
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
    """A writer of the quotes of a batch of events, which lasts for one transaction."""

    def __init__(self, session: Session, events: Collection[int]) -> None:
        self._session = session
        (self._last_id,) = execute(session, "SELECT coalesce(max(id), 0) FROM quote").fetchone()
        self._stored: dict[int, dict[str, Stored]] = defaultdict(dict)
        for stored in _stored(session, events):
            self._stored[stored.event][stored.quotes.origin] = stored
        self._touched: dict[int, Stored] = {}
        self.written: list[tuple[int, FeedQuotes]] = []  # each with its event
        self._steps: dict[int, list[FeedQuotes]] = {}  # a file that is imported again asks for them at each snapshot
        self._history: list[tuple[int, str, str, str]] = []
        self._last_seen: list[dict[str, object]] = []

    def feeds(self, event: int) -> dict[str, FeedQuotes]:
        """Return an event's current quotes, by origin."""
        return {origin: stored.quotes for origin, stored in self._stored[event].items()}

    def put(self, event: int, listed: FeedQuotes) -> bool:
        """Make these the feed's current quotes, and return whether any has changed.

        A change is known from their `known_at`.
        """
        stored = self._stored[event].get(listed.origin)
        if stored is None:
            if listed.body == NO_BOOKS:
                return False
            self._last_id += 1
            stored = Stored(self._last_id, event, listed, has_history=False)
            self._stored[event][listed.origin] = self._touched[stored.id] = stored
            return True
        was = stored.quotes
        changed, books = ([], []) if listed.body == was.body else compare(was.books, listed.books)
        if not changed and _had_expired(was, listed):
            changed, books = list(listed.books), list(was.books)
        if changed:
            if not stored.has_history:
                self._history.append(_history_row(stored.id, was, was.books))
            elif was.seen_at > was.known_at:
                seen, known = stored_instant(was.seen_at), stored_instant(was.known_at)
                self._last_seen.append({"quote": stored.id, "seen": seen, "known": known})
            self._history.append(_history_row(stored.id, listed, changed))
            is_whole = tuple(books) == listed.books  # no market has been withdrawn
            stored.quotes, stored.has_history = listed if is_whole else replace(listed, body=encode(books)), True
        else:
            stored.quotes = replace(listed, body=was.body, known_at=was.known_at)
        if stored.quotes != was:
            self._touched[stored.id] = stored
        return bool(changed)

    def put_earlier(self, event: int, listed: FeedQuotes) -> bool:
        """Fit a saved snapshot in before the current quotes, and return whether it says something new."""
        stored = self._stored[event][listed.origin]
        if stored.id in self._touched or stored.id not in self._steps:
            self.save()
            self._steps |= _steps(self._session, [stored])
        steps = self._steps[stored.id]
        before = [step for step in steps if step.moved_at <= listed.seen_at]
        later = steps[len(before) :]
        if before and listed.seen_at <= (standing := before[-1]).seen_at:
            if listed.seen_at in (standing.moved_at, standing.seen_at) or not compare(standing.books, listed.books)[0]:
                return False
            before[-1] = replace(standing, seen_at=standing.moved_at)  # it did not stand throughout, after all
            later.insert(0, replace(standing, known_at=standing.seen_at))
        last = _rewrite(self._session, stored.id, [*before, listed, *later])
        stored.quotes, stored.has_history = replace(stored.quotes, body=last.body, known_at=last.known_at), True
        self._touched[stored.id] = stored
        return True

    def save(self) -> None:
        execute_many(self._session, SAVE, map(_current_row, self._touched.values()))
        execute_many(self._session, APPEND, self._history)
        execute_many(self._session, LAST_SEEN, self._last_seen)
        self.written += [(stored.event, stored.quotes) for stored in self._touched.values()]
        self._touched, self._steps, self._history, self._last_seen = {}, {}, [], []


def read(session: Session, events: Collection[int], now: datetime | None) -> dict[int, list[FeedQuotes]]:
    """Return, by event, enough to tell how its quotes stood at `now` or later. With no instant, return every change."""
    current = _stored(session, events)
    steps = _steps(session, [stored for stored in current if now is None or stored.quotes.known_at > now])
    found: dict[int, list[FeedQuotes]] = defaultdict(list)
    for stored in current:
        found[stored.event] += steps.get(stored.id, [stored.quotes])
    return found


def mark_seen(session: Session, origin: str, events: Collection[int], at: datetime) -> None:
    """Note that a feed's current quotes for these events still stand."""
    seen = f"UPDATE quote SET seen_at = ? WHERE origin = ? AND event_id IN {JSON_LIST}"
    execute(session, seen, stored_instant(at), origin, json.dumps(list(events)))


def last_change(session: Session, sport: str, now: datetime) -> datetime | None:
    """Return when a quote last changed, among the events that are still to come."""
    coming = [EventRow.sport == sport, EventRow.last_day >= now.date() - timedelta(1), QuoteRow.known_at <= now]
    return session.exec(select(func.max(QuoteRow.known_at)).join(EventRow).where(*coming)).one()


def count_coming(session: Session, sport: str, now: datetime) -> int:
    """Return how many events are to come."""
    query = "SELECT count(*) FROM event WHERE sport = ? AND last_day >= ?"
    (coming,) = execute(session, query, sport, (now.date() - timedelta(1)).isoformat()).fetchone()
    return int(coming)


def with_long_history(session: Session, before: date) -> Sequence[tuple[int, int]]:
    """Return the ids of ended events' quote rows that have changed more than once, each with its event.

    Imported polls are left out, as they are kept whole.
    """
    old = col(EventRow.ended), EventRow.last_day < before, col(QuoteRow.has_history)
    live = ~col(QuoteRow.origin).endswith(HISTORY)
    query = select(QuoteRow.id, QuoteRow.event_id).join(EventRow).join(QuoteChangeRow).where(*old, live)
    return session.exec(query.group_by(col(QuoteRow.id)).having(func.count() > 2)).all()


def thin(session: Session, quote: int, event: int, keep: Collection[datetime]) -> int:
    """Thin out a quote's history, and return how many changes went.

    The first quotes stay, as do the last and those that stood at the instants in `keep`.
    """
    steps = _steps(session, [stored for stored in _stored(session, [event]) if stored.id == quote])[quote]
    standing = {max((n for n, step in enumerate(steps) if step.moved_at <= at), default=0) for at in keep}
    corrected = {n for n, step in enumerate(steps) if step.moved_at in keep}  # an edition's versions share its time
    kept = [steps[place] for place in sorted({0, len(steps) - 1} | standing | corrected)]
    if len(kept) < len(steps):
        _rewrite(session, quote, kept)
    return len(steps) - len(kept)


def _stored(session: Session, events: Collection[int]) -> list[Stored]:
    found = []
    for row in execute(session, CURRENT, json.dumps(list(events))):
        number, event, origin, rank, shelf_life, is_live, known_at, seen_at, body, has_history = row
        feed = _feed(shelf_life, is_live)
        quotes = FeedQuotes(origin, feed, rank, body, instant_of(known_at), instant_of(seen_at))
        found.append(Stored(number, event, quotes, bool(has_history)))
    return found


@cache
def _feed(shelf_life: int | None, is_live: int) -> Feed:
    return Feed(timedelta(seconds=shelf_life) if shelf_life else None, bool(is_live))


def _steps(session: Session, current: Sequence[Stored]) -> dict[int, list[FeedQuotes]]:
    """Return the whole quotes as they stood after each change, by the row's id."""
    steps = {}
    for stored in current:
        if not stored.has_history:
            steps[stored.id] = [stored.quotes]
            continue
        books: list[MarketOdds] = []
        steps[stored.id] = []
        for known_at, seen_at, body in execute(session, CHANGES, stored.id):
            books = with_changes(books, decode(body))
            step = replace(
                stored.quotes, body=encode(books), known_at=instant_of(known_at), seen_at=instant_of(seen_at)
            )
            steps[stored.id].append(step)
        steps[stored.id][-1] = stored.quotes  # the history learns when quotes were last seen only as they change
    return steps


def _rewrite(session: Session, quote: int, steps: Sequence[FeedQuotes]) -> FeedQuotes:
    """Replace a quote's history with these steps.

    Return the quotes as the last change leaves them, with the markets that have been withdrawn.
    """
    session.exec(delete(QuoteChangeRow).where(col(QuoteChangeRow.quote_id) == quote))
    merged: list[tuple[FeedQuotes, list[MarketOdds]]] = []  # each step that changes something, with what it changes
    books: list[MarketOdds] = []
    for step in steps:
        is_back = bool(merged) and _had_expired(merged[-1][0], step)
        if changed := compare(books, step.books)[0] or list(step.books if is_back else ()):
            merged.append((step, changed))
            books = with_changes(books, changed)
        elif merged:
            same, changed = merged[-1]
            merged[-1] = replace(same, seen_at=step.seen_at), changed
    execute_many(session, APPEND, [_history_row(quote, step, changed) for step, changed in merged])
    return replace(merged[-1][0], body=encode(books))


def _had_expired(was: FeedQuotes, listed: FeedQuotes) -> bool:
    """Say whether the earlier quotes had expired when the new ones were seen.

    The same quotes then count as a change, so that the history keeps the gap.
    """
    return was.expires_at is not None and was.expires_at <= listed.seen_at


def _history_row(quote: int, quotes: FeedQuotes, changed: Sequence[MarketOdds]) -> tuple[int, str, str, str]:
    return quote, stored_instant(quotes.known_at), stored_instant(quotes.seen_at), encode(changed)


def _current_row(stored: Stored) -> tuple[object, ...]:
    quotes, feed = stored.quotes, stored.quotes.feed
    terms = int(feed.shelf_life.total_seconds()) if feed.shelf_life else None, feed.is_live
    instants = stored_instant(quotes.known_at), stored_instant(quotes.seen_at)
    return stored.id, stored.event, quotes.origin, quotes.rank, *terms, *instants, quotes.body, stored.has_history
