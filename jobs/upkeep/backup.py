"""The night's upkeep: back up, rotate, prune and audit."""

from datetime import UTC, datetime, timedelta

from jobs.runtime.context import JobContext, JobResult
from jobs.upkeep.check import check
from storage.status import pages
from storage.upkeep import backups, clock, opt_outs
from storage.upkeep.pruning import prune

OLD_PAGES = timedelta(days=60)
NIGHT = timedelta(hours=3)  # after midnight UTC


def night_of(now: datetime) -> str:
    return (now.astimezone(UTC) - NIGHT).date().isoformat()


def backup(context: JobContext) -> JobResult:
    now, path = context.clock(), context.database.path
    taken = None
    try:
        taken = backups.take(path, backups.Occasion.NIGHTLY, now)
    finally:  # what was erased must leave the old copies even if no new one can be made
        backups.rotate(path, now, taken)
        wishes = opt_outs.gather(path)
        backups.clean(path, now, lambda copy: opt_outs.erase_from(copy, wishes))
    with context.database.read() as session:
        surely_past = clock.without_leaps(session, now)
    pruned = prune(context.database, surely_past)
    with context.database.write() as session:
        for sport in context.sports:
            pruned += pages.prune(session, sport.name, [feed.name for feed in sport.feeds()], surely_past - OLD_PAGES)
    context.database.checkpoint()
    summary = f"{taken}, {taken.stat().st_size / 2**20:,.1f} MB, verified" + f"; {pruned:,} rows pruned" * bool(pruned)
    found = check(context)  # a finding's row may be a chat, whose id must stay out of the log
    return JobResult(summary, trouble=f"the audit found {found[0].fault}; `tipster check` says more" if found else "")
