"""What every job is handed, and what it hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from betting.sport import Sport
from sources.fetching.http import Client
from storage.db.database import Database
from storage.events.event_cache import EventCache

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class JobContext:
    home: Path
    database: Database
    clock: Callable[[], datetime]
    sports: Sequence[Sport]
    client: Callable[[], Client] | None  # none in a replay without a mirror, which must read no real source
    admins: Sequence[int] = ()
    simulated: bool = False
    site: Path | None = None  # the folder of the public pages, if a job keeps them current
    site_open_tips: bool = False
    _caches: dict[str, EventCache] = field(default_factory=dict, init=False)
    _kept: dict[tuple[object, str], tuple[Sport, Any]] = field(default_factory=dict, init=False)

    def event_cache(self, sport: Sport) -> EventCache:
        """Return this process's one copy of the sport's recent events."""
        return self._caches.setdefault(sport.name, EventCache(sport.name))

    def kept(self, kind: Callable[["JobContext", Sport], T], sport: Sport) -> T:
        """Return the one object of this kind that serves the sport from run to run in this process."""
        with self.event_cache(sport).lock:
            if (kind, sport.name) not in self._kept or self._kept[kind, sport.name][0] is not sport:
                self._kept[kind, sport.name] = sport, kind(self, sport)
            found: T = self._kept[kind, sport.name][1]
            return found


@dataclass(frozen=True, slots=True)
class JobResult:
    summary: str = ""  # for the operator; empty if there was nothing to do
    next_at: datetime | None = None  # run again by then, even if nothing new comes in
    trouble: str = ""  # a part that failed and keeps its own back-off, so that the rest need not wait
