"""The whole product in the simulated world, in one process and with a clock that moves in steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from betting.sport import Sport
from jobs.runtime.context import JobContext
from jobs.runtime.tasks import catch_up
from services.context import BotContext
from sources.fetching.http import Client
from sources.simulated import SITES, Site, transport
from storage.db.database import Database
from storage.tips import journal


@dataclass
class Clock:
    now: datetime

    def __call__(self) -> datetime:
        return self.now


class Simulation:
    def __init__(self, home: Path, sports: Sequence[Sport], start: datetime, sites: Sequence[Site] = SITES) -> None:
        self.clock, self.sites = Clock(start), sites
        self.database = Database(home / "tipster.db")
        with self.database.write() as session:
            journal.enter_replay(session)
        client = partial(Client, transport=transport(sites, self.clock))
        self.job_context = JobContext(
            home=home, database=self.database, clock=self.clock, sports=sports, client=client, simulated=True
        )
        self.bot_context = BotContext(database=self.database, clock=self.clock, sports=sports, simulated=True)

    def at(self, instant: datetime) -> None:
        """Move the clock, and run the jobs that are then due."""
        self.clock.now = instant
        catch_up(self.job_context)
