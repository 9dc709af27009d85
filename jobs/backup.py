"""The night's upkeep: back up, rotate, prune and audit."""

from datetime import UTC, datetime, timedelta

from jobs.check import check
from jobs.works import Done, Works
from storage import backups
from storage.pruning import prune

NIGHT = timedelta(hours=3)  # after midnight UTC


def night_of(now: datetime) -> str:
    return (now.astimezone(UTC) - NIGHT).date().isoformat()


def backup(works: Works) -> Done:
    now, path = works.clock(), works.database.path
    try:
        taken = backups.take(path, backups.Occasion.NIGHTLY, now)
    finally:  # what was erased must leave the old copies even if no new one can be made
        backups.rotate(path, now)
    pruned = prune(works.database, now)
    works.database.checkpoint()
    summary = f"{taken}, {taken.stat().st_size / 2**20:,.1f} MB, verified" + f"; {pruned:,} rows pruned" * bool(pruned)
    found = check(works)  # a finding's row may be a chat, whose id must stay out of the log
    return Done(summary, trouble=f"the audit found {found[0].fault}; `tipster check` says more" if found else "")
