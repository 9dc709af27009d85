"""`run`, `demo` and `job`."""

import os
import signal
import sys
import threading
from typing import Annotated

import typer

from tipster.cli.app import app, choose, job_context, settings_of

STALLED = 120  # seconds without a look at its tasks, after which the price watcher ends itself


@app.command()
def run(cli: typer.Context) -> None:
    """Run the bot and its schedule. With no token, the chat is the terminal."""
    for number in (signal.SIGINT, signal.SIGTERM):  # until the bot has started, and has something to put away
        signal.signal(number, lambda *_: os._exit(0))
    from tipster.service import serve

    serve(settings_of(cli))


@app.command()
def demo(in_app: Annotated[bool, typer.Option("--app", help="Serve the Mini App on this machine.")] = False) -> None:
    """Watch a simulated week as a subscriber sees it. It needs no network and no token."""
    if in_app:
        from tipster.demo_app import show
    else:
        from tipster.demo import show

    show()


@app.command()
def job(
    cli: typer.Context,
    name: Annotated[str, typer.Argument(help="collect, train, publish, settle, digest or backup.")],
    sport: Annotated[str | None, typer.Option(help="For this sport alone.")] = None,
) -> None:
    """Run one job once."""
    os.nice(10)  # replies come first
    from jobs.runtime import running, tasks
    from storage.status.job_state import SHARED_JOBS, SPORTS_JOBS

    context = job_context(cli, creates=True)
    name = choose("job", name, {job: job for job in (*SPORTS_JOBS, *SHARED_JOBS)})
    sport = sport and choose("running sport", sport, {each.name: each.name for each in context.sports})
    chosen = [task for task in tasks.of_job(context, name) if not sport or task.sport in (sport, "")]
    raise typer.Exit(not running.run_now(context, chosen))


@app.command(hidden=True)
def child(cli: typer.Context, name: str, sport: Annotated[str, typer.Argument()] = "") -> None:
    """Run one task, the price watcher or the app's server, for the scheduler."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the scheduler too, which ends its own children
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import faulthandler

    from jobs.runtime import children, price_watch, running, tasks
    from tipster.site import site_tasks

    context = job_context(cli, creates=True)
    if name == children.APP:
        from tipster import app_server

        app_server.serve(settings_of(cli), context)
        raise typer.Exit(1)
    if name == price_watch.NAME:
        with price_watch.watching(
            context, tasks.watched(context), lambda: faulthandler.dump_traceback_later(STALLED, exit=True)
        ):
            threading.Event().wait()
    os.nice(10)
    chosen = [
        task for task in (*tasks.scheduled(context), *site_tasks(context)) if (task.name, task.sport) == (name, sport)
    ]
    raise typer.Exit(not all(running.attempt(context, task) for task in chosen))


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever sent, so this is the end of the pipe
    os._exit(1)
