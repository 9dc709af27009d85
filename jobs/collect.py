"""Reading a sport's sources and feeds: what is upcoming first, and then history for a minute."""

import logging
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import Session

from betting.errors import Unreadable
from betting.reports import Reading
from betting.sources import TROUBLE, Answer, ParseResult, PlanContext, Request, Source, lack_of
from betting.sport import Sport
from betting.words import counted
from jobs.context import JobContext, JobResult
from sources.http import Client, Missing, Refused, Throttled, Unreachable
from storage import facts, health, job_state, names, unmatched_reports, wagers
from storage.job_state import SourceState
from storage.recorder import Recorder
from storage.state import State
from storage.tables import PageRow

log = logging.getLogger(__name__)

BACKFILL_SECONDS = 60.0
RECENT = timedelta(weeks=3)
LONGEST_REST = timedelta(hours=1)
MISSING, MISSING_HISTORY = timedelta(hours=6), timedelta(weeks=1)
GIVE_UP_AFTER = 3  # failures in a row, before a source's other pages wait too
NEW = SourceState()
_BACKFILLING = State("backfill", bool)


def collect(
    context: JobContext, sport: Sport, sources: Sequence[Source] | None = None, seconds: float = BACKFILL_SECONDS
) -> JobResult:
    """With `sources`, these are read in place of the sport's own, and play no part in its health."""
    if context.client is None:
        return JobResult("a replay reads sources only through TIPSTER_MIRROR")
    with closing(context.client()) as client:
        round_ = _Round(context, sport, client, sources or sport.sources(), routine=not sources)
        result = round_.run(seconds)
    with context.database.write() as session:
        _BACKFILLING.put(session, round_.owes_history, sport.name)
    return result


def read_feed(context: JobContext, sport: Sport, feed: Source) -> JobResult:
    """Prices change all day, so only trouble is worth a line in the log."""
    if context.client is None:
        return JobResult()
    with closing(context.client()) as client:
        round_ = _Round(context, sport, client, [feed], routine=True)
        return replace(round_.run(BACKFILL_SECONDS), summary="; ".join(round_.remarks[:3]))


def is_backfilling(session: Session, sport: Sport) -> bool:
    return bool(_BACKFILLING.get(session, sport.name))


class _Round:
    def __init__(
        self, context: JobContext, sport: Sport, client: Client, sources: Sequence[Source], routine: bool
    ) -> None:
        self.context, self.sport, self.client = context, sport, client
        self.sources, self.routine = sources, routine
        self.aliases = sport.aliases()
        with context.database.read() as session:
            self.pages = job_state.pages(session, sport.name)
        self.deadline = float("inf")
        self.added, self.owes_history = 0, False
        self.remarks: list[str] = []
        self.faults: list[str] = []
        self.in_a_row: Counter[str] = Counter()
        self.reload()

    def run(self, seconds: float) -> JobResult:
        history = []
        for source in self.sources:
            for request in self.plan(source):  # only now, so that it knows what the sources before it have said
                if request.backfill:
                    history.append((source.name, request))
                else:
                    self.visit(source.name, request)
        self.deadline = time.monotonic() + seconds
        for name, request in history:
            self.visit(name, request)
        return self.conclude()

    def reload(self) -> None:
        """At the start, and after any news. What was set aside goes in first, as it is older than what is read next."""
        now, database, sport = self.context.clock(), self.context.database, self.sport.name
        self.recorder = Recorder(database, sport, self.aliases, live=True)
        known = self.recorder.names
        with database.read() as session:
            ready, any_unknown = unmatched_reports.ready(session, sport, known), bool(names.unknown(session))
        if ready:  # as saved snapshots, which cannot replace newer prices
            self.added += Recorder(database, sport, self.aliases, live=False).record(Reading(ready), now)
        if ready or any_unknown:
            with database.write() as session:
                unmatched_reports.clear(session, sport, known, before=(now - RECENT).date())
                names.forget_known(session, sport, known)
        with database.read() as session:
            self.events = facts.events(session, sport, now, (now - RECENT).date())
            self.staked, self.newest_fact = wagers.staked_events(session, sport), facts.newest(session)

    def plan(self, source: Source) -> list[Request]:
        with self.context.database.read() as session:
            has_news = facts.newest(session) != self.newest_fact
            memo = job_state.memo(session, source.name)
        if has_news:
            self.reload()
        team = partial(self.recorder.names.team, origin=source.name)
        return list(source.plan(PlanContext(self.context.clock(), self.events, memo, self.staked, team)))

    def conclude(self) -> JobResult:
        plans = {source.name: self.plan(source) for source in self.sources}  # what was read can change what is wanted
        now = self.context.clock()
        due = [(request, self.due_at(source, request, now)) for source, plan in plans.items() for request in plan]
        history = [at is not None and at <= now for request, at in due if request.backfill]
        self.owes_history = any(history)
        if self.routine:
            self.save_states(plans, now)
        said = [counted(self.added, "new fact")] if self.added else []
        if any(history):
            said.append(f"history: {history.count(False):,} of {len(history):,} pages read so far")
        next_at = min([now + LONGEST_REST, *(at for _, at in due if at)])
        more = f" (and {len(self.faults) - 1} more)" if len(self.faults) > 1 else ""
        return JobResult("; ".join(said + self.remarks[:3]), next_at, self.faults[0] + more if self.faults else "")

    def save_states(self, plans: Mapping[str, Sequence[Request]], now: datetime) -> None:
        """Other rounds keep the states of the sport's other sources. One that is no longer read has none."""
        in_use = [source.name for source in (*self.sport.sources(), *self.sport.feeds())]
        with self.context.database.write() as session:
            states = job_state.sources(session, self.sport.name)
            states |= {name: self.state(name, plan, states.get(name, NEW), now) for name, plan in plans.items()}
            states |= {source.name: SourceState(fault=lack) for source in self.sources if (lack := lack_of(source))}
            job_state.save_sources(session, self.sport.name, {name: states[name] for name in in_use if name in states})

    def state(self, source: str, plan: Sequence[Request], before: SourceState, now: datetime) -> SourceState:
        """By the pages that are still wanted. One failure of a page whose moment has passed does not count."""
        pages = [(request, self.page(source, request.url)) for request in plan]
        failing = [page for request, page in pages if page.failures > ((request.not_before or now) > now)]
        fault = self.page(source, source).error
        if failing and not fault:
            fault = f"{failing[0].error} at /{failing[0].url.split('/', 3)[-1]}"
            fault += f" (and {len(failing) - 1} more)" * (len(failing) > 1)
        history = [page for request, page in pages if request.backfill]
        owed = sum(not page.read_at and bool(page.failures or not page.retry_at) for page in history)  # nor missing
        covered = {competition for request in plan for competition in request.results_of}
        events = [event for event in self.events if event.competition in covered]
        reads = [page.read_at for page in self.pages.values() if page.source == source and page.read_at]
        owes_from = health.owes_results_from(source, events, before.owes_from, now) if covered else None
        return SourceState(max(reads, default=None), fault, owes_from, len(history) - owed, owed)

    def due_at(self, source: str, request: Request, now: datetime) -> datetime | None:
        page = self.page(source, request.url)
        due = request.again(page.read_at) if page.read_at else now
        waits = request.not_before, page.retry_at, self.page(source, source).retry_at
        return due and max([due, *filter(None, waits)])

    def visit(self, source: str, request: Request) -> bool:
        """Read the page if it is due, and those that it points to. False if any of that is still owed."""
        now, page = self.context.clock(), self.page(source, request.url)
        due = self.due_at(source, request, now)
        if due is None or due > now:
            return due is None or not (page.failures or self.page(source, source).failures)
        if request.backfill and time.monotonic() > self.deadline:
            return False
        answer = None
        try:
            answer = self.client.fetch(request, *((page.etag, page.modified) if request.conditional else ()))
            parsed = self.parse(request, answer) if answer else ParseResult()
        except Unreadable as fault:
            return self.failed(source, request, fault, fault.answer if isinstance(fault, Refused) else answer)
        self.store(source, request, parsed)
        finished = [self.visit(source, further) for further in parsed.follow]
        if not all(finished):
            if time.monotonic() <= self.deadline:  # one of them failed, and must not be pressed
                self.back_off(page, "a page that it points to could not be read")
            return False
        if answer and request.conditional and not parsed.follow:  # a 304 would not repeat the pointers
            page.etag, page.modified = answer.headers.get("etag", ""), answer.headers.get("last-modified", "")
        page.read_at, page.failures, page.retry_at, page.error = now, 0, None, ""
        with self.context.database.write() as session:
            session.merge(page)
            for competition in request.results_of:
                job_state.mark_results_read(session, self.sport.name, competition, now)
        return True

    def parse(self, request: Request, answer: Answer) -> ParseResult:
        try:
            return request.parse(replace(answer, at=self.context.clock()))
        except Unreadable:
            raise
        except Exception as error:  # a fault of ours in one parser must not stop the other sources
            log.exception("%s could not be parsed", request.url)
            raise Unreadable(f"its parser failed ({type(error).__name__})") from error

    def store(self, source: str, request: Request, parsed: ParseResult) -> None:
        self.added += self.recorder.record(parsed.reading, self.context.clock())
        self.remarks += [f"{request.url}: {remark}" for remark in parsed.reading.remarks()]
        self.in_a_row[source] = 0
        whole = self.page(source, source)
        unknown = [
            report
            for report in parsed.reading.reports
            if unmatched_reports.has_unknown_team(report, self.recorder.names)
        ]
        if parsed.memo or whole.failures or unknown:
            whole.failures, whole.retry_at, whole.error = 0, None, ""
            with self.context.database.write() as session:
                session.merge(whole)
                job_state.remember(session, source, parsed.memo, self.context.clock())
                unmatched_reports.keep(session, self.sport.name, unknown)

    def failed(self, source: str, request: Request, fault: Unreadable, answer: Answer | None) -> bool:
        page = self.page(source, request.url)
        if isinstance(fault, Missing) and request.may_be_missing:
            page.failures, page.error = 0, ""
            page.retry_at = self.context.clock() + (MISSING_HISTORY if request.backfill else MISSING)
            self.save(page)
            return True
        memo = request.memo_on_failure(replace(answer, at=self.context.clock())) if answer else {}
        why = memo.get(TROUBLE) or str(fault)
        self.faults.append(f"{request.url}: {why}")
        self.back_off(page, why, memo, request.rest)
        self.in_a_row[source] += isinstance(fault, Unreachable)
        if memo.get(TROUBLE) or isinstance(fault, Throttled) or self.in_a_row[source] >= GIVE_UP_AFTER:
            self.back_off(self.page(source, source), why)
        return False

    def back_off(
        self, page: PageRow, error: str, memo: Mapping[str, str] | None = None, rest: timedelta = timedelta(0)
    ) -> None:
        page.failures += 1
        page.retry_at, page.error = self.context.clock() + max(job_state.backoff(page.failures), rest), error
        self.save(page, memo)

    def save(self, page: PageRow, memo: Mapping[str, str] | None = None) -> None:
        with self.context.database.write() as session:
            session.merge(page)
            job_state.remember(session, page.source, memo or {}, self.context.clock())

    def page(self, source: str, url: str) -> PageRow:
        """A source's own name stands for all its pages at once."""
        if url not in self.pages:
            self.pages[url] = PageRow(url=url, sport=self.sport.name, source=source)
        self.pages[url].source = source
        return self.pages[url]
