"""`verify`, which needs no home."""

import re
import zlib
from collections import defaultdict
from lzma import LZMAError
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from betting.errors import UserError
from betting.words import counted
from tipster.cli.app import app

if TYPE_CHECKING:
    from betting.records.proof.verifying import Verified
    from betting.records.record import Record


@app.command()
def verify(
    file: Annotated[Path, typer.Argument(help="A record, from /proof, the site or `tipster export record`.")],
    seal: Annotated[str | None, typer.Option(help="A seal that you saved from a message.")] = None,
) -> None:
    """Check a record's chain, tips and payouts, and work out every strategy's yield and CLV afresh."""
    from betting.records.proof import verifying
    from sources.formats.files import PACKED
    from sources.formats.spreadsheets import text_of

    seal = seal if seal is None else "".join(seal.lower().split())
    if seal is not None and not re.fullmatch(r"[0-9a-f]{32}", seal):
        raise UserError("A seal is 32 digits and letters from a to f. Copy it whole from its message.")
    try:
        with PACKED.get(file.suffix.lower(), lambda plain: plain.open("rb"))(file) as opened:
            text = text_of(opened.read()).rstrip()
    except (EOFError, LZMAError, zlib.error) as error:
        raise UserError(f"{file} cannot be unpacked ({error}). Fetch it again.") from None
    try:
        record = verifying.verify(re.split(r"\r?\n", text) if text else [])
    except verifying.Fault as fault:
        raise UserError(f"{file} is at fault, first in {fault}.") from None
    pinned = _pinned(record, seal) if seal else "No seal was given, so the whole chain could have been made afterwards."
    entries = f"{len(record.seals):,} {'entry' if len(record.seals) == 1 else 'entries'}"
    print(f"The chain of {entries} is whole. Each tip came before its start, and each payout follows from its result.")
    print(pinned, *_limits(record), *_figures(record), sep="\n")


def _pinned(record: "Verified", seal: str) -> str:
    from betting.records.proof.verifying import Sealed

    found, gap = record.sealed(seal)
    if found is Sealed.FOUND:
        line, later = record.seals[seal], len(record.seals) - record.seals[seal]
        return f"The seal is that of line {line:,}, so nothing up to there has changed." + (
            f" It proves nothing of the {counted(later, 'line')} after it." if later else ""
        )
    if gap is None:
        raise UserError(
            "No line has this seal. The record has been rewritten or cut short, or the seal is another bot's."
        )
    stretch = f"the stretch from {gap.since:%Y-%m-%d %H:%M} to {gap.at:%Y-%m-%d %H:%M} UTC that a restore lost"
    if found is Sealed.LOST:
        raise UserError(
            f"This seal is from {stretch}. What it sealed there cannot be checked. Try an older or newer one."
        )
    raise UserError(
        f"No line has this seal. If it is from {stretch}, that is why; a rewritten record would look the same."
    )


def _limits(record: "Verified") -> list[str]:
    said = [
        f"A restore lost what came from {gap.since:%Y-%m-%d %H:%M} to {gap.at:%Y-%m-%d %H:%M} UTC."
        for gap in record.gaps
    ]
    if record.replay:
        said.append("This is a replay: its clock was set by hand, so these are not live tips.")
    counts = {
        "Tips from before the chain, whose instants nothing proves": record.before_chain,
        "Tips that came after the clock was set back, whose instants nothing proves": record.clock_set_back,
        "Payouts that were corrected later": record.corrections,
        "Closing prices that were replaced later": record.new_closes,
        "Matches whose tips are settled on different scores": record.disputed,
        "Tips that are still open three weeks after their start": record.overdue,
    }
    said += [f"{what}: {count:,}." for what, count in counts.items() if count]
    return said


def _rough_yield(record: "Record") -> str:
    return f"yield {record.yield_.mean:+.1%}, of too few bets to mean anything" if record.yield_ else "no yield"


def _figures(record: "Verified") -> list[str]:
    from betting.bets.money import signed
    from betting.records.record import FEWEST_FOR_YIELD, record_of

    by_strategy = defaultdict(list)
    for bet in record.bets.values():
        by_strategy[bet.strategy].append(bet)
    lines = ["", "± is a 95% interval."] if by_strategy else []
    for name, bets in sorted(by_strategy.items()):
        own = record_of(bets)
        counts = f"{own.bets:,} settled, {len(bets) - own.bets - own.open:,} void, {own.open:,} open"
        yield_ = f"yield {own.yield_}" if own.bets >= FEWEST_FOR_YIELD else _rough_yield(own)
        figures = f"profit {signed(own.profit)} · {yield_} · CLV {own.clv or 'none'}"
        lines.append(f"{name if name.isprintable() else repr(name)}: {counts} · {figures}")
    return lines
