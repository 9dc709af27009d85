"""Looking after a home: `check`, `restore`, `accept-clock` and `health`."""

from pathlib import Path
from typing import Annotated

import typer

from tipster.cli.app import app, job_context, say, settings_of


@app.command()
def check(cli: typer.Context) -> None:
    """Audit the database, the ledger and the record. This works while the bot runs."""
    from jobs.upkeep.check import check

    context = job_context(cli)
    found = check(context)
    print("\n".join(map(str, found)) or "The database, the ledger and the record are sound.")
    if found:
        say(f"The check failed. `tipster restore FILE` puts back a backup from {context.home / 'backups'}.")
        raise typer.Exit(1)


@app.command()
def restore(
    cli: typer.Context, file: Annotated[Path, typer.Argument(help="A backup, such as one in HOME/backups.")]
) -> None:
    """Put a backup back. What it replaces is kept, and chats that have left since stay gone."""
    from jobs.modelling import model_store
    from jobs.runtime import locks
    from storage.upkeep.restore import restore
    from tipster.wiring import clock_from

    settings = settings_of(cli)
    with locks.holding(settings.home, "Stop it and its jobs before you restore.", jobs=True):
        done = restore(settings.home / "tipster.db", file, clock_from(settings.now)(), replay=bool(settings.now))
        model_store.clear(settings.home)  # the models have learnt from events that the backup may number otherwise
    say(f"Restored {file}" + (f", as of {done.as_of:%Y-%m-%d %H:%M} UTC." if done.as_of else "."))
    say(f"Chats erased again: {done.erased:,}. Stopped again: {done.stopped:,}. To be told: {done.told:,}.")
    if not done.requests_read:
        say(
            "There is no tipster.departures, and no whole database to replace, "
            "so a /stop or /forget since the backup may be undone."
        )
    if done.kept:
        say(f"The replaced database is kept as {done.kept}.")


@app.command()
def accept_clock(cli: typer.Context) -> None:
    """Say that the clock is right, when the jobs wait because it has been set back."""
    from jobs.runtime.clock_check import check_clock

    if not check_clock(job_context(cli), accept=True):
        say("The clock has not been set back, so there is nothing to accept.")


@app.command()
def health(cli: typer.Context) -> None:
    """Exit with 0 if the bot's scheduler is alive, and else with 1: for Docker and other monitors."""
    from jobs.runtime.locks import require_health

    require_health(settings_of(cli).home)
    print("The scheduler is running.")
