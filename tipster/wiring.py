"""From settings to the things that jobs and the bot are handed."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

from jobs.runtime.context import JobContext
from services.context import BotContext
from sources.fetching.http import Client
from storage.db.database import Database
from storage.tips import chain, journal
from tipster import sports
from tipster.settings import Settings

DATABASE = "tipster.db"


def clock_from(start: datetime | None) -> Callable[[], datetime]:
    """Return a clock: the real one, or a replay's, which starts at this instant and runs on."""
    if start is None:
        return lambda: datetime.now(UTC)
    began = time.monotonic()
    return lambda: start + timedelta(seconds=time.monotonic() - began)


def open_job_context(settings: Settings) -> JobContext:
    database = Database(settings.home / DATABASE)
    if settings.now:
        with database.write() as session:
            journal.enter_replay(session)
    chain.begin(database)
    client = partial(Client, settings.mirror, settings.contact, turns=settings.home / "locks" / "hosts")
    return JobContext(
        home=settings.home,
        database=database,
        clock=clock_from(settings.now),
        sports=list(sports.in_use(settings).values()),
        client=client if settings.mirror or not settings.now else None,
        admins=settings.admins,
        site=settings.site,
        site_open_tips=settings.site_open_tips,
    )


def bot_context_of(settings: Settings, job_context: JobContext) -> BotContext:
    return BotContext(
        database=job_context.database,
        clock=job_context.clock,
        sports=job_context.sports,
        zone=settings.timezone,
        admins=job_context.admins,
        invite=settings.invite.get_secret_value() if settings.invite and settings.telegram_token else "",
        app_url=settings.app_url,
    )
