"""Around each job: going on from a clock that has been put right, and waiting for one that is behind."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from betting.errors import UserError
from jobs.modelling.model_store import ModelStore
from jobs.runtime.context import JobContext
from storage.status import job_state
from storage.upkeep import clock
from storage.upkeep.clock_repair import rewind

log = logging.getLogger(__name__)


@contextmanager
def checked_clock(context: JobContext) -> Iterator[None]:
    """Check the clock before a job, and again after it.

    If it is set while the job runs, the later time is noted, so that the next job mends what this one left.
    """
    check_clock(context)
    began = context.clock()
    try:
        yield
    finally:
        if abs((ended := context.clock()) - began) > clock.SLACK:
            with context.database.write() as session:
                clock.note(session, max(began, ended))


def check_clock(context: JobContext, accept: bool = False) -> bool:
    """Mend the stored times if the clock has been set back, and return whether it had.

    A clock that is far behind raises UserError, unless the operator has said with `accept` that it is right.
    """
    with context.database.read() as session:
        if clock.is_noted(session, context.clock()):
            return False
    with context.database.write(durable=False) as session:
        now = context.clock()
        if not clock.is_set_back(session, now):
            clock.note(session, now)
            return False
        if clock.is_behind(session, now) and not accept:  # it would tip matches that have been played
            raise UserError(str(clock.problem(session, now)))
        for sport in context.sports:
            trained_at = job_state.job(session, "train", sport.name).succeeded_at
            for model in sport.live_models if trained_at and trained_at > now else ():
                ModelStore(context.home, sport.name).path(model).unlink(missing_ok=True)
        rewind(session, now, can_poll=context.client is not None)
    log.warning("The clock has been set back to %s UTC, and the jobs go on from there.", f"{now:%Y-%m-%d %H:%M}")
    return True
