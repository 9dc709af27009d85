"""What every job is handed, and what it hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from betting.sport import Sport
from sources.fetching.http import Client
from storage.db.database import Database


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


@dataclass(frozen=True, slots=True)
class JobResult:
    summary: str = ""  # for the operator; empty if there was nothing to do
    next_at: datetime | None = None  # run again by then, even if nothing new comes in
    trouble: str = ""  # a part that failed and keeps its own back-off, so that the rest need not wait
