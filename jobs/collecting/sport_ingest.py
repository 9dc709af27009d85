"""What a round of reading knows of its sport, and the storing of what it reads."""

from datetime import timedelta
from functools import partial

from betting.events.reports import ParsedBatch
from betting.sources import PlanContext
from betting.sport import Sport
from jobs.runtime.context import JobContext
from storage.chats import held_systems
from storage.events import facts
from storage.identity import names
from storage.ingest import unmatched_reports
from storage.ingest.recorder import Recorder
from storage.money import wagers
from storage.status import job_state

RECENT = timedelta(weeks=3)


class SportIngest:
    def __init__(self, context: JobContext, sport: Sport) -> None:
        self._database, self._clock = context.database, context.clock
        self._sport, self._aliases = sport.name, sport.aliases()
        self.added = 0  # facts
        self._load()

    def plan_context(self, source: str) -> PlanContext:
        """With all that has been stored so far, by this round or by any other."""
        with self._database.read() as session:
            has_news = facts.newest(session) != self._newest_fact
            memo = job_state.memo(session, source)
        if has_news:
            self._load()
        team = partial(self._recorder.names.team, origin=source)
        return PlanContext(self._clock(), self.events, memo, self._staked, team, self._held)

    def store(self, reading: ParsedBatch) -> None:
        """A report with an unknown name is kept until the name is known."""
        self.added += self._recorder.record(reading, self._clock())
        known = self._recorder.names
        if unknown := [report for report in reading.reports if unmatched_reports.has_unknown_team(report, known)]:
            with self._database.write() as session:
                unmatched_reports.keep(session, self._sport, unknown)

    def _load(self) -> None:
        self._recorder = Recorder(self._database, self._sport, self._aliases, live=True)
        self._take_up_kept_reports()
        now = self._clock()
        with self._database.read() as session:
            self.events = facts.events(session, self._sport, now, (now - RECENT).date())
            self._staked = wagers.staked_events(session, self._sport)
            self._held = held_systems.held_events(session, self._sport)
            self._newest_fact = facts.newest(session)

    def _take_up_kept_reports(self) -> None:
        """Those whose names have become known. They go in first, as they are older than what is read next."""
        now, known = self._clock(), self._recorder.names
        with self._database.read() as session:
            ready = unmatched_reports.ready(session, self._sport, known)
            any_unknown = bool(names.unknown(session))
        if ready:  # as saved snapshots, which cannot replace newer prices
            self.added += Recorder(self._database, self._sport, self._aliases, live=False).record(
                ParsedBatch(ready), now
            )
        if ready or any_unknown:
            with self._database.write() as session:
                unmatched_reports.clear(session, self._sport, known, before=(now - RECENT).date())
                names.forget_known(session, self._sport, known)
