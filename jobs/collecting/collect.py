"""Reading a sport's sources and feeds: what is upcoming first, and then history for a minute."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session

from betting.events.events import Event
from betting.events.reports import source_of
from betting.sources import Request, Source, lack_of
from betting.sport import Sport
from betting.words import counted
from jobs.collecting.page_reader import PageReader
from jobs.collecting.pages import Pages
from jobs.collecting.source_health import state_of
from jobs.collecting.sport_ingest import SportIngest
from jobs.runtime.context import JobContext, JobResult
from sources.fetching.http import Client
from storage.db.state import State
from storage.events import confirmations
from storage.status import pages, source_states
from storage.status.source_states import SourceState

BACKFILL_SECONDS = 60.0
LONGEST_REST = timedelta(hours=1)
UNREAD = SourceState(history_whole=False)
_BACKFILLING = State("backfill", bool)

Plans = Mapping[str, Sequence[Request]]  # by source


def collect(
    context: JobContext, sport: Sport, sources: Sequence[Source] | None = None, seconds: float = BACKFILL_SECONDS
) -> JobResult:
    """Read what is due from a sport's sources.

    With `sources`, these are read in place of the sport's own, and play no part in its health.
    """
    if context.client is None:
        return JobResult("a replay reads sources only through TIPSTER_MIRROR")
    with closing(context.client()) as client:
        run = CollectRun(context, sport, client, sources or sport.sources(), routine=not sources)
        result = run.run(seconds)
    if not sources:
        with context.database.write() as session:
            _BACKFILLING.put(session, run.owes_history, sport.name)
    return result


def read_feed(context: JobContext, sport: Sport, feed: Source) -> JobResult:
    """Read what is due from one price feed. Prices change all day, so only trouble is worth a line in the log."""
    if context.client is None:
        return JobResult()
    with closing(context.client()) as client:
        run = CollectRun(context, sport, client, [feed], routine=True)
        return replace(run.run(BACKFILL_SECONDS), summary="; ".join(run.reader.remarks[:3]))


def is_backfilling(session: Session, sport: Sport) -> bool:
    return bool(_BACKFILLING.get(session, sport.name))


class CollectRun:
    """One round of reading some sources. With `routine`, it ends by storing how its sources stand."""

    def __init__(
        self, context: JobContext, sport: Sport, client: Client, sources: Sequence[Source], routine: bool
    ) -> None:
        self.context, self.sport, self.sources, self.routine = context, sport, sources, routine
        self.pages, self.ingest = Pages(context, sport.name), context.kept(SportIngest, sport)
        self.reader = PageReader(client, self.pages, self.ingest, context.clock)
        self.owes_history = False
        with context.database.read() as session:
            stored = source_states.sources(session, sport.name)
        self.before = {source.name: stored.get(source.name, UNREAD) for source in sources}
        self.events: Sequence[Event] = ()
        self.to_confirm: confirmations.Wanted = {}  # as the last plan saw it

    def run(self, seconds: float) -> JobResult:
        plans = self.read(seconds)
        for name in self.reader.answered:
            if self.before[name].all_missing:  # it is back, so what seemed to be missing may be there
                self.pages.retry_missing(name)
        if self.reader.answered or self.reader.faults:  # what was read can change what is wanted
            plans = {source.name: self.plan(source) for source in self.sources}
        if self.routine:
            self.save_states(plans)
        return self.result(plans)

    def plan(self, source: Source) -> list[Request]:
        context = self.ingest.plan_context(source.name)
        self.events, self.to_confirm, plan = context.events, context.to_confirm, list(source.plan(context))
        self.pages.load(source.name, (request.url for request in plan))
        return plan

    def read(self, seconds: float) -> Plans:
        plans = {}
        for source in self.sources:
            plans[source.name] = self.plan(source)  # only now, so that it knows what the sources before it have said
            self.read_upcoming(source.name, [request for request in plans[source.name] if not request.backfill])
        self.reader.allow_history(seconds)
        for name, plan in plans.items():
            for request in (request for request in plan if request.backfill):
                self.reader.visit(name, request)
        return plans

    def read_upcoming(self, source: str, requests: Sequence[Request]) -> None:
        """Read those of a source's current pages that are due.

        The pages that a tip waits for come first. If a tip begins to wait, the rest are left to the next round.
        """
        for request in sorted(requests, key=lambda request: request.confirm_after is None):
            asked = self.reader.asked
            self.reader.visit(source, request)
            if self.reader.asked > asked and not request.confirm_after and self.has_more_to_confirm(source):
                return

    def has_more_to_confirm(self, source: str) -> bool:
        with self.context.database.read() as session:
            wanted = confirmations.wanted(session, self.sport.name)
        new = wanted.items() - self.to_confirm.items()
        return any(source_of(origin) == source_of(source) for (_, origin), _ in new)

    def save_states(self, plans: Plans) -> None:
        """Store how this round's sources stand.

        Other rounds keep the states of the sport's other sources. One that is no longer read has none.
        """
        in_use = [source.name for source in (*self.sport.sources(), *self.sport.feeds())]
        with self.context.database.write(durable=False) as session:
            own = {source.name: self.state(session, source, plans[source.name]) for source in self.sources}
            states = source_states.sources(session, self.sport.name) | own
            source_states.save_sources(session, self.sport.name, {name: states.get(name, UNREAD) for name in in_use})

    def state(self, session: Session, source: Source, plan: Sequence[Request]) -> SourceState:
        if lack := lack_of(source):
            return SourceState(fault=lack, history_whole=False)
        name, before = source.name, self.before[source.name]
        has_yielded = (before.read_at is not None and not before.empty_since) or name in self.reader.yielded
        read_at = pages.last_read(session, self.sport.name, name)
        return state_of(name, plan, self.pages, self.events, before, read_at, has_yielded, self.context.clock())

    def result(self, plans: Plans) -> JobResult:
        now = self.context.clock()
        wanted = [(name, request) for name, plan in plans.items() for request in plan]
        due = [(request, at) for name, request in wanted if (at := self.pages.due_at(name, request, now))]
        self.owes_history = any(request.backfill and at <= now for request, at in due)
        said = [counted(self.reader.added, "new fact")] if self.reader.added else []
        if self.owes_history:
            history = [self.pages.page(name, request.url) for name, request in wanted if request.backfill]
            read = sum(page.read_at is not None for page in history)
            said.append(f"history: {read:,} of {len(history):,} pages read so far")
        next_at = min([now + LONGEST_REST, *(at for _, at in due)])
        faults = self.reader.faults
        more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        return JobResult("; ".join(said + self.reader.remarks[:3]), next_at, faults[0] + more if faults else "")
