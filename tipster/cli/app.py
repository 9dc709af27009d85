"""The options that go before any command, and what all commands share."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from betting.errors import UserError

if TYPE_CHECKING:
    from jobs.runtime.context import JobContext
    from research.context import ResearchContext
    from tipster.settings import Settings

T = TypeVar("T")

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def options(
    cli: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The folder of the database, models and backups.")] = None,
    now: Annotated[str | None, typer.Option(metavar="INSTANT", help="Replay: start the clock at this instant.")] = None,
) -> None:
    """Tips for football, V75, the NBA and the AFL, with the proof of what they are worth. Play money only."""
    cli.obj = {"home": home, "now": now}


def settings_of(cli: typer.Context) -> "Settings":
    from tipster import logs, settings

    loaded = settings.load(**cli.obj)
    logs.configure(loaded.secrets)
    return loaded


def job_context(cli: typer.Context, *, creates: bool = False) -> "JobContext":
    """Open the home for a command.

    Only a command that `creates` begins a new home, so a mistyped one is not taken for a home with nothing in it.
    """
    from tipster.wiring import DATABASE, open_job_context

    settings = settings_of(cli)
    if not (creates or (settings.home / DATABASE).exists() or (settings.home / "backups").exists()):
        raise UserError(f"There is no database in {settings.home}. See that --home or TIPSTER_HOME is right.")
    context = open_job_context(settings)
    cli.call_on_close(context.database.close)
    return context


def research_context(cli: typer.Context, pictures: Path = Path(), *, creates: bool = True) -> "ResearchContext":
    from research.context import ResearchContext
    from tipster import sports

    settings = settings_of(cli)
    return ResearchContext(
        job_context(cli, creates=creates), sports.every(settings), pictures=pictures, sources_off=settings.sources_off
    )


def choose(what: str, name: str, among: Mapping[str, T]) -> T:
    if name.lower() not in among:
        raise UserError(f"There is no {what} {name!r}. Choose from: {', '.join(among)}.")
    return among[name.lower()]


def say(line: str) -> None:
    """Print a line on standard error, as standard output is for data alone."""
    print(line, file=sys.stderr)
