"""`run`, `demo` and `job`."""

import os
from typing import Annotated

import typer

from tipster.cli.app import app, choose, settings_of, works_of


@app.command()
def run(context: typer.Context) -> None:
    """Run the bot and its schedule. With no token, the chat is the terminal."""
    from tipster.service import serve

    serve(settings_of(context), works_of(context))


@app.command()
def demo() -> None:
    """Watch a simulated week as a subscriber sees it. Needs no network and no token."""
    from tipster.demo import show

    show()


@app.command()
def job(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="collect, train, publish, settle, digest or backup.")],
    sport: Annotated[str | None, typer.Option(help="For this sport alone.")] = None,
) -> None:
    """Run one job once."""
    import logging

    from jobs import tasks

    works = works_of(context)
    every = tasks.tasks(works)
    name = choose("job", name, {task.name: task.name for task in every})
    sport = sport and choose("running sport", sport, {running.name: running.name for running in works.sports})
    os.nice(10)  # replies come first
    failed = False
    for task in every:
        if task.name == name and (not sport or task.sport in (sport, "")):
            try:
                failed |= bool(tasks.run(works, task).trouble)
            except Exception:  # one sport's failure stops no other
                logging.getLogger(__name__).exception("%s failed", task)
                failed = True
    raise typer.Exit(failed)
