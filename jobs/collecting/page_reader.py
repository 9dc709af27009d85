"""Reading one page if it is due: fetching, parsing and storing it, or backing off."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from email.utils import parsedate_to_datetime
from math import inf

from betting.errors import Unreadable
from betting.sources import TROUBLE, ParseResult, Request, Response
from jobs.collecting.pages import Pages
from jobs.collecting.sport_ingest import SportIngest
from sources.fetching.http import Client, Refused, Throttled, Unreachable, is_missing
from storage.ingest.recorder import Recorded

GIVE_UP_AFTER = 3  # failures in a row, before a source's other pages wait too


class PageReader:
    def __init__(self, client: Client, pages: Pages, ingest: SportIngest, clock: Callable[[], datetime]) -> None:
        self._client, self._pages, self._ingest, self._clock = client, pages, ingest, clock
        self._history_until = inf
        self._unanswered: Counter[str] = Counter()  # requests in a row, by source
        self.answered: set[str] = set()  # the sources that gave a good answer
        self.yielded: set[str] = set()  # and those that had something in one
        self.asked = 0  # requests
        self.added = 0  # facts and changed quotes
        self.remarks: list[str] = []
        self.faults: list[str] = []

    def allow_history(self, seconds: float) -> None:
        self._history_until = time.monotonic() + seconds

    def visit(self, source: str, request: Request) -> bool:
        """Read the page if it is due, and those that it points to. Return False if any of that is still owed."""
        now, page = self._clock(), self._pages.page(source, request.url)
        due = self._pages.due_at(source, request, now)
        if due is None:
            return True
        if due > now:
            return not (page.failures or self._pages.whole(source).failures)
        if request.backfill and self._is_out_of_time():
            return False
        return self._read(source, request, now)

    def _read(self, source: str, request: Request, now: datetime) -> bool:
        page, answer = self._pages.page(source, request.url), None
        validators = (page.etag, page.modified) if request.conditional else ()
        self.asked += 1
        try:
            answer = self._client.fetch(request, *validators)
            if answer and _is_older_copy(answer, page.modified, now):
                answer = None
            parsed = request.read(answer, self._clock()) if answer else ParseResult()
        except Unreadable as fault:
            if is_missing(request, fault):
                self._pages.mark_missing(page, request, str(fault))
                return True
            self._fail(source, request, fault, fault.answer if isinstance(fault, Refused) else answer)
            return False
        if self._store(source, request, parsed).is_in_doubt:  # the next answer has to be whole, and not a 304
            answer, page.etag, page.modified = None, "", ""
        finished = [self.visit(source, further) for further in parsed.follow]
        if not all(finished):
            if not self._is_out_of_time():  # one of them failed, and must not be pressed
                self._pages.back_off(page, "a page that it points to could not be read")
            return False
        if answer and request.conditional and not parsed.follow:  # a 304 would not repeat the pointers
            page.etag, page.modified = answer.headers.get("etag", ""), answer.headers.get("last-modified", "")
        self._pages.mark_read(page, request, now)
        return True

    def _store(self, source: str, request: Request, parsed: ParseResult) -> Recorded:
        batch = parsed.reading
        if batch.reports or (batch.listings and batch.listings.matches) or parsed.lists_matches:
            self.yielded.add(source)
        done = self._ingest.store(request.url, batch)
        self.added += done.added
        self._pages.mark_answering(source, parsed.memo)
        self.remarks += [f"{request.url}: {remark}" for remark in batch.remarks()]
        self._unanswered[source] = 0
        self.answered.add(source)
        return done

    def _fail(self, source: str, request: Request, fault: Unreadable, answer: Response | None) -> None:
        memo = request.memo_on_failure(replace(answer, at=self._clock())) if answer else {}
        why = memo.get(TROUBLE) or str(fault)
        self.faults.append(f"{request.url}: {why}")
        self._pages.back_off(self._pages.page(source, request.url), why, memo, request.rest)
        if isinstance(fault, Unreachable):
            self._unanswered[source] += 1
        if memo.get(TROUBLE) or isinstance(fault, Throttled) or self._unanswered[source] >= GIVE_UP_AFTER:
            self._pages.back_off(self._pages.whole(source), why)

    def _is_out_of_time(self) -> bool:
        return time.monotonic() > self._history_until


def _is_older_copy(answer: Response, last_read: str, now: datetime) -> bool:
    """Say whether an answer is older than the one last read.

    A cache can serve such a copy, which would take back the newest results.
    """
    try:
        return parsedate_to_datetime(answer.headers.get("last-modified", "")) < parsedate_to_datetime(last_read) <= now
    except (ValueError, TypeError):  # one has no date, or no time zone
        return False
