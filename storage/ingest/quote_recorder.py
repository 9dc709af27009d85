"""Storing reported prices: which of them become a feed's current quotes."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec.structs import replace

from betting.events.reports import EventReport
from betting.prices.quotes import FeedQuotes, Prices, compare, sighting_matters
from storage.events.quotes import QuoteWriter
from storage.ingest.ingest_mode import Change, IngestMode, Placed


class QuoteRecorder:
    def __init__(self, mode: IngestMode, read_live: Mapping[str, datetime]) -> None:
        """Set up the recorder.

        `read_live` says when each origin was last read live, which only an import needs to know.
        """
        self._mode, self._read_live = mode, read_live

    def store(self, writer: QuoteWriter, placed: Placed, now: datetime) -> tuple[list[Change], list[Change]]:
        """Store the reported prices.

        Return the events whose quotes have changed, and those for which it matters that they were seen again.
        """
        changed, seen_again = [], []
        for report, event, listed, dated in self._listed(placed, now):
            feeds = writer.feeds(event)
            was = feeds.pop(listed.origin, None)
            if was is None:
                is_news = writer.put(event, listed)
            elif self._is_outdone(report, was, listed) or _is_early_edition_again(was, listed, dated):
                continue
            elif listed.seen_at < was.seen_at and not self._mode.is_current(report):
                is_news = writer.put_earlier(event, listed)
            else:
                listed = self._stamped_after(was, listed, now)
                is_news = writer.put(event, listed)
                if not is_news and sighting_matters(was.seen_at, listed.seen_at, feeds.values()):
                    seen_again.append((event, now))
            if is_news:
                changed.append((event, listed.known_at))
        return changed, seen_again

    def _listed(self, placed: Placed, now: datetime) -> Iterator[tuple[EventReport, int, FeedQuotes, datetime]]:
        for report, event in placed:
            for fact, dated in report.facts:
                if not isinstance(fact, Prices):
                    continue
                snapshot = None if self._mode.is_current(report) else dated
                if not self._mode.is_repeat((event, fact.kind, report.origin), snapshot):
                    at = self._mode.known_at(dated, now)
                    yield report, event, FeedQuotes.of(fact, at, report.origin, report.feed, report.precedence), dated

    def _is_outdone(self, report: EventReport, was: FeedQuotes, listed: FeedQuotes) -> bool:
        """Say whether imported prices give way to the same edition as it was read live.

        The saved copy may hold prices that were cut since.
        """
        read_at = self._read_live.get(listed.origin)
        if read_at is None or self._mode.is_current(report):
            return False
        return was.seen_at == listed.seen_at <= read_at

    def _stamped_after(self, was: FeedQuotes, listed: FeedQuotes, now: datetime) -> FeedQuotes:
        """Return new quotes stamped with when they count as known.

        A change is known from now. Only an imported snapshot that is later than all before it keeps its own time.
        """
        if not self._mode.live and listed.seen_at > max(was.seen_at, was.known_at):
            return listed
        return replace(listed, known_at=max(now, was.known_at))


def _is_early_edition_again(was: FeedQuotes, listed: FeedQuotes, dated: datetime) -> bool:
    """Say whether these quotes only repeat an edition that came before its usual time.

    It is no newer for being read again.
    """
    return dated > listed.seen_at and not listed.feed.is_live and not compare(was.books, listed.books)[0]
