"""A sport's recent and coming events, kept in memory so that a poll reads nothing that has not changed.

SQLite stays the truth. Every write raises the sport's revision, and one that this copy has not followed makes it
read everything again.
"""

import json
import threading
from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.events.events import END_OF_TIME, Event, EventHistory
from betting.prices.quotes import FeedQuotes
from betting.sport import Sport
from storage.db.driver import execute
from storage.events import changed_events, facts, forecasts
from storage.events.forecasts import StoredForecasts

RECENT = timedelta(weeks=3)
WANTED = """SELECT id, feed_keys FROM event WHERE sport = ?1 AND last_day >= ?2 AND merged_into IS NULL
    UNION SELECT event.id, feed_keys FROM wager JOIN leg ON wager_id = wager.id JOIN event ON event.id = event_id
    WHERE wager.sport = ?1 AND outcome IS NULL"""


class EventCache:
    """A copy in memory of a sport's recent and coming events.

    Hold `lock` while using it, and read the clock only then, as it keeps no quotes but the latest.
    """

    def __init__(self, sport: str) -> None:
        self.lock = threading.RLock()
        self.loads = 0  # whoever keeps something that follows from the events drops it when this rises
        self._sport, self._revision, self._loaded_at = sport, -1, END_OF_TIME
        self._histories: dict[int, EventHistory] = {}
        self._keys: dict[int, dict[str, str]] = {}
        self._forecasts: StoredForecasts | None = None

    def is_current(self, session: Session, now: datetime) -> bool:
        is_recent = timedelta(0) <= now - self._loaded_at < timedelta(days=1)
        return is_recent and self._revision == changed_events.revision(session, self._sport)

    def refresh(self, session: Session, now: datetime) -> None:
        if self.is_current(session, now):
            return
        rows = execute(session, WANTED, self._sport, (now - RECENT).date().isoformat())
        keys = {event: json.loads(its) for event, its in rows}
        histories = facts.read_histories(session, keys, now)
        self._forecasts, self._keys, self._histories = None, keys, histories
        self._histories = {event.id: histories[event.id] for event in facts.in_order(self.events(now))} | histories
        self._revision, self._loaded_at = changed_events.revision(session, self._sport), now
        self.loads += 1

    def follow(self, writes: int, written: Iterable[tuple[int, FeedQuotes]], now: datetime) -> None:
        """Bring the cache up to date with writes of this process that changed nothing but these events' quotes."""
        for number, quotes in written:
            history = self._histories.get(number)
            if history is None or quotes.known_at > now:
                return  # so the revision stays behind
            history.replace_quotes(quotes)
        self._revision += writes

    def event(self, number: int, now: datetime) -> Event | None:
        return self._histories[number].current(now) if number in self._histories else None

    def events(self, now: datetime) -> list[Event]:
        """Return the events of the last three weeks and later, and any older one with an open bet, by their starts."""
        return [event for history in self._histories.values() if (event := history.current(now))]

    def keys(self, source: str) -> dict[int, str]:
        """Return a feed's own ids, by event."""
        return {event: keys[source] for event, keys in self._keys.items() if source in keys}

    def forecasts(self, session: Session, sport: Sport, now: datetime) -> StoredForecasts:
        if self._forecasts is None:
            coming = [event.id for event in self.events(now) if event.start > now]
            self._forecasts = forecasts.read(session, sport, coming)
        return self._forecasts
