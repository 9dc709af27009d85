"""`site`."""

from pathlib import Path
from typing import Annotated

import typer

from tipster.cli.app import app, job_context, say


@app.command()
def site(
    cli: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder, or an earlier site.")],
    open_tips: Annotated[
        bool | None,
        typer.Option("--open-tips/--no-open-tips", help="Show open tips too. Default: TIPSTER_SITE_OPEN_TIPS, or no."),
    ] = None,
) -> None:
    """Write the public record as static pages, which begin at DIR/index.html."""
    from tipster.site import write_site

    context = job_context(cli)
    done = write_site(context, folder.expanduser(), context.site_open_tips if open_tips is None else open_tips)
    say(f"Wrote {done.summary}.")
