"""How the bot stands: one reading for /status, `tipster status` and the operators' alerts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlmodel import Session, col, func, select

from betting.events import Event
from betting.facts import Schedule
from betting.notices import Backfill
from betting.sources import NOTE, TROUBLE
from betting.words import counted
from storage import chats, clock, conflicts, job_state
from storage.outbox import SEND_RATE, News
from storage.tables import JobRow, OutboxRow

LATE_RESULT = timedelta(days=5)  # football-data can take four
LATE_JOB = timedelta(hours=1)
STUCK = 10  # attempts at one message, which take five minutes
CONFLICT_OVER = timedelta(minutes=5)  # without another; while its cause lasts, one comes at least each minute


@dataclass(frozen=True, slots=True)
class Component:
    """A source, a job, or the outbox."""

    name: str
    problem: str = ""
    worked_at: datetime | None = None
    note: str = ""
    urgent: bool = False  # the operators hear of its problem at once


@dataclass(frozen=True, slots=True)
class Backlog:
    """Chats whose tips the send limit cannot deliver before the start."""

    chats: int
    start: datetime  # the first that will be missed


@dataclass(frozen=True, slots=True)
class Health:
    sources: Sequence[Component]
    jobs: Sequence[Component]
    outbox: Component
    backfills: Sequence[Backfill]  # of the sports that have a history to read
    backlog: Backlog | None
    subscribers: int

    @property
    def components(self) -> list[Component]:
        return [*self.sources, *self.jobs, self.outbox]

    @property
    def problems(self) -> int:
        return sum(bool(part.problem) for part in self.components) + bool(self.backlog)


def read(session: Session, sports: Collection[str], now: datetime) -> Health:
    """It touches no table that grows with history, so it is quick."""
    states = {sport: job_state.sources(session, sport) for sport in sports}
    backfills = [
        Backfill(sport, sum(s.history_read for s in own.values()), sum(s.history_owed for s in own.values()))
        for sport, own in states.items()
    ]
    by_name = {name: [own[name] for own in states.values() if name in own] for own in states.values() for name in own}
    wrong_clock = [Component("clock", problem)] if (problem := clock.problem(session, now)) else []
    shown = [row for row in job_state.jobs(session) if row.sport in ("", *sports) and _is_shown(row)]
    return Health(
        sources=[*_telegram(session, now), *(_source(session, name, shared) for name, shared in by_name.items())],
        jobs=[*wrong_clock, *(_job(row, now) for row in shown)],
        outbox=_outbox(session),
        backfills=[backfill for backfill in backfills if backfill.read or backfill.owed],
        backlog=_backlog(session, now),
        subscribers=chats.count_subscribed(session),
    )


def owes_results_from(source: str, events: Sequence[Event], before: date | None, now: datetime) -> date | None:
    """The day from which a source has given no result, though it listed events that should long have had one.

    Out of season nothing is listed, so nothing is owed. One postponed match is no sign either.
    """
    latest = max((event.start for event in events if event.confirmed), default=None)
    if latest is None and before:  # the events that showed it have grown too old to be looked at
        return before
    overdue = [
        event.day
        for event in events
        if event.start < now - LATE_RESULT
        and (latest is None or event.start > latest)
        and any(known.origin.startswith(source) for known in event.versions(Schedule))
    ]
    return min(overdue) if len(overdue) > 1 else None


def _source(session: Session, name: str, states: Sequence[job_state.SourceState]) -> Component:
    """One part for all the sports that share it, so that the operator hears of it once."""

    def problems() -> Iterator[str]:
        yield memo.get(TROUBLE, "")
        yield from (state.fault for state in states)
        yield from (f"stale: no results from {day.day} {day:%B} on" for state in states if (day := state.owes_from))

    memo = job_state.memo(session, name)
    read_at = max((state.read_at for state in states if state.read_at), default=None)
    return Component(name, next(filter(None, problems()), ""), read_at, memo.get(NOTE, ""))


def _telegram(session: Session, now: datetime) -> list[Component]:
    """It is listed for a day after a conflict, so that the operators also hear of the end."""
    conflict = conflicts.LATEST.get(session)
    if conflict is None or abs(now - conflict.at) > timedelta(days=1):
        return []
    if abs(now - conflict.at) < CONFLICT_OVER:
        return [Component("telegram", conflict.problem, urgent=True)]
    return [Component("telegram", worked_at=now)]


def _is_shown(row: JobRow) -> bool:
    """A feed is among the sources, unless its reading breaks down altogether."""
    return bool(row.failures) or not row.name.startswith(job_state.FEED)


def _job(row: JobRow, now: datetime) -> Component:
    problem = ""
    if row.failures:
        problem = f"failed{f' {row.failures} times' * (row.failures > 1)}: {row.error}"
    elif row.next_at and now - row.next_at > LATE_JOB:
        problem = f"overdue by {(now - row.next_at) // timedelta(hours=1):,} h"
    elif row.name != "collect":  # its troubles are its sources'
        problem = row.error
    return Component(f"{row.sport} {row.name}".strip(), problem, row.succeeded_at, row.summary)


def _outbox(session: Session) -> Component:
    attempts = session.exec(select(func.max(OutboxRow.attempts)).group_by(col(OutboxRow.chat_id))).all()
    stuck = sum(count >= STUCK for count in attempts)
    problem = f"messages to {counted(stuck, 'chat')} keep failing" if stuck else ""
    return Component("outbox", problem, note=f"{counted(len(attempts), 'chat')} waiting" if attempts else "empty")


def _backlog(session: Session, now: datetime) -> Backlog | None:
    """The earliest deadline is served first, so each chat waits for all those with an earlier one."""
    first = func.min(OutboxRow.deadline)
    waiting = select(first, func.max(OutboxRow.kind == News.TIPS)).group_by(col(OutboxRow.chat_id)).order_by(first)
    missed = [
        deadline
        for place, (deadline, has_tips) in enumerate(session.exec(waiting))
        if has_tips and now < deadline < now + timedelta(seconds=place / SEND_RATE)
    ]
    return Backlog(len(missed), missed[0]) if missed else None
