"""What a backtest or a study works with."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from betting.events.events import EventHistory
from betting.events.reports import source_of
from betting.sources import Source
from betting.sport import Sport
from jobs.collecting.collect import collect
from jobs.runtime.context import JobContext
from storage.events import facts

log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass(frozen=True)
class ResearchContext:
    jobs: JobContext
    sports: Mapping[str, Sport]
    console: Console = field(default_factory=lambda: Console(markup=False, highlight=False, emoji=False))
    pictures: Path = Path()  # the folder for a study's charts
    sources_off: Collection[str] = ()

    def histories(self, sport: Sport, until: date = date.max) -> list[EventHistory]:
        with self.jobs.database.read() as session:
            return facts.histories(session, sport.name, until)

    def fetch(self, sport: Sport, source: Source) -> None:
        """Read all that this source plans. What is no longer served is reported, and the study goes on without it."""
        if source_of(source.name) in self.sources_off:
            log.warning("Not fetching from %s, as TIPSTER_SOURCES_OFF names it", source.name)
            return
        done = collect(self.jobs, sport, [source], seconds=float("inf"))
        if done.trouble:
            log.warning("Could not fetch %s", done.trouble)

    def track(self, title: str) -> Callable[[Sequence[T]], Iterable[T]]:
        """Return a function that wraps a loop in a progress bar, which shows only on a terminal."""
        console = Console(stderr=True)
        return lambda steps: track(steps, title, console=console, transient=True, disable=not console.is_terminal)
