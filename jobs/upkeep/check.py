"""`tipster check`: an audit of the database, the ledger and the record."""

from collections.abc import Iterator

from sqlmodel import Session

from jobs.runtime.context import JobContext
from jobs.settle import misjudged
from storage.identity import clashes
from storage.upkeep import audit


def check(context: JobContext) -> list[audit.Finding]:
    """Audit the database, and return the faults. It reads one consistent view, and so can run beside the bot."""

    def against_results(session: Session) -> Iterator[str]:
        return (f"wager {wager}" for sport in context.sports for wager in misjudged(session, sport))

    def twins(session: Session) -> Iterator[str]:
        return (fault for sport in context.sports for fault in clashes.played_twice(session, sport.name))

    more = {
        "outcomes that do not follow from the results": against_results,
        "teams that play twice at once, which `tipster merge` mends": twins,
    }
    with context.database.read() as session:
        return list(audit.findings(session, more.items()))
