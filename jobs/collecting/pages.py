"""When each of a sport's pages was read, and how long one that failed or was missing has to wait."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from betting.sources import Request
from jobs.runtime.context import JobContext
from storage.status import job_state, pages, source_states
from storage.status.pages import Page

MISSING, MISSING_HISTORY = timedelta(hours=6), timedelta(weeks=1)  # before such a page is asked for again
LEAST_GAP = timedelta(seconds=2)  # before a page is read again to confirm a price, however often that moves
# After a move, for as long as the tip waits. A cache can answer the first read with a copy from before the move.
CONFIRMING_READS = timedelta(0), timedelta(seconds=30), timedelta(minutes=5)


class Pages:
    """The states of a sport's pages during one round of reading.

    It loads only the pages that are wanted, and stores each change at once.
    """

    def __init__(self, context: JobContext, sport: str) -> None:
        self._database, self._clock, self._sport = context.database, context.clock, sport
        self._loaded: dict[str, Page] = {}

    def load(self, source: str, urls: Iterable[str]) -> None:
        if wanted := {source, *urls} - self._loaded.keys():
            with self._database.read() as session:
                self._loaded |= {url: Page(url, source) for url in wanted} | pages.read(session, self._sport, wanted)

    def page(self, source: str, url: str) -> Page:
        if url not in self._loaded:
            self.load(source, [url])
        self._loaded[url].source = source
        return self._loaded[url]

    def whole(self, source: str) -> Page:
        """Return the row that stands for all the source's pages at once."""
        return self.page(source, source)

    def due_at(self, source: str, request: Request, now: datetime) -> datetime | None:
        """Return when a page is next due, or None if it is never to be read again."""
        page = self.page(source, request.url)
        due = request.again(page.read_at) if page.read_at else now
        if page.read_at and request.confirm_after:
            tries = (request.confirm_after + wait for wait in CONFIRMING_READS)
            owed = [max(at, page.read_at + LEAST_GAP) for at in tries if page.read_at < at]
            due = min(filter(None, [due, *owed]), default=None)
        waits = request.not_before, page.retry_at, self.whole(source).retry_at
        return due and max([due, *filter(None, waits)])

    def mark_read(self, page: Page, request: Request, asked_at: datetime) -> None:
        page.read_at = asked_at
        _clear(page)
        with self._database.write(durable=False) as session:
            pages.save(session, self._sport, page)
            for competition in request.results_of:
                source_states.mark_results_read(session, self._sport, competition, asked_at)

    def mark_missing(self, page: Page, request: Request, why: str) -> None:
        page.failures, page.error = 0, why
        page.retry_at = self._clock() + (MISSING_HISTORY if request.backfill else MISSING)
        self._save(page)

    def mark_answering(self, source: str, memo: Mapping[str, str]) -> None:
        """Note that the source answers, so that its other pages need wait no longer."""
        whole = self.whole(source)
        if memo or whole.failures:
            _clear(whole)
            self._save(whole, memo)

    def back_off(
        self, page: Page, why: str, memo: Mapping[str, str] | None = None, rest: timedelta = timedelta(0)
    ) -> None:
        page.failures += 1
        page.retry_at, page.error = self._clock() + max(job_state.backoff(page.failures), rest), why
        self._save(page, memo)

    def retry_missing(self, source: str) -> None:
        with self._database.write() as session:
            pages.retry_missing(session, self._sport, source)
        self._loaded.clear()

    def _save(self, page: Page, memo: Mapping[str, str] | None = None) -> None:
        with self._database.write() as session:
            pages.save(session, self._sport, page)
            source_states.remember(session, page.source, memo or {}, self._clock())


def _clear(page: Page) -> None:
    page.failures, page.retry_at, page.error = 0, None, ""
