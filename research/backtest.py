"""`tipster backtest`: what to play, the walk, and its files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from betting.bets.export import bets_csv, csv_text
from betting.bets.money import Money
from betting.errors import UserError
from betting.events.events import Event
from betting.prices.markets import MarketCode
from betting.sport import Sport
from betting.tips.strategies import Strategy
from betting.tips.strategies.fixed_odds import FixedOdds
from betting.tips.strategies.singles import Daily
from research.context import ResearchContext
from research.judges import Judge
from research.report import report
from research.scorecard import Scorecard, judge_of
from research.walk import Walk, events_in, walk


@dataclass(frozen=True, kw_only=True)
class BacktestOptions:
    """The options of `tipster backtest`."""

    period: tuple[date, date]
    model: str | None = None
    strategy: str | None = None
    leagues: Sequence[str] = ()
    markets: Sequence[str] = ()
    budget: Money | None = None
    picker: str | None = None
    forecasts: Path | None = None
    bets: Path | None = None
    chart: Path | None = None


def backtest(context: ResearchContext, sport: Sport, options: BacktestOptions) -> None:
    strategy, judge = strategy_for(sport, options), judge_of(sport)
    first, last = options.period
    if first > last:
        raise UserError(f"--from {first} is after --to {last}. Swap them.")
    _check_outputs(options)
    histories, leagues = context.histories(sport, until=last), _codes(sport, options.leagues)
    if leagues:
        _check_leagues(leagues, {event.competition for event in events_in(histories, options.period)})
    walked = walk(sport, histories, options.period, strategy.model, strategy, leagues, context.track("Walking forward"))
    if not walked.events:
        raise UserError(
            _nothing_held(sport, options, events_in(context.histories(sport), (date.min, date.max), leagues))
        )
    if not walked.calls:
        needs = judge.needs.get(strategy.model, f"more of what came before, from {_imports(sport)}")
        raise UserError(f"{strategy.model} can forecast none of the {walked.events:,} events. It needs {needs}.")
    card = Scorecard.of(walked, judge)
    report(context.console, sport, strategy, walked, card)
    if options.forecasts:
        _write(options.forecasts, _forecasts_csv(judge, walked).encode())
    if options.bets:
        _write(options.bets, bets_csv(walked.bets).encode())
    if options.chart:
        from research.charts import backtest_chart  # matplotlib is slow to import

        _write(options.chart, backtest_chart(sport.full_name(strategy), strategy.model, card))


def strategy_for(sport: Sport, options: BacktestOptions) -> Strategy:
    for model in sport.to_train([options.model] if options.model else []):
        sport.model(model)
    if options.strategy:
        strategy = sport.strategy(options.strategy)
    else:
        strategy = sport.backing(options.model) if options.model else sport.strategies[0]
    asked: dict[str, Any] = {"model": options.model, "budget": options.budget, "picker": options.picker}
    given = {name: value for name, value in asked.items() if value is not None}
    if unknown := given.keys() - {field.name for field in fields(strategy)}:
        raise UserError(f"--{min(unknown)} does not apply to {sport.full_name(strategy)}. Leave it out.")
    if options.markets:
        given["markets"] = _markets(sport, strategy, options.markets)
        if isinstance(strategy, Daily):
            given["value_only"] = ()
    return replace(strategy, **given)


def _markets(sport: Sport, strategy: Strategy, typed: Sequence[str]) -> tuple[str, ...]:
    if not isinstance(strategy, FixedOdds):
        raise UserError(f"--market does not apply to {sport.full_name(strategy)}. Leave it out.")
    markets = tuple(dict.fromkeys(word.lower() for word in _words(typed)))
    if unknown := set(markets) - set(MarketCode):
        raise UserError(f"There is no market {min(unknown)!r}. Choose from: {', '.join(MarketCode)}.")
    return markets


def _words(options: Sequence[str]) -> list[str]:
    """Return the words of a repeated option, each of whose values may also be a list with commas."""
    return [word.strip() for option in options for word in option.split(",")]


def _codes(sport: Sport, leagues: Sequence[str]) -> list[str]:
    """Return the codes of leagues that are given by code or by name, in upper or lower case."""
    codes = {name.upper(): code for code, name in sport.competitions.items()}
    return [codes.get(word.upper(), word.upper()) for word in _words(leagues)]


def _check_leagues(leagues: Sequence[str], held: set[str]) -> None:
    if held and (missing := [league for league in leagues if league not in held]):
        choices = ", ".join(sorted(held))
        raise UserError(f"No events of {missing[0]!r} are held in that period. Import them, or choose from: {choices}.")


def _nothing_held(sport: Sport, options: BacktestOptions, held: Sequence[Event]) -> str:
    days = [event.day for event in held]
    other = f", or choose days from {min(days)} to {max(days)}" if days else ""
    period = " to ".join(map(str, options.period))
    return f"No {sport.name} events are held from {period}. Get some with {_imports(sport)}{other}."


def _imports(sport: Sport) -> str:
    return f"`tipster import {sport.importers()[0].name} PATH` or `tipster job collect`"


def _check_outputs(options: BacktestOptions) -> None:
    """Raise a UserError unless the output files can be written.

    This is checked before the walk, which can be long. A file that is already there is left as it is.
    """
    paths = [path for path in (options.forecasts, options.bets, options.chart) if path]
    if options.chart and options.chart.suffix.lower() != ".png":
        raise UserError(f"--chart draws a PNG file, so end {options.chart} with .png.")
    if len({path.resolve() for path in paths}) < len(paths):
        raise UserError("--forecasts, --bets and --chart would overwrite each other. Give each its own file.")
    for path in paths:
        with _writing(path):
            if path.is_dir() or path.is_file():
                path.open("ab").close()
            elif not path.exists():
                TemporaryFile(dir=path.parent).close()


def _write(path: Path, data: bytes) -> None:
    with _writing(path):
        path.write_bytes(data)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}. Choose another file or folder.") from None


def _forecasts_csv(judge: Judge, walked: Walk) -> str:
    return csv_text([judge.columns, *(row for call in walked.calls for row in judge.rows(call))])
