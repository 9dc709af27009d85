"""Looking after a home: `check`, `restore` and `health`."""

import typer

from tipster.cli.app import app, say, works_of


@app.command()
def check(context: typer.Context) -> None:
    """Audit the database, the ledger and the record. Works while the bot runs."""
    from jobs.check import check

    works = works_of(context)
    found = check(works)
    print("\n".join(map(str, found)) or "The database, the ledger and the record are sound.")
    if found:
        say(f"The check failed. `tipster restore FILE` puts back a backup from {works.home / 'backups'}.")
        raise typer.Exit(1)
