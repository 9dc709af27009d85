"""The strategies' public records, and the file with which anyone can check them."""

import gzip
import io
from dataclasses import dataclass
from datetime import datetime

from betting.edge.fits import Fit
from betting.errors import UserError
from betting.records.summary import Summary
from services.access import Caller
from storage.events import edges
from storage.tips import chain, journal, summaries

PACKED_FROM = 5_000  # lines, or some 2 MB


@dataclass(frozen=True, slots=True)
class Records:
    summaries: dict[str, Summary | None]  # by strategy, with None for one that has yet to tip
    is_replay: bool
    gaps: list[tuple[datetime, datetime]]  # tips that were published in these times are missing


def public(caller: Caller) -> Records:
    """Return every strategy's record. One that is no longer run keeps its own."""
    found = dict.fromkeys(caller.bot.strategies) | summaries.read(caller.bot.database)
    with caller.read() as session:
        return Records(found, journal.is_replay(session), journal.gaps(session))


def fits(caller: Caller) -> list[Fit]:
    """Return what has been learnt of the edge, in the order of the segments."""
    with caller.read() as session:
        return sorted(edges.every_fit(session), key=lambda fit: fit.segment)


def proof(caller: Caller) -> tuple[str, str, bytes]:
    """Return the newest seal, and the name and content of the record's file."""
    with caller.read() as session:
        if (seal := chain.newest_seal(session)) is None:
            raise UserError("No tip has been published yet, so there is no record to check.")
        lines = (f"{line}\n".encode() for line in chain.lines(session))
        if chain.length(session) < PACKED_FROM:
            return seal, "record.jsonl", b"".join(lines)
        content = io.BytesIO()
        with gzip.GzipFile(fileobj=content, mode="wb", compresslevel=3) as packing:
            packing.writelines(lines)  # one by one, to keep the bot small
    return seal, "record.jsonl.gz", content.getvalue()
