"""`tipster backtest`: what to play, the walk, and its files."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from pathlib import Path
from typing import Any

from betting.errors import Mistake
from betting.export import bets_csv, inert
from betting.money import Money
from betting.sport import Sport
from betting.strategies import Strategy
from research.judges import Judge, judge_of
from research.lab import Lab
from research.report import report
from research.walk import Walk, walk


@dataclass(frozen=True, kw_only=True)
class Order:
    """The command's options."""

    period: tuple[date, date]
    model: str | None = None
    strategy: str | None = None
    leagues: Sequence[str] = ()
    budget: Money | None = None
    picker: str | None = None
    forecasts: Path | None = None
    bets: Path | None = None
    chart: Path | None = None


def backtest(lab: Lab, sport: Sport, order: Order) -> None:
    strategy, judge = strategy_for(sport, order), judge_of(sport.name)
    dossiers = lab.dossiers(sport, until=order.period[1])
    leagues = [league.upper() for league in order.leagues]
    walked = walk(sport, dossiers, order.period, strategy.model, strategy, leagues, lab.track("Walking forward"))
    if not walked.events:
        raise Mistake(f"No {sport.title} events are held from {order.period[0]} to {order.period[1]}. Import some.")
    if order.forecasts:
        _write_forecasts(order.forecasts, judge, walked)
    if order.bets:
        order.bets.write_text(bets_csv(walked.bets), encoding="utf-8")
    report(lab.console, judge, strategy, walked)


def strategy_for(sport: Sport, order: Order) -> Strategy:
    if order.model:
        sport.model(order.model)
    if order.strategy:
        strategy = sport.strategy(order.strategy)
    else:
        strategy = sport.backing(order.model) if order.model else sport.strategies[0]
    options: dict[str, Any] = {"model": order.model, "budget": order.budget, "picker": order.picker}
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - {field.name for field in fields(strategy)}:
        raise Mistake(f"--{min(unknown)} does not apply to {sport.full_name(strategy)}. Leave it out.")
    return replace(strategy, **given)


def _write_forecasts(path: Path, judge: Judge, walked: Walk) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(judge.columns)
        for call in walked.calls:
            for row in judge.rows(call):
                writer.writerow(inert(cell) if isinstance(cell, str) and _is_text(cell) else cell for cell in row)


def _is_text(cell: str) -> bool:
    return not cell.removeprefix("-").replace(".", "", 1).isdigit()
