"""How the bot stands: one reading for /status, `tipster status` and the operators' alerts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum, auto

from sqlmodel import Session, col, func, select

from betting.notices import Backfill
from betting.problems import Problem
from betting.sources import NOTE, TROUBLE
from storage.chats import chats
from storage.chats.outbox import SEND_RATE, News
from storage.db.tables import OutboxRow
from storage.status import conflicts, job_state, source_states
from storage.status.job_state import Job
from storage.status.source_states import SourceState
from storage.upkeep import clock

LONG_EMPTY = timedelta(days=1)  # a feed may lack a first match's prices for some hours
LATE_JOB = timedelta(hours=1)
STUCK = 10  # attempts at one message, which take five minutes
CONFLICT_OVER = timedelta(minutes=5)  # without another; while its cause lasts, one comes at least each minute


class Activity(IntEnum):
    """The state of a component that has no problem.

    A source that several sports share has the first that any of them has.
    """

    WORKING = auto()
    NO_HISTORY = auto()  # it works, but none of its pages of history is there
    EMPTY = auto()  # it answers, but has never had anything in an answer
    UNREAD = auto()
    IDLE = auto()  # no match is coming


@dataclass(frozen=True, slots=True)
class Component:
    """A source, a job, or the outbox."""

    name: str
    fault: Problem | None = None
    worked_at: datetime | None = None
    note: str = ""
    urgent: bool = False  # the operators hear of its problem at once
    activity: Activity = Activity.WORKING

    @property
    def problem(self) -> str:
        """Return the fault in English, or "" if there is none."""
        return str(self.fault or "")


@dataclass(frozen=True, slots=True)
class Backlog:
    """The chats whose tips the send limit cannot deliver before the start."""

    chats: int
    start: datetime  # the first that will be missed


@dataclass(frozen=True, slots=True)
class Health:
    sources: Sequence[Component]
    jobs: Sequence[Component]
    outbox: Component
    backfills: Sequence[Backfill]  # of the sports that have a history to read
    history_read: Collection[str]  # those of them that have all of it
    unread: Collection[str]  # the sports with a source that has yet to be read for the first time
    waiting: int  # chats, in the outbox
    backlog: Backlog | None
    subscribers: int

    @property
    def components(self) -> list[Component]:
        return [*self.sources, *self.jobs, self.outbox]

    @property
    def problems(self) -> int:
        return sum(bool(part.problem) for part in self.components) + bool(self.backlog)

    @property
    def is_well(self) -> bool:
        """Say whether all is well.

        Having no problem is not enough: each source must have yielded something, or have nothing to ask for.
        """
        is_unproven = any(part.activity in (Activity.UNREAD, Activity.EMPTY) for part in self.sources)
        return not (self.problems or self.unread or is_unproven)


def read(session: Session, sports: Collection[str], now: datetime) -> Health:
    """Return how the bot stands. It touches no table that grows with history, so it is quick."""
    states = {sport: source_states.sources(session, sport) for sport in sports}
    backfills = [
        Backfill(sport, sum(s.history_read for s in own.values()), sum(s.history_owed for s in own.values()))
        for sport, own in states.items()
    ]
    backfills = [backfill for backfill in backfills if backfill.read or backfill.owed]
    whole = {sport for sport, own in states.items() if all(state.history_whole for state in own.values())}
    attempts = session.exec(select(func.max(OutboxRow.attempts)).group_by(col(OutboxRow.chat_id))).all()
    by_name = {name: [own[name] for own in states.values() if name in own] for own in states.values() for name in own}
    wrong_clock = [Component("clock", problem)] if (problem := clock.problem(session, now)) else []
    shown = [row for row in job_state.jobs(session) if row.sport in ("", *sports) and _is_shown(row)]
    return Health(
        sources=[*_telegram(session, now), *(_source(session, name, shared, now) for name, shared in by_name.items())],
        jobs=[*wrong_clock, *(_job(row, now) for row in shown)],
        outbox=_outbox(attempts),
        backfills=backfills,
        history_read=[backfill.sport for backfill in backfills if backfill.sport in whole and not backfill.owed],
        unread=[sport for sport, own in states.items() if not own or any(map(_is_awaited, own.values()))],
        waiting=len(attempts),
        backlog=_backlog(session, now),
        subscribers=chats.count_subscribed(session),
    )


def _source(session: Session, name: str, states: Sequence[SourceState], now: datetime) -> Component:
    """Return a source as one component for all the sports that share it, so that the operator hears of it once."""
    memo = source_states.memo(session, name)
    problems = [Problem(memo[TROUBLE])] if memo.get(TROUBLE) else [_source_problem(state, now) for state in states]
    read_at = max((state.read_at for state in states if state.read_at), default=None)
    activity = min(map(_activity, states))
    return Component(name, next(filter(None, problems), None), read_at, memo.get(NOTE, ""), activity=activity)


def _source_problem(state: SourceState, now: datetime) -> Problem | None:
    if state.fault:
        return Problem(state.fault)
    if state.all_missing:
        return Problem("none of its pages is there: {answer}", {"answer": state.all_missing})
    if state.owes_from:
        return Problem("stale: no results from {day} on", {"day": state.owes_from.isoformat()})
    if state.empty_since and not state.is_idle and now - state.empty_since >= LONG_EMPTY:
        return Problem("every answer since {day} has been empty", {"day": state.empty_since.date().isoformat()})
    return None


def _is_awaited(state: SourceState) -> bool:
    return _activity(state) is Activity.UNREAD and not (state.fault or state.all_missing)


def _activity(state: SourceState) -> Activity:
    if state.is_idle:
        return Activity.IDLE
    if state.read_at is None:
        return Activity.UNREAD
    if state.empty_since:
        return Activity.EMPTY
    has_no_history = not (state.history_whole or state.history_read or state.history_owed)
    return Activity.NO_HISTORY if has_no_history else Activity.WORKING


def _telegram(session: Session, now: datetime) -> list[Component]:
    """Return Telegram as a component for a day after a conflict, so that the operators also hear of the end."""
    conflict = conflicts.LATEST.get(session)
    if conflict is None or abs(now - conflict.at) > timedelta(days=1):
        return []
    if abs(now - conflict.at) < CONFLICT_OVER:
        return [Component("telegram", conflict.problem, urgent=True)]
    return [Component("telegram", worked_at=now)]


def _is_shown(row: Job) -> bool:
    """Say whether a job is listed among the jobs.

    A feed is among the sources, unless its reading breaks down altogether.
    """
    return bool(row.failures) or not row.name.startswith(job_state.FEED)


def _job(row: Job, now: datetime) -> Component:
    return Component(f"{row.sport} {row.name}".strip(), _job_problem(row, now), row.succeeded_at, row.summary)


def _job_problem(row: Job, now: datetime) -> Problem | None:
    if row.failures > 1:
        return Problem("failed {count} times: {error}", {"count": str(row.failures), "error": row.error})
    if row.failures:
        return Problem("failed: {error}", {"error": row.error})
    if row.next_at and now - row.next_at > LATE_JOB:
        return Problem("overdue by {hours} h", {"hours": str((now - row.next_at) // timedelta(hours=1))})
    return Problem(row.error) if row.error and row.name != "collect" else None  # its troubles are its sources'


def _outbox(attempts: Sequence[int]) -> Component:
    """Return how the outbox stands, from each waiting chat's number of attempts."""
    stuck = sum(count >= STUCK for count in attempts)
    if stuck > 1:
        return Component("outbox", Problem("messages to {count} chats keep failing", {"count": str(stuck)}))
    return Component("outbox", Problem("messages to 1 chat keep failing") if stuck else None)


def _backlog(session: Session, now: datetime) -> Backlog | None:
    """Return the chats whose tips will come too late, if any.

    The earliest deadline is served first, so each chat waits for all those with an earlier one.
    """
    first = func.min(OutboxRow.deadline)
    waiting = select(first, func.max(OutboxRow.kind == News.TIPS)).group_by(col(OutboxRow.chat_id)).order_by(first)
    missed = [
        deadline
        for place, (deadline, has_tips) in enumerate(session.exec(waiting))
        if has_tips and now < deadline < now + timedelta(seconds=place / SEND_RATE)
    ]
    return Backlog(len(missed), missed[0]) if missed else None
