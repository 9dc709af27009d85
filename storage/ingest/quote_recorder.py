"""Storing reported prices: which of them become a feed's current quotes, and which quotes are withdrawn."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import Session

from betting.events.reports import Coverage, EventReport
from betting.prices.prices import is_outdated
from betting.prices.quotes import FeedQuotes, Prices, changes, encode
from storage.events import facts, quotes
from storage.events.quotes import QuoteWriter
from storage.ingest.ingest_mode import Change, IngestMode, Placed
from storage.tips import open_tips


class _Listing(NamedTuple):
    """One feed's prices for one event, as reported."""

    report: EventReport
    event: int
    quotes: FeedQuotes
    dated: datetime


class QuoteRecorder:
    def __init__(self, sport: str, run: IngestMode, read_live: Mapping[str, datetime]) -> None:
        """`read_live` says when each origin was last read live, which only an import needs to know."""
        self._sport, self._run, self._read_live = sport, run, read_live

    def store(
        self, session: Session, placed: Placed, held: Set[int], coming: Set[int], now: datetime
    ) -> tuple[list[Change], list[Change]]:
        """The events whose quotes have changed; and those for which it matters that they have been seen again."""
        listings = list(self._listings(placed, now))
        if not listings:
            return [], []
        writer = QuoteWriter(session, held & {listing.event for listing in listings})
        tipped = open_tips.events(session) if coming else set()
        changed, seen_again = [], []
        for report, event, listed, dated in listings:
            feeds = writer.feeds(event)
            was = feeds.get(listed.origin)
            if was is None:
                is_news = writer.put(event, listed)
            elif self._is_outdone(report, was, listed) or _is_early_edition_again(was, listed, dated):
                continue
            elif listed.seen_at < was.seen_at and not self._run.is_current(report):
                is_news = writer.put_earlier(event, listed)
            else:
                listed = self._stamped_after(was, listed, now)
                is_news = writer.put(event, listed)
                if listed.seen_at > was.seen_at and (event in tipped or is_outdated(was.seen_at, feeds.values())):
                    seen_again.append((event, now))
            if is_news:
                changed.append((event, listed.known_at))
        writer.save()
        return changed, seen_again

    def withdraw(self, session: Session, coverage: Coverage, priced: Set[int], now: datetime) -> list[Change]:
        """Withdraw the quotes of the events that a feed covers but no longer prices."""
        quoted = quotes.of_feed(session, self._sport, coverage, now.date() - timedelta(1))
        absent = set(quoted) - priced
        writer, withdrawn = QuoteWriter(session, absent), []
        for event in facts.by_id(session, absent, now).values():
            # A feed drops a match as it starts, and its last quotes then stay as they were.
            if event.start <= now or coverage.day not in (None, event.day):
                continue
            was = writer.feeds(event.id)[coverage.origin]
            if any(book.odds for book in was.books) and writer.put(event.id, _emptied(was, now)):
                withdrawn.append((event.id, now))
        writer.save()
        return withdrawn

    def _listings(self, placed: Placed, now: datetime) -> Iterator[_Listing]:
        for report, event in placed:
            for fact, dated in report.facts:
                if not isinstance(fact, Prices):
                    continue
                snapshot = None if self._run.is_current(report) else dated
                if not self._run.is_repeat((event, fact.kind, report.origin), snapshot):
                    at = self._run.known_at(dated, now)
                    listed = FeedQuotes.of(fact, at, report.origin, report.feed, report.precedence)
                    yield _Listing(report, event, listed, dated)

    def _is_outdone(self, report: EventReport, was: FeedQuotes, listed: FeedQuotes) -> bool:
        """A saved copy of an edition that has been read live may hold prices that were cut since."""
        read_at = self._read_live.get(listed.origin)
        if read_at is None or self._run.is_current(report):
            return False
        return was.seen_at == listed.seen_at <= read_at

    def _stamped_after(self, was: FeedQuotes, listed: FeedQuotes, now: datetime) -> FeedQuotes:
        """A change is known from now. Only an imported snapshot that is later than all before it keeps its own time."""
        if not self._run.live and listed.seen_at > max(was.seen_at, was.known_at):
            return listed
        return replace(listed, known_at=max(now, was.known_at))


def _emptied(was: FeedQuotes, now: datetime) -> FeedQuotes:
    seen_at = now if was.feed.polled else was.seen_at
    return replace(was, body=encode(()), known_at=max(now, was.known_at), seen_at=seen_at)


def _is_early_edition_again(was: FeedQuotes, listed: FeedQuotes, dated: datetime) -> bool:
    """An edition that has come before its usual time is no newer for being read again."""
    return dated > listed.seen_at and not listed.feed.polled and not changes(was.books, listed.books)
