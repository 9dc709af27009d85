"""`verify`, which needs no home."""

import re
import zlib
from collections import defaultdict
from io import BufferedReader
from lzma import LZMAError
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from betting.errors import UserError
from betting.words import counted
from tipster.cli.app import app

if TYPE_CHECKING:
    from betting.records.proof.entries import Gap
    from betting.records.proof.verifying import Verified
    from betting.records.record import Record

WHOLE_RECORD = "A site's download ends before the first open tip: send /proof in the chat to get the whole record."


@app.command()
def verify(
    file: Annotated[Path, typer.Argument(help="A record, from /proof, the site or `tipster export record`.")],
    seal: Annotated[str | None, typer.Option(help="A seal that you saved from a message.")] = None,
) -> None:
    """Check a record's chain, tips and payouts, and work out every strategy's yield and CLV afresh."""
    seal = seal if seal is None else "".join(seal.lower().split())
    if seal is not None and not re.fullmatch(r"[0-9a-f]{32}", seal):
        raise UserError("A seal is 32 digits and letters from a to f. Copy it whole from its message.")
    record = _verified(file)
    pinned = _pinned(record, seal) if seal else "No seal was given, so the whole chain could have been made afterwards."
    entries = f"{len(record.seals):,} {'entry' if len(record.seals) == 1 else 'entries'}"
    print(f"The chain of {entries} is whole. Each tip came before its start, and each payout follows from its result.")
    print(pinned, *_limits(record), *_figures(record), sep="\n")


def _verified(file: Path) -> "Verified":
    from betting.records.proof import reading, verifying
    from betting.records.proof.findings import Fault
    from sources.formats.files import PACKED

    with PACKED.get(file.suffix.lower(), lambda plain: plain.open("rb"))(file) as opened:
        try:
            record = verifying.verify(reading.lines_in(cast(BufferedReader, opened)))
        except Fault as fault:
            raise UserError(f"{file} is at fault, first in {fault}.") from None
        except (OSError, EOFError, LZMAError, zlib.error) as error:
            raise UserError(f"{file} cannot be read ({error}). Fetch it again.") from None
    if not record.seals:
        raise UserError(f"{file} is empty, so there is nothing to check. {WHOLE_RECORD}")
    return record


def _pinned(record: "Verified", seal: str) -> str:
    from betting.records.proof.verifying import Sealed

    found, gap = record.sealed(seal)
    if found is Sealed.FOUND:
        line, later = record.seals[seal], len(record.seals) - record.seals[seal]
        return f"The seal is that of line {line:,}, so nothing up to there has changed." + (
            f" It proves nothing of the {counted(later, 'line')} after it." if later else ""
        )
    if gap and found is Sealed.LOST:
        raise UserError(
            f"This seal is from {_stretch(gap)}. What it sealed there cannot be checked. Try an older or newer one."
        )
    lost = f" The seal could also be from {_stretch(gap)}." if gap else ""
    raise UserError(
        f"The file is sound, but no line has this seal. It goes up to {record.latest:%Y-%m-%d %H:%M} UTC, "
        f"and is either older than the seal or has been rewritten.{lost} {WHOLE_RECORD}"
    )


def _stretch(gap: "Gap") -> str:
    return f"the stretch from {gap.since:%Y-%m-%d %H:%M} to {gap.at:%Y-%m-%d %H:%M} UTC that a restore lost"


def _limits(record: "Verified") -> list[str]:
    from betting.records.proof.findings import Doubt

    said = [
        f"A restore lost what came from {gap.since:%Y-%m-%d %H:%M} to {gap.at:%Y-%m-%d %H:%M} UTC."
        for gap in record.gaps
    ]
    if record.replay:
        said.append("This is a replay: its clock was set by hand, so these are not live tips.")
    for doubt in Doubt:
        if lines := record.doubts.lines.get(doubt):
            said.append(f"{doubt.value}: {len(lines):,}, first in line {min(lines):,}.")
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
