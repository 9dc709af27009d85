"""`tipster import`: files, through the parsers that `collect` uses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from betting.errors import Unreadable
from betting.sources import Importer
from betting.sport import Sport
from jobs.context import JobContext
from sources.files import unpack
from storage.recorder import Recorder


@dataclass
class ImportCounts:
    files: int = 0
    refused: set[Path] = field(default_factory=set)
    events: int = 0
    facts: int = 0  # new ones


@dataclass
class Import:
    context: JobContext
    sport: Sport
    importer: Importer
    counts: ImportCounts = field(default_factory=ImportCounts)

    def run(self, paths: Iterable[Path]) -> Iterator[str]:
        """Yields a line for whatever is refused or set aside. A file that is refused stops no other."""
        recorder = Recorder(self.context.database, self.sport.name, self.sport.aliases(), live=False)
        for path in paths:
            try:
                for name, data in unpack(path, self.importer.suffixes):
                    yield from self._one(recorder, path, name, data)
            except Unreadable as why:
                yield self._refuse(path, str(path), why)

    def _one(self, recorder: Recorder, path: Path, name: str, data: bytes) -> Iterator[str]:
        try:
            reading = self.importer.parse(data, name)
        except Unreadable as why:
            yield self._refuse(path, name, why)
            return
        self.counts.facts += recorder.record(reading, self.context.clock())
        self.counts.files += 1
        self.counts.events += len({(report.home, report.away, report.day, report.key) for report in reading.reports})
        yield from (f"{name}: {remark}" for remark in reading.remarks())

    def _refuse(self, path: Path, name: str, why: Unreadable) -> str:
        self.counts.refused.add(path)
        return f"{name}: {why}."
