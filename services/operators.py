"""What the bot's operators can see and do: its health, its jobs, and the teams' names."""

from collections.abc import Sequence

from betting.sport import Sport
from services.access import Caller
from storage.db.tables import AliasRow, UnknownNameRow
from storage.identity import aliases, names
from storage.status import health, job_state, pages, readiness


def status(caller: Caller) -> tuple[health.Health, list[tuple[Sport, readiness.Outlook]], Sequence[UnknownNameRow]]:
    with caller.read() as session:
        report = health.read(session, [sport.name for sport in caller.bot.sports], caller.now)
        outlooks = [(sport, readiness.outlook(session, sport, caller.now)) for sport in caller.bot.sports]
        return report, outlooks, names.unknown(session)


def start_job(caller: Caller, job: str, sports: Sequence[str]) -> None:
    """Make a job due for these sports. A job that serves all sports is given none."""
    with caller.write() as session:
        for sport in sports or [""]:
            job_state.ask_for(session, job, sport)
            if job == "collect":
                job_state.ask_for_reading(session, sport)
                pages.retry_pages(session, sport)
            elif job == "publish":
                job_state.ask_for(session, "forecast", sport)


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
