"""`status`, `alias` and `merge`."""

from typing import Annotated

import typer

from betting.errors import UserError
from tipster.cli.app import app, job_context, say, settings_of

ALIAS = 'tipster alias "THEIR NAME" "OUR TEAM"'


@app.command()
def status(cli: typer.Context) -> None:
    """Show how the sports, sources, jobs and outbox stand. The exit status is 1 if anything is wrong."""
    from betting.preferences import Preferences
    from bot.views import status as views
    from jobs.runtime import locks
    from services.wording.formatting import Formatter
    from storage.events import edges
    from storage.identity import names
    from storage.status import health, readiness

    context = job_context(cli, creates=True)
    now = context.clock()
    formatter = Formatter(Preferences(zone=settings_of(cli).timezone), now)
    with context.database.read() as session:
        report = health.read(session, [sport.name for sport in context.sports], now)
        outlooks = [(sport, readiness.outlook(session, sport, now)) for sport in context.sports]
        fits = [fit for sport in context.sports for fit in edges.fits(session, sport.name)]
        paragraphs = views.status(report, outlooks, names.unknown(session), fits, formatter, ALIAS)
    print("\n\n".join("\n".join(lines) for lines in paragraphs))
    if locks.heartbeat(context.home).exists():
        locks.require_health(context.home)
    else:  # no fault in itself, as jobs can be run one by one
        say("The bot is not running. Start it with: tipster run")
    raise typer.Exit(bool(report.problems))


@app.command()
def alias(
    cli: typer.Context,
    name: Annotated[str | None, typer.Argument(help="As the second source spells it.")] = None,
    team: Annotated[str | None, typer.Argument(help="As the tips spell it.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back an alias that was added or learnt.")] = False,
) -> None:
    """Say which team a second source's name means. With no arguments, list the unknown names and the aliases."""
    from bot.views import names as views
    from storage.identity import aliases, names

    context = job_context(cli, creates=True)
    if name is None and not undo:
        with context.database.read() as session:
            lines = [f"{row.namespace}\t{row.name}\t{row.origin}\n" for row in names.unknown(session)]
            known = [f"{row.namespace}\t{row.name}\t{row.source}\t{row.team}\n" for row in aliases.in_use(session)]
        print(*lines, *known, sep="", end="")
        say(f"To name the team: {ALIAS}" if lines else "No name is unknown.")
    elif name is None or (undo and team):
        raise UserError('Name the one alias to take back: tipster alias --undo "THEIR NAME"')
    elif undo:
        with context.database.write() as session:
            meant = aliases.undo(session, name, context.clock())
        say(views.undone(name, meant))
    elif team is None:
        raise UserError(f"Say which team {name!r} means: {ALIAS}")
    else:
        with context.database.write() as session:
            added = aliases.add(session, context.sports, name, team, context.clock())
        say(views.added(name, *added))


@app.command()
def merge(
    cli: typer.Context,
    name: Annotated[str, typer.Argument(help="The name that is to go.")],
    team: Annotated[str, typer.Argument(help="The name to keep.")],
) -> None:
    """Make one team of two that are the same club, and one match of each that is stored twice."""
    from bot.views.names import merged
    from storage.identity import aliases

    context = job_context(cli)
    with context.database.write() as session:
        done = aliases.merge(session, context.sports, name, team, context.clock())
    say(merged(*done))
