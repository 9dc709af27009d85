"""`doctor`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from betting.errors import UserError
from tipster.cli.app import app, say, settings_of


@app.command()
def doctor(
    cli: typer.Context,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the raw answers, without secrets.")] = None,
) -> None:
    """Ask Telegram, the app and each source once, at no cost, and report. The exit status is 1 if any fails."""
    from tipster.doctor.app import examine_app
    from tipster.doctor.findings import Verdict
    from tipster.doctor.saving import AnswerFolder
    from tipster.doctor.sources import examine_sources
    from tipster.doctor.sqlite import examine_sqlite
    from tipster.doctor.telegram import examine_telegram
    from tipster.wiring import clock_from

    settings = settings_of(cli)
    if settings.now and not settings.mirror:
        raise UserError("A replay reads sources only through TIPSTER_MIRROR. Set that, or unset TIPSTER_NOW and --now.")
    folder = AnswerFolder(save) if save else None
    now, failures = clock_from(settings.now)(), 0
    ours = examine_sqlite(), examine_telegram(settings), examine_app(settings)
    for finding in chain(ours, examine_sources(settings, now)):
        print(finding.line, flush=True)
        failures += finding.verdict is Verdict.FAILS
        if folder:
            folder.add(finding)
    say(f"{failures} failed. Run this again when you have mended them." if failures else "Nothing failed.")
    if save:
        say(f"The answers are in {save}. They are their publishers' data, so share only what a report needs.")
    raise typer.Exit(bool(failures))
