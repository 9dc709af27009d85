"""What the clock has said so far, to tell when it is wrong.

A leap forward looks just like downtime, so the jobs go on. It proves false only when the clock comes back.
"""

from datetime import datetime, timedelta

import msgspec
from sqlmodel import Session, col, func, select

from betting.problems import Problem
from storage.db.state import State
from storage.db.tables import EventRow, JobRow, TipRow
from storage.tips import journal

SLACK = timedelta(minutes=90)  # some job runs every hour, so a longer silence is a leap
STEP_BACK = timedelta(minutes=10)  # a smaller one only delays the next poll a little
NOTE_EVERY = timedelta(minutes=5)
DOUBT = timedelta(weeks=1)  # for so long after a leap, the time that it skipped makes nothing old
LEAPS = 50  # that are remembered


class _Seen(msgspec.Struct, frozen=True):
    last: datetime
    leaps: tuple[tuple[datetime, datetime], ...] = ()  # each from and to


_SEEN = State("clock", _Seen)


def is_noted(session: Session, now: datetime) -> bool:
    seen = _SEEN.get(session)
    return seen is not None and -STEP_BACK <= now - seen.last < NOTE_EVERY


def note(session: Session, now: datetime) -> None:
    """Record this instant as the right time."""
    _SEEN.put(session, _with(_seen(session, now), now))


def is_set_back(session: Session, now: datetime) -> bool:
    return _seen(session, now).last - now > STEP_BACK


def is_behind(session: Session, now: datetime) -> bool:
    """Say whether the clock has been set far back, with nothing to show that it was ahead before.

    A replay's clock may be set at will.
    """
    seen = _seen(session, now)
    if seen.last - now <= SLACK or journal.is_replay(session) or _false_leap(seen, now):
        return False
    # A home that was begun with a wrong clock has seen no leap. It can go on if it knows nothing of what is to come.
    later_result = select(EventRow.id).where(col(EventRow.ended), EventRow.last_day > now.date())
    return any(session.exec(query.limit(1)).first() for query in (select(TipRow.id), later_result))


def problem(session: Session, now: datetime) -> Problem | None:
    """Return what to tell the operator if the clock has been set back, or else None."""
    if not is_set_back(session, now):
        return None
    times = {"now": f"{now:%Y-%m-%d %H:%M}", "last": f"{_seen(session, now).last:%Y-%m-%d %H:%M}"}
    if is_behind(session, now):
        return Problem(
            "the clock says {now} UTC, but jobs have run at {last}, so they wait. "
            "Put the clock right, or if it is right, run `tipster accept-clock`",
            times,
        )
    return Problem(
        "the clock says {now} UTC, but jobs have run at {last}; the next job will mend what they left", times
    )


def last_right(session: Session, now: datetime) -> datetime:
    """Return when a clock that has been put back was last right.

    What it stamped in the future happened between that instant and now.
    """
    leap = _false_leap(_seen(session, now), now)
    return min(leap[0], now) if leap and now <= leap[1] else now - SLACK


def without_leaps(session: Session, now: datetime) -> datetime:
    """Return the time by which to delete old things.

    It is no later than the truth, even if a recent leap proves false.
    """
    leaps = _with(_seen(session, now), now).leaps
    return now - sum((to - start for start, to in leaps if now - to < DOUBT), timedelta(0))


def _seen(session: Session, now: datetime) -> _Seen:
    return _SEEN.get(session) or _Seen(session.exec(select(func.max(JobRow.succeeded_at))).one() or now)


def _with(seen: _Seen, now: datetime) -> _Seen:
    undone = _false_leap(seen, now) if seen.last - now > SLACK else None
    leaps = [leap for leap in seen.leaps if leap != undone and leap[0] < now]
    if now - seen.last > SLACK:
        leaps.append((seen.last, now))
    return _Seen(now, tuple(leaps[-LEAPS:]))


def _false_leap(seen: _Seen, now: datetime) -> tuple[datetime, datetime] | None:
    """Return the leap that a step back undoes, if any.

    The clock is then back in the time that it skipped, or back by just as much.
    """
    back = seen.last - now
    for start, to in reversed(seen.leaps):
        is_inside = start - SLACK <= now <= to and back <= to - start + SLACK
        if is_inside or abs(to - start - back) <= SLACK:
            return start, to
    return None
