"""What the readers of a sport's sources know of it, and the storing of what they read.

Most answers of a feed list the same matches as its last one did. Then only their prices are looked at, and only the
books that differ are stored.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from msgspec import structs
from sqlmodel import Session

from betting.events.events import END_OF_TIME, Event
from betting.events.facts import Role
from betting.events.listings import LISTED_WITHIN, LiveScore
from betting.events.reports import EventReport, Listings, ParsedBatch, report_of
from betting.prices.quotes import FeedQuotes, MarketOdds, sighting_matters
from betting.sources import PlanContext
from betting.sport import Sport
from betting.tips.strategies.fixed_odds import FixedOdds
from jobs.runtime.context import JobContext
from storage.chats import chats, held_systems
from storage.events import confirmations, live_scores, quotes
from storage.events.event_cache import RECENT
from storage.ingest.listing_rules import takes_prices
from storage.ingest.recorder import Recorded, Recorder
from storage.money import wagers
from storage.status import source_states

RECOUNT = timedelta(minutes=10)  # of the subscribers' bookmakers, which takes a look at every chat

Places = Sequence[tuple[int, bool] | None]  # each listing's event, and whether it has the sides the other way round


class SportIngest:
    """The link between a sport's readers and the database. One serves all of them in a process."""

    def __init__(self, context: JobContext, sport: Sport) -> None:
        self._database, self._clock, self._sport = context.database, context.clock, sport
        self._cache, self._loads = context.event_cache(sport), 0
        self._recorder = Recorder(self._database, sport.name, sport.aliases, live=True)
        self._last: dict[str, tuple[Hashable, Places]] = {}  # by address: its last answer's outline, and its places
        self._books: dict[tuple[str, int], Sequence[MarketOdds] | None] = {}  # last stored, by origin and event
        self._unnamed: dict[Hashable, EventReport] = {}  # kept so that an alias needs no second, paid request
        self._markets = {market for each in sport.strategies if isinstance(each, FixedOdds) for market in each.markets}
        self._bookmakers: Mapping[str, int] = {}
        self._counted_at = END_OF_TIME

    def plan_context(self, source: str) -> PlanContext:
        """Return what a source needs to plan its requests, with all that any process has stored so far."""
        with self._cache.lock:
            if self._refresh() and self._take_up_unnamed():
                self._refresh()
            with self._database.read() as session:
                now, name = self._clock(), self._sport.name
                staked, held = wagers.staked_events(session, name), held_systems.held_events(session, name)
                memo, to_confirm = source_states.memo(session, source), confirmations.wanted(session, name)
                bookmakers = self._named_bookmakers(session, now)
            events, keys = self._cache.events(now), self._cache.keys(source)
            return PlanContext(now, events, memo, staked, held, keys, to_confirm, self._markets, bookmakers)

    def store(self, page: str, batch: ParsedBatch) -> Recorded:
        with self._cache.lock:
            now, listings, done = self._clock(), batch.listings, None
            outline = _outline(batch, now)
            last_outline, places = self._last.get(page, (None, ()))
            if listings and last_outline == outline:
                done = self._store_prices(listings, places, now)
            if done is None:
                self._last.pop(page, None)
                done = self._recorder.record(batch, now)
                self._remember(done)
                placed = {id(report.listing): (event, report.is_turned) for report, event in done.placed}
                places = [placed.get(id(listing)) for listing in (listings.matches if listings else ())]
                if listings and done.only_quotes and done.is_repeatable and not done.is_in_doubt:
                    self._last[page] = outline, places
            if listings:
                self._store_live_scores(listings, places, now)
            if done.only_quotes:
                self._cache.follow(done.writes, done.quotes, now)
            return done

    def _named_bookmakers(self, session: Session, now: datetime) -> Mapping[str, int]:
        if not timedelta(0) <= now - self._counted_at < RECOUNT:
            self._bookmakers, self._counted_at = chats.named_bookmakers(session, self._sport.name), now
        return self._bookmakers

    def _refresh(self) -> bool:
        """Read the events again if they have changed, and say whether they had.

        All that was remembered of them then goes.
        """
        with self._database.read() as session:
            self._cache.refresh(session, self._clock())
        if self._loads == self._cache.loads:
            return False
        self._loads, self._last, self._books = self._cache.loads, {}, {}
        self._recorder = Recorder(self._database, self._sport.name, self._sport.aliases, live=True)
        return True

    def _take_up_unnamed(self) -> bool:
        """Store the reports whose teams have become known, as saved snapshots, which cannot replace newer prices."""
        now = self._clock()
        self._unnamed = {key: each for key, each in self._unnamed.items() if each.day >= (now - RECENT).date()}
        ready = [self._unnamed.pop(key) for key, each in list(self._unnamed.items()) if self._recorder.knows(each)]
        for report in ready:
            Recorder(self._database, self._sport.name, self._sport.aliases, live=False).record(
                ParsedBatch([report]), now
            )
        return bool(ready)

    def _remember(self, done: Recorded) -> None:
        for each in done.unnamed:
            self._unnamed[each.origin, each.home, each.away, each.day, each.has(Role.RESULT)] = each
        for each, event in done.placed:
            if each.listing and each.has(Role.PRICE):
                self._books[each.origin, event] = each.listing.books

    def _store_live_scores(self, listings: Listings, places: Places, now: datetime) -> None:
        scores = {}
        for listing, place in zip(listings.matches, places, strict=True):
            if place and listing.score_so_far:
                event, is_turned = place
                home, away = listing.score_so_far[::-1] if is_turned else listing.score_so_far
                scores[event] = LiveScore(home, away, min(listings.seen_at, now))
        if scores:
            with self._database.write(durable=False) as session:
                live_scores.save(session, scores, now)

    def _store_prices(self, listings: Listings, places: Places, now: datetime) -> Recorded | None:
        """Store the listings' prices.

        Return None if something has been written since they were placed, as they have to be placed anew.
        """
        origin, seen_at = listings.origin, listings.seen_at
        with self._database.write(durable=False) as session:
            if not self._cache.is_current(session, now) or self._loads != self._cache.loads:
                return None
            changed, same, to_decide, books = [], [], [], {}
            near_value = confirmations.near_value(session, self._sport.name)
            for listing, place in zip(listings.matches, places, strict=True):
                event = place and self._cache.event(place[0], now)
                if not (place and event) or listing.books is None or not takes_prices(listing, event, now):
                    continue
                if not listing.books and not event.has_prices_from(origin):
                    continue
                was = _standing(event, origin, seen_at)
                if was and listing.books == self._books.get((origin, event.id)):
                    same.append((event.id, structs.replace(was, seen_at=seen_at)))
                    others = [other for other in event.feeds if other is not was]
                    if sighting_matters(was.seen_at, seen_at, others, event.id in near_value):
                        to_decide.append((event.id, now))
                else:
                    report = report_of(listing, origin, listings.feed, seen_at)
                    changed.append((report.turned() if place[1] else report, event.id))
                    books[origin, event.id] = listing.books
            quotes.mark_seen(session, origin, [event for event, _ in same], seen_at)
            done = self._recorder.record_prices(session, changed, to_decide, now)
        self._books |= books
        return replace(done, quotes=done.quotes + same)


def _outline(batch: ParsedBatch, now: datetime) -> Hashable:
    """Return all that an answer says but its prices, links and live scores, and all that time changes in placing it."""
    horizon = now + LISTED_WITHIN
    return tuple(batch.set_aside), *[
        (
            structs.replace(each, books=None, links=(), score_so_far=None),
            bool(each.books),
            each.start > (now if each.score else horizon),
        )
        for each in (batch.listings.matches if batch.listings else ())
    ]


def _standing(event: Event, origin: str, at: datetime) -> FeedQuotes | None:
    """Return the origin's quotes, if they are older than this instant and have not expired by it."""
    for standing in event.feeds:
        if standing.origin == origin and standing.seen_at <= at and (standing.expires_at or END_OF_TIME) > at:
            return standing
    return None
