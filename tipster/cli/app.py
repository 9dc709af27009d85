"""The options that go before any command, and what all commands share."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from betting.errors import Mistake

if TYPE_CHECKING:
    from jobs.works import Works
    from research.lab import Lab
    from tipster.settings import Settings

T = TypeVar("T")

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def options(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The folder of the database, models and backups.")] = None,
    now: Annotated[str | None, typer.Option(metavar="INSTANT", help="Replay: start the clock at this instant.")] = None,
) -> None:
    """Tips for football, V75, the NBA and the AFL, with the proof of what they are worth. Play money only."""
    context.obj = {"home": home, "now": now}


def settings_of(context: typer.Context) -> "Settings":
    from tipster import logs, settings

    loaded = settings.load(**context.obj)
    logs.configure(loaded.secrets)
    return loaded


def works_of(context: typer.Context) -> "Works":
    from tipster.wiring import open_works

    works = open_works(settings_of(context))
    context.call_on_close(works.database.close)
    return works


def lab_of(context: typer.Context, pictures: Path = Path()) -> "Lab":
    from research.lab import Lab
    from tipster import sports

    return Lab(works_of(context), sports.every(settings_of(context)), pictures=pictures)


def choose(what: str, name: str, among: Mapping[str, T]) -> T:
    if name.lower() not in among:
        raise Mistake(f"There is no {what} {name!r}. Choose from: {', '.join(among)}.")
    return among[name.lower()]


def say(line: str) -> None:
    """Standard output is for data alone."""
    print(line, file=sys.stderr)
