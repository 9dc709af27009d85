"""Reading a sport's sources: what is upcoming first, and then history for a minute."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.errors import Unreadable
from betting.sources import Harvest, Request, Situation, Source
from betting.sport import Sport
from jobs.works import Done, Works
from sources.http import Client, Missing, Throttled, Unreachable
from storage import facts, marks, progress
from storage.recorder import Recorder
from storage.tables import PageRow

BACKFILL_SECONDS = 60.0
RECENT = timedelta(weeks=3)
LONGEST_REST = timedelta(hours=1)
MISSING, MISSING_HISTORY = timedelta(hours=6), timedelta(weeks=1)
GIVE_UP_AFTER = 3  # failures in a row, before a source's other pages wait too


def collect(
    works: Works, sport: Sport, sources: Sequence[Source] | None = None, seconds: float = BACKFILL_SECONDS
) -> Done:
    if works.client is None:
        return Done("a replay reads sources only through TIPSTER_MIRROR")
    with closing(works.client()) as client:
        return _Round(works, sport, client, sources or sport.sources()).run(seconds)


def is_backfilling(session: Session, sport: Sport) -> bool:
    return bool(marks.get(session, f"backfill/{sport.name}"))


class _Round:
    def __init__(self, works: Works, sport: Sport, client: Client, sources: Sequence[Source]) -> None:
        self.works, self.sport, self.client, self.sources = works, sport, client, sources
        self.recorder = Recorder(works.database, sport.name, sport.aliases(), live=True)
        with works.database.read() as session:
            self.pages = progress.pages(session, sport.name)
        self.deadline = float("inf")
        self.added = 0
        self.remarks: list[str] = []
        self.faults: list[str] = []
        self.in_a_row: Counter[str] = Counter()

    def run(self, seconds: float) -> Done:
        planned = self.plan()
        for source, request in planned:
            if not request.backfill:
                self.visit(source, request)
        self.deadline = time.monotonic() + seconds
        for source, request in planned:
            if request.backfill:
                self.visit(source, request)
        return self.conclude()

    def plan(self) -> list[tuple[str, Request]]:
        now, planned = self.works.clock(), []
        with self.works.database.read() as session:
            events = facts.events(session, self.sport.name, now, (now - RECENT).date())
            for source in self.sources:
                situation = Situation(now, events, marks.under(session, self.memo_prefix(source.name)))
                planned += [(source.name, request) for request in source.plan(situation)]
        return planned

    def conclude(self) -> Done:
        now, planned = self.works.clock(), self.plan()  # afresh, as what was read can change what is wanted
        due = [(request, self.due_at(source, request, now)) for source, request in planned]
        history = [at is not None and at <= now for request, at in due if request.backfill]
        with self.works.database.write() as session:
            marks.put(session, f"backfill/{self.sport.name}", "yes" if any(history) else "")
        said = [f"{self.added:,} new facts"] if self.added else []
        if any(history):
            said.append(f"history: {history.count(False):,} of {len(history):,} pages read so far")
        next_at = min([now + LONGEST_REST, *(at for _, at in due if at)])
        more = f" (and {len(self.faults) - 1} more)" if len(self.faults) > 1 else ""
        return Done("; ".join(said + self.remarks[:3]), next_at, self.faults[0] + more if self.faults else "")

    def due_at(self, source: str, request: Request, now: datetime) -> datetime | None:
        page = self.page(source, request.url)
        due = request.again(page.read_at) if page.read_at else now
        return due and max(due, page.retry_at or due, self.page(source, source).retry_at or due)

    def visit(self, source: str, request: Request) -> bool:
        """Read the page if it is due, and those that it points to. False if any of that is still owed."""
        now, page = self.works.clock(), self.page(source, request.url)
        due = self.due_at(source, request, now)
        if due is None or due > now:
            return due is None or not (page.failures or self.page(source, source).failures)
        if request.backfill and time.monotonic() > self.deadline:
            return False
        try:
            answer = self.client.fetch(request, page.etag, page.modified)
            harvest = request.parse(answer) if answer else Harvest()
        except Unreadable as fault:
            return self.failed(source, request, fault)
        self.store(source, request, harvest)
        finished = [self.visit(source, further) for further in harvest.follow]
        if not all(finished):
            if time.monotonic() <= self.deadline:  # one of them failed, and must not be pressed
                self.back_off(page, "a page that it points to could not be read")
            return False
        if answer and not harvest.follow:  # a 304 would not repeat the pointers
            page.etag, page.modified = answer.headers.get("etag", ""), answer.headers.get("last-modified", "")
        page.read_at, page.failures, page.retry_at, page.error = now, 0, None, ""
        with self.works.database.write() as session:
            session.merge(page)
            for competition in request.results_of:
                progress.mark_results_read(session, self.sport.name, competition, now)
        return True

    def store(self, source: str, request: Request, harvest: Harvest) -> None:
        self.added += self.recorder.record(harvest.reading, self.works.clock())
        self.remarks += [f"{request.url}: {remark}" for remark in harvest.reading.remarks()]
        self.in_a_row[source] = 0
        whole = self.page(source, source)
        if harvest.memo or whole.failures:
            whole.failures, whole.retry_at, whole.error = 0, None, ""
            with self.works.database.write() as session:
                session.merge(whole)
                for name, value in harvest.memo.items():
                    marks.put(session, self.memo_prefix(source) + name, value)

    def failed(self, source: str, request: Request, fault: Unreadable) -> bool:
        page = self.page(source, request.url)
        if isinstance(fault, Missing) and request.may_be_missing:
            page.failures, page.error = 0, ""
            page.retry_at = self.works.clock() + (MISSING_HISTORY if request.backfill else MISSING)
            self.save(page)
            return True
        self.faults.append(f"{request.url}: {fault}")
        self.back_off(page, str(fault))
        self.in_a_row[source] += isinstance(fault, Unreachable)
        if isinstance(fault, Throttled) or self.in_a_row[source] >= GIVE_UP_AFTER:
            self.back_off(self.page(source, source), str(fault))
        return False

    def back_off(self, page: PageRow, error: str) -> None:
        page.failures += 1
        page.retry_at, page.error = self.works.clock() + progress.backoff(page.failures), error
        self.save(page)

    def save(self, page: PageRow) -> None:
        with self.works.database.write() as session:
            session.merge(page)

    def page(self, source: str, url: str) -> PageRow:
        """A source's own name stands for all its pages at once."""
        if url not in self.pages:
            self.pages[url] = PageRow(url=url, sport=self.sport.name, source=source)
        return self.pages[url]

    def memo_prefix(self, source: str) -> str:
        return f"memo/{source}/"
