"""What bets have been worth."""

from betting.money import signed
from betting.record import Record
from betting.words import counted


def figures(record: Record) -> list[str]:
    """Yield and CLV, each with its 95% interval."""
    clv = f"CLV {record.clv}" if record.clv else "no CLV"
    return [f"Yield {record.yield_} · {clv}"] if record.yield_ else []


def profit_line(record: Record) -> str:
    if not record.bets:
        return "no result yet" + (f", {counted(record.open, 'bet')} open" if record.open else "")
    waiting = f", {record.open:,} open" if record.open else ""
    return f"{signed(record.profit)} from {counted(record.bets, 'bet')}{waiting}"
