"""`run`, `demo` and `job`."""

import os
import signal
from typing import Annotated

import typer

from betting.errors import UserError
from tipster.cli.app import app, choose, job_context, settings_of


@app.command()
def run(cli: typer.Context) -> None:
    """Run the bot and its schedule. With no token, the chat is the terminal."""
    for number in (signal.SIGINT, signal.SIGTERM):  # until the bot has started, and has something to put away
        signal.signal(number, lambda *_: os._exit(0))
    from tipster.service import serve

    serve(settings_of(cli))


@app.command()
def demo() -> None:
    """Watch a simulated week as a subscriber sees it. Needs no network and no token."""
    from tipster.demo import show

    show()


@app.command()
def job(
    cli: typer.Context,
    name: Annotated[str, typer.Argument(help="collect, train, publish, settle, digest or backup.")],
    sport: Annotated[str | None, typer.Option(help="For this sport alone.")] = None,
    pulse: Annotated[int | None, typer.Option(hidden=True, help="The scheduler's socket.")] = None,
) -> None:
    """Run one job once."""
    os.nice(10)  # replies come first
    if pulse is not None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the scheduler too, which ends its own jobs
    import logging

    from jobs import tasks
    from jobs.watchdog import reporting

    context = job_context(cli)
    if pulse is not None:
        context.database.on_commit(cli.with_resource(reporting(pulse)))
    every = tasks.tasks(context)
    name = choose("job", name, {task.name: task.name for task in every})
    sport = sport and choose("running sport", sport, {running.name: running.name for running in context.sports})
    failed = False
    for task in every:
        if task.name == name and (not sport or task.sport in (sport, "")):
            try:
                failed |= bool(tasks.run(context, task).trouble)
            except Exception as error:  # one sport's failure stops no other
                plain = isinstance(error, UserError | OSError)
                logging.getLogger(__name__).error("%s failed: %s", task, error, exc_info=not plain)
                failed = True
    raise typer.Exit(failed)
