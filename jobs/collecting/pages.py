"""When each of a sport's pages was read, and how long one that failed or was missing has to wait."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from betting.sources import Request
from jobs.runtime.context import JobContext
from storage.db.tables import PageRow
from storage.status import job_state

MISSING, MISSING_HISTORY = timedelta(hours=6), timedelta(weeks=1)  # before such a page is asked for again


def is_missing(page: PageRow) -> bool:
    """It was not there when it was last asked for, and its source allows for that."""
    return not page.failures and bool(page.error or page.retry_at)


class Pages:
    """Loaded once for a round of reading. Each change is stored at once."""

    def __init__(self, context: JobContext, sport: str) -> None:
        self._database, self._clock, self._sport = context.database, context.clock, sport
        with self._database.read() as session:
            self._rows = job_state.pages(session, sport)

    def page(self, source: str, url: str) -> PageRow:
        if url not in self._rows:
            self._rows[url] = PageRow(url=url, sport=self._sport, source=source)
        self._rows[url].source = source
        return self._rows[url]

    def whole(self, source: str) -> PageRow:
        """The row that stands for all the source's pages at once."""
        return self.page(source, source)

    def last_read(self, source: str) -> datetime | None:
        return max((page.read_at for page in self._of(source) if page.read_at), default=None)

    def due_at(self, source: str, request: Request, now: datetime) -> datetime | None:
        """None if it is never to be read again."""
        page = self.page(source, request.url)
        due = request.again(page.read_at) if page.read_at else now
        waits = request.not_before, page.retry_at, self.whole(source).retry_at
        return due and max([due, *filter(None, waits)])

    def mark_read(self, page: PageRow, request: Request, asked_at: datetime) -> None:
        page.read_at = asked_at
        _clear(page)
        with self._database.write() as session:
            session.merge(page)
            for competition in request.results_of:
                job_state.mark_results_read(session, self._sport, competition, asked_at)

    def mark_missing(self, page: PageRow, request: Request, why: str) -> None:
        page.failures, page.error = 0, why
        page.retry_at = self._clock() + (MISSING_HISTORY if request.backfill else MISSING)
        self._save(page)

    def mark_answering(self, source: str, memo: Mapping[str, str]) -> None:
        """Its other pages need wait no longer."""
        whole = self.whole(source)
        if memo or whole.failures:
            _clear(whole)
            self._save(whole, memo)

    def back_off(
        self, page: PageRow, why: str, memo: Mapping[str, str] | None = None, rest: timedelta = timedelta(0)
    ) -> None:
        page.failures += 1
        page.retry_at, page.error = self._clock() + max(job_state.backoff(page.failures), rest), why
        self._save(page, memo)

    def retry_missing(self, source: str) -> None:
        with self._database.write() as session:
            for page in filter(is_missing, self._of(source)):
                _clear(page)
                session.merge(page)

    def _of(self, source: str) -> list[PageRow]:
        return [page for page in self._rows.values() if page.source == source]

    def _save(self, page: PageRow, memo: Mapping[str, str] | None = None) -> None:
        with self._database.write() as session:
            session.merge(page)
            job_state.remember(session, page.source, memo or {}, self._clock())


def _clear(page: PageRow) -> None:
    page.failures, page.retry_at, page.error = 0, None, ""
