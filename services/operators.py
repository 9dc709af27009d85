"""What the bot's operators can see and do: its health, its jobs, and the teams' names."""

from collections.abc import Sequence

from betting.edge.fits import Fit
from betting.errors import UserError
from betting.sport import Sport
from services.access import Caller
from storage.db.tables import AliasRow, UnknownNameRow
from storage.events import edges
from storage.identity import aliases, names
from storage.status import health, job_state, pages, readiness
from storage.status.job_state import SHARED_JOBS, SPORTS_JOBS


def status(
    caller: Caller,
) -> tuple[health.Health, list[tuple[Sport, readiness.Outlook]], Sequence[UnknownNameRow], list[Fit]]:
    with caller.read() as session:
        report = health.read(session, [sport.name for sport in caller.bot.sports], caller.now)
        outlooks = [(sport, readiness.outlook(session, sport, caller.now)) for sport in caller.bot.sports]
        fits = [fit for sport in caller.bot.sports for fit in edges.fits(session, sport.name)]
        return report, outlooks, names.unknown(session), fits


def start_job(caller: Caller, asked: set[str]) -> tuple[str, list[str]]:
    """Make the named job due for the named sports, or else for all. Return both; a shared job has no sports."""
    jobs, running = (*SPORTS_JOBS, *SHARED_JOBS), [sport.name for sport in caller.bot.sports]
    named = asked - set(running)
    if len(named) != 1 or named.isdisjoint(jobs):
        choices = {"jobs": ", ".join(jobs), "sports": ", ".join(running)}
        raise UserError("Send /run and one of: {jobs}. A sport may follow: {sports}.", **choices)
    (job,) = named
    sports = [] if job in SHARED_JOBS else [sport for sport in running if sport in asked] or running
    with caller.write() as session:
        for sport in sports or [""]:
            job_state.ask_for(session, job, sport)
            if job == "collect":
                job_state.ask_for_reading(session, sport)
                pages.retry_pages(session, sport)
            elif job == "publish":
                job_state.ask_for(session, "forecast", sport)
    return job, sports


def unknown_names_and_aliases(caller: Caller) -> tuple[Sequence[UnknownNameRow], Sequence[AliasRow]]:
    with caller.read() as session:
        return names.unknown(session), aliases.in_use(session)


def add_alias(caller: Caller, name: str, team: str) -> tuple[str, str]:
    with caller.write() as session:
        return aliases.add(session, caller.bot.sports, name, team, caller.now)


def undo_alias(caller: Caller, name: str) -> Sequence[str]:
    with caller.write() as session:
        return aliases.undo(session, name, caller.now)


def merge_teams(caller: Caller, name: str, team: str) -> tuple[str, str, int]:
    with caller.write() as session:
        return aliases.merge(session, caller.bot.sports, name, team, caller.now)
