"""`backtest` and `study`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from betting.errors import UserError
from tipster.cli.app import app, choose, research_context


@app.command()
def backtest(
    cli: typer.Context,
    sport: Annotated[str, typer.Argument(help="A sport as TIPSTER_SPORTS names it, such as football.")],
    first: Annotated[str, typer.Option("--from", metavar="DATE", help="The first day, such as 2024-08-01.")],
    last: Annotated[str, typer.Option("--to", metavar="DATE", help="The last day, included.")],
    model: Annotated[str | None, typer.Option(help="Score this model, and bet its largest edges.")] = None,
    strategy: Annotated[str | None, typer.Option(help="Play this strategy.")] = None,
    league: Annotated[list[str] | None, typer.Option(help="Only this league or game; may be repeated.")] = None,
    market: Annotated[list[str] | None, typer.Option(help="1x2, winner, total or handicap; may be repeated.")] = None,
    budget: Annotated[str | None, typer.Option(metavar="KR", help="For each system.")] = None,
    picker: Annotated[str | None, typer.Option(help="How systems are built.")] = None,
    forecasts: Annotated[Path | None, typer.Option(help="Write the forecasts to this CSV file.")] = None,
    bets: Annotated[Path | None, typer.Option(help="Write the bets to this CSV file.")] = None,
    chart: Annotated[Path | None, typer.Option(help="Draw the bankroll and calibration to this PNG file.")] = None,
) -> None:
    """Replay a period with no look-ahead, and show the model's score beside the market's, and the bets' record."""
    from betting.bets.money import parse
    from research.backtest import BacktestOptions, backtest

    options = BacktestOptions(
        period=(_day("--from", first), _day("--to", last)),
        model=model,
        strategy=strategy,
        leagues=league or (),
        markets=market or (),
        budget=None if budget is None else parse(budget),
        picker=picker,
        forecasts=forecasts,
        bets=bets,
        chart=chart,
    )
    context = research_context(cli, creates=False)
    backtest(context, choose("sport", sport, context.sports), options)


@app.command()
def study(
    cli: typer.Context,
    name: Annotated[str, typer.Argument(help="oracles, xg-forest, v75, nba, help or edge.")],
    pictures: Annotated[Path, typer.Option(help="The folder for its charts and other files.")] = Path(),
) -> None:
    """Repeat a paper's experiments, with its figures beside ours, or fit the learnt edge."""
    from research import studies

    try:
        pictures.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"--pictures {pictures} cannot be a folder: {error.strerror}. Choose another.") from None
    studies.run(name.lower(), research_context(cli, pictures))


def _day(option: str, text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise UserError(f"{option} {text!r} is no date. Write it like 2024-08-31.") from None
