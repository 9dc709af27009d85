"""`tipster check`: an audit of the database, the ledger and the record."""

from collections.abc import Iterator

from sqlmodel import Session

from jobs.context import JobContext
from jobs.settle import misjudged
from storage import audit


def check(context: JobContext) -> list[audit.Finding]:
    """It reads one consistent view, and so can run beside the bot."""

    def against_results(session: Session) -> Iterator[str]:
        return (f"wager {wager}" for sport in context.sports for wager in misjudged(session, sport))

    with context.database.read() as session:
        return list(audit.findings(session, [("outcomes that do not follow from the results", against_results)]))
