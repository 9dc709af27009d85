"""How an import and a live read differ in what they store. Facts and quotes follow the same rules."""

from collections.abc import Sequence
from datetime import datetime

from betting.events.reports import EventReport, SourceRank

Placed = Sequence[tuple[EventReport, int]]  # reports, each with its event
Change = tuple[int, datetime]  # an event, and when something new of it is known
Series = tuple[int, str, str]  # an event, a kind of fact, and its origin


class IngestMode:
    """The rules for storing in one run of `import`, or in one round of reading sources live."""

    def __init__(self, *, live: bool) -> None:
        self.live = live
        self._imported: set[tuple[Series, datetime | None]] = set()

    def known_at(self, dated: datetime, now: datetime) -> datetime:
        """Return when a fact counts as known.

        An import stamps a fact with the instant that it is dated; a live read, with the earlier of that and now.
        """
        return min(dated, now) if self.live else dated

    def is_current(self, report: EventReport) -> bool:
        """Say whether a report is newer than whatever is stored. A saved snapshot need not be."""
        return self.live or (report.rank is SourceRank.RECORD and not report.key)

    def is_repeat(self, series: Series, dated: datetime | None) -> bool:
        """Note a fact, and say whether this import has had it already.

        The first file that is read stands. Two that disagree would otherwise correct each other on every import.
        """
        if self.live:
            return False
        repeat = (series, dated) in self._imported
        self._imported.add((series, dated))
        return repeat
