"""What bets have been worth."""

from collections.abc import Mapping

from betting.money import signed
from betting.record import Record
from betting.words import counted
from bot.replies import Bold
from bot.views.backtests import backtest_lines


def figures(record: Record) -> list[str]:
    """Yield and CLV, each with its 95% interval."""
    clv = f"CLV {record.clv}" if record.clv else "no CLV"
    return [f"Yield {record.yield_} · {clv}"] if record.yield_ else []


def profit_line(record: Record) -> str:
    if not record.bets:
        return "no result yet" + (f", {counted(record.open, 'bet')} open" if record.open else "")
    waiting = f", {record.open:,} open" if record.open else ""
    return f"{signed(record.profit)} from {counted(record.bets, 'bet')}{waiting}"


def by_reference(records: Mapping[str, Record]) -> list[str]:
    """Value bets, by the sharp price that each was set against. Empty if none names one."""
    if not any(records):
        return []
    said: list[str] = [Bold("Value tips, by the sharp price that they were set against")]
    for reference in sorted(records, key=lambda name: (not name, -records[name].bets - records[name].open, name)):
        record = records[reference]
        clv = f"CLV {record.clv}" if record.clv else "no CLV"
        said.append(f"{reference or 'Not recorded'}: {profit_line(record)}" + f" · {clv}" * bool(record.bets))
    return said


def worth_line(strategy: str) -> str:
    """What a strategy has been worth in its backtest, by its full name. Empty where there is no honest figure."""
    return " · ".join(backtest_lines(strategy))
