"""`system`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from betting.errors import UserError
from tipster.cli.app import app, choose, job_context, say, settings_of

if TYPE_CHECKING:
    from betting.bets.wagers import PoolSystem
    from betting.events.events import Event
    from betting.pools.payouts import Pool
    from jobs.runtime.context import JobContext

SPORT = "trotting"


@app.command()
def system(
    cli: typer.Context,
    game: Annotated[str, typer.Argument(help="v75, v85, v86, gs75, v64 or v65.")],
    budget: Annotated[str | None, typer.Option(metavar="KR", help="The most that it may cost; 124 by default.")] = None,
    picker: Annotated[
        str | None,
        typer.Option(
            help="value (the default), rows (a reduced system), likeliest, greedy, or greedy-N with N singles."
        ),
    ] = None,
    lock: Annotated[
        list[str] | None, typer.Option(metavar="LEG:N[,N]", help="Hold a leg to these horses. It can be repeated.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="LEG:N[,N]", help="Leave these horses out. It can be repeated.")
    ] = None,
    frame: Annotated[
        str | None,
        typer.Option(metavar='"1,7 / 5 / ..."', help="Its horses, leg by leg. Conditions may follow, as in the chat."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write ATG's betting file there. No upload has been tried.")
    ] = None,
) -> None:
    """Print a system for the next round. Nothing is booked or published."""
    from dataclasses import replace

    from msgspec import structs

    from betting.bets.money import parse
    from betting.pools import games, pickers, systems
    from betting.pools.choices import Draft, horses_in
    from betting.pools.conditions import steps
    from betting.preferences import Preferences
    from betting.tips.strategies.pools import Systems
    from services.parsing.system_words import changed_by
    from services.wording.formatting import Formatter
    from services.wording.trotting.conditions import account
    from services.wording.trotting.systems import preview
    from tipster import sports

    game, usual = choose("game", game, {name.lower(): name for name in games.GAMES}), Systems()
    amount, picker = usual.budget if budget is None else parse(budget), picker or usual.picker
    pickers.picker_named(picker)
    locked, excluded = (tuple(h for text in texts or () for h in horses_in(text)) for texts in (lock, exclude))
    settings = settings_of(cli)
    context = replace(job_context(cli, creates=True), sports=[sports.every(settings)[SPORT]])
    event, pool = _next_pool(context, game, usual.model)
    draft = changed_by(Draft(amount, picker), frame or "", pool.rules.legs)
    choices = structs.replace(
        draft.choices, locked=(*draft.choices.locked, *locked), excluded=(*draft.choices.excluded, *excluded)
    )
    wager = systems.system(event, pool, draft.budget, draft.picker, context.clock(), choices)
    print(*preview(wager, Formatter(Preferences(zone=settings.timezone), context.clock())), sep="\n")
    for line in account(choices, steps(pool, choices, systems.rows_for(pool, draft.budget, choices)), wager):
        print(line)
    if file:
        write_files(wager, file, context.clock())
    elif len(wager.coupons) > 1:
        say("A reduced system is handed in as a file: add --file DIR.")


def write_files(wager: "PoolSystem", folder: Path, now: datetime) -> None:
    from betting.pools.atg_file import UPLOAD_AT, betting_files
    from betting.words import counted

    for each in betting_files(wager, now):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / each.name).write_bytes(each.content)
        except OSError as error:
            raise UserError(f"Nothing can be written in {folder} ({error.strerror}). Name another folder.") from None
        say(f"Wrote {folder / each.name}: {counted(each.rows, 'row')} on {counted(each.coupons, 'coupon')}")
    say(
        f"Hand it in at {UPLOAD_AT}, under Filinlämning, and keep its name. The file follows ATG's schema, "
        "but no upload has been tried: check the sum that ATG shows before you confirm."
    )


def _next_pool(context: "JobContext", game: str, model: str) -> "tuple[Event, Pool]":
    """Return a game's next round and its pool.

    A running bot keeps the forecasts current. Without one, the card is fetched and the model trained here.
    """
    from betting.pools.systems import next_round, pool_of
    from jobs.modelling.model_store import ModelStore
    from jobs.runtime import locks, running, tasks
    from storage.events import forecasts

    for task in [*tasks.of_job(context, "collect"), *tasks.of_job(context, "train")]:
        with context.database.read() as session:
            due = running.is_due(session, task, context.clock())
        if due and not locks.is_running(context.home):
            running.run(context, task)
    with context.database.read() as session:
        board = forecasts.board(session, context.sports[0], context.clock())
    event = next_round(game, board.events.values())
    if event is None:
        raise UserError(f"No coming {game} round is held. ATG puts out a card some five days ahead.")
    trained = ModelStore(context.home, SPORT).load(model)
    pool = pool_of(event, trained.model.forecast([event], board.now).get(event.id)) if trained else None
    if pool is None:
        raise UserError("Too few results are held to forecast from. Run `tipster job collect` again, or import some.")
    return event, pool
