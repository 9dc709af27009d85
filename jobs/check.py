"""`tipster check`: an audit of the database, the ledger and the record."""

from collections.abc import Iterator

from sqlmodel import Session

from jobs.settle import misjudged
from jobs.works import Works
from storage import audit


def check(works: Works) -> list[audit.Finding]:
    """It reads one consistent view, and so can run beside the bot."""

    def against_results(session: Session) -> Iterator[str]:
        return (f"wager {wager}" for sport in works.sports for wager in misjudged(session, sport))

    with works.database.read() as session:
        return list(audit.findings(session, [("outcomes that do not follow from the results", against_results)]))
