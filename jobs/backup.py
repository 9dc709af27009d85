"""The night's upkeep: prune, back up, rotate and audit."""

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
    return Done(summary, trouble="; ".join(f"the audit found {finding}" for finding in check(works)[:1]))
