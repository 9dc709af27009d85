"""Data in and out: `import` and `export`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from betting.errors import UserError
from betting.words import counted
from tipster.cli.app import app, choose, job_context, research_context, say


@app.command("import")
def import_(
    cli: typer.Context,
    source: Annotated[str, typer.Argument(help="Whose files they are, such as football-data.")],
    paths: Annotated[list[Path], typer.Argument(help="Files, or folders to search; plain or compressed.")],
    league: Annotated[str | None, typer.Option(help="For football-data files that name no league, such as E0.")] = None,
) -> None:
    """Read files from a source. Importing twice changes nothing."""
    from jobs.collecting.importing import Import
    from sources.formats.files import find

    context = research_context(cli)
    importers = {importer.name: importer for sport in context.sports.values() for importer in sport.importers()}
    importer = choose("source", source, importers)
    sports = [sport for sport in context.sports.values() if importer in sport.importers()]
    if league is not None:
        if importer.parser_for_league is None:
            raise UserError(f"{importer.name} takes no --league. Leave it out.")
        importer = replace(importer, parse=importer.parser_for_league(league))
    job = Import(context.jobs, sports, importer)
    # Where two files disagree the first one read stands, and of dated names the last is the newest.
    for line in job.run(context.track("Importing")(find(paths, importer.suffixes)[::-1])):
        say(line)
    if (counts := job.counts).files:
        news = counted(counts.facts, "new fact") if counts.facts else "nothing new"
        say(f"Read {counted(counts.events, 'event')} in {counted(counts.files, 'file')}: {news}.")
    # A folder may well hold other files too, but a file that was named has to be read.
    raise typer.Exit(not counts.files or any(path in counts.refused for path in paths))


@app.command()
def export(
    cli: typer.Context,
    what: Annotated[str, typer.Argument(metavar="bets|record")],
    chat: Annotated[int | None, typer.Option(help="A chat's id. Without it: every strategy's public record.")] = None,
    own: Annotated[bool, typer.Option("--own", help="The bets that the chat has recorded for itself.")] = False,
) -> None:
    """Write bets as CSV, or the public record as a chain of JSON lines."""
    from betting.bets.export import bets_csv
    from storage.chats import chats
    from storage.money import bets, own_bets
    from storage.tips import chain, journal

    if choose("export", what, {"bets": False, "record": True}):
        if chat is not None:
            raise UserError("The record holds nothing of any chat. Leave --chat out.")
        with job_context(cli).database.read() as session:
            sys.stdout.buffer.writelines(f"{line}\n".encode() for line in chain.lines(session))
        return
    if own and chat is None:
        raise UserError("--own needs a chat. Add --chat ID.")
    with job_context(cli).database.read() as session:
        if chat is not None and (chat.bit_length() > 63 or chats.find(session, chat) is None):
            raise UserError(f"No chat has the id {chat}. Send /id in the chat to see it.")
        if journal.is_replay(session):
            say("Replay: this home has run with a set clock, so these are not live bets.")
        of_chat = own_bets.of_chat if own else bets.of_chat
        found = journal.record(session) if chat is None else [held.bet for held in of_chat(session, chat)]
    sys.stdout.buffer.write(bets_csv(found).encode())
