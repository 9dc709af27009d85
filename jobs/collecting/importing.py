"""`tipster import`: files, through the parsers that `collect` uses."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from betting.competitions.competition import competition_of
from betting.errors import Unreadable
from betting.events.reports import EventReport, ParsedBatch
from betting.sources import Importer
from betting.sport import Sport
from jobs.runtime.context import JobContext
from sources.formats.files import unpack
from sources.formats.limits import TooLarge
from sources.formats.prices import refuse_fractions
from storage.ingest.recorder import Recorder


@dataclass
class ImportCounts:
    files: int = 0
    refused: set[Path] = field(default_factory=set)
    events: int = 0
    facts: int = 0  # new ones


@dataclass
class Import:
    context: JobContext
    sports: Sequence[Sport]  # those that have this importer
    importer: Importer
    counts: ImportCounts = field(default_factory=ImportCounts)

    def run(self, paths: Iterable[Path]) -> Iterator[str]:
        """Import the files, and yield a line for whatever is refused or set aside.

        A file that is refused stops no other.
        """
        database = self.context.database
        recorders = {sport.name: Recorder(database, sport.name, sport.aliases, live=False) for sport in self.sports}
        for path in paths:
            try:
                for name, data in unpack(path, self.importer.suffixes):
                    yield from self._one(recorders, path, name, data)
            except Unreadable as why:
                yield self._refuse(path, str(path), why)

    def _one(self, recorders: Mapping[str, Recorder], path: Path, name: str, data: bytes) -> Iterator[str]:
        try:
            reading = self._parse(name, data)
            refuse_fractions(reading.reports)
        except Unreadable as why:
            yield self._refuse(path, name, why)
            return
        reading.drop_early_results(max(self.context.clock(), datetime.now(UTC)))  # a replay may import its own future
        for sport, recorder in recorders.items():
            own = [each for each in reading.reports if competition_of(each.competition).sport == sport]
            own = own if len(recorders) > 1 else reading.reports
            self.counts.facts += recorder.record(replace(reading, reports=own), self.context.clock()).added
        self.counts.files += 1
        self.counts.events += len(set(map(_event_of, reading.reports)))
        yield from (f"{name}: {remark}" for remark in reading.remarks())

    def _parse(self, name: str, data: bytes) -> ParsedBatch:
        with suppress(MemoryError):  # a small machine can run short within the limits on a file's size
            return self.importer.parse(data, name)
        raise TooLarge("it is too large for this machine's memory")

    def _refuse(self, path: Path, name: str, why: Unreadable) -> str:
        self.counts.refused.add(path)
        return f"{name}: {why}; split it." if isinstance(why, TooLarge) else f"{name}: {why}."


def _event_of(report: EventReport) -> tuple[object, ...]:
    """Return a key for the event that a report is about, as a file can make several reports of one event."""
    has_doubleheaders = competition_of(report.competition).rules.doubleheaders
    return report.home, report.away, report.start if has_doubleheaders else report.day, report.key
