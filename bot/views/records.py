"""What bets have been worth."""

from collections import defaultdict
from collections.abc import Sequence

from betting.money import signed
from betting.record import Record, record_of
from betting.wagers import Bet, FixedOddsWager
from betting.words import counted
from bot.replies import Bold


def figures(record: Record) -> list[str]:
    """Yield and CLV, each with its 95% interval."""
    clv = f"CLV {record.clv}" if record.clv else "no CLV"
    return [f"Yield {record.yield_} · {clv}"] if record.yield_ else []


def profit_line(record: Record) -> str:
    if not record.bets:
        return "no result yet" + (f", {counted(record.open, 'bet')} open" if record.open else "")
    waiting = f", {record.open:,} open" if record.open else ""
    return f"{signed(record.profit)} from {counted(record.bets, 'bet')}{waiting}"


def by_reference(bets: Sequence[Bet]) -> list[str]:
    """Value bets, by the sharp price that each was set against. Empty if none names one."""
    grouped: dict[str, list[Bet]] = defaultdict(list)
    for bet in bets:
        if isinstance(bet.wager, FixedOddsWager) and bet.wager.value:
            grouped[bet.wager.reference].append(bet)
    if not any(grouped):
        return []
    said: list[str] = [Bold("Value tips, by the sharp price that they were set against")]
    for reference in sorted(grouped, key=lambda name: (not name, -len(grouped[name]), name)):
        record = record_of(grouped[reference])
        clv = f"CLV {record.clv}" if record.clv else "no CLV"
        said.append(f"{reference or 'Not recorded'}: {profit_line(record)}" + f" · {clv}" * bool(record.bets))
    return said
