"""The chain's lines. They are a stored format that strangers read, so they share no type with the rest of the program.

Add a field only with a default, and raise VERSION for any other change. Money is in hundredths.
"""

import json
from datetime import date, datetime
from hashlib import sha256
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

VERSION = 1
FIRST = "0" * 64  # stands for the line before the first
SEAL_LENGTH = 32

Instant = Annotated[datetime, Meta(tz=True)]
Horses = Annotated[tuple[int, ...], Meta(max_length=50)]  # start numbers
Amount = Annotated[int, Meta(le=10**15)]


class Selection(Struct, frozen=True, omit_defaults=True):
    competition: str
    home: str
    away: str
    day: date
    start: Instant
    market: str
    selection: str
    odds: float
    chance: float  # ours
    line: float | None = None  # a handicap's is the home side's


class Ticket(Struct, frozen=True):
    """One coupon of a system. Both fields are start numbers, leg by leg."""

    picks: tuple[Horses, ...]
    reserves: tuple[Horses, ...]


class System(Struct, frozen=True):
    game: str
    round: str  # ATG's id
    venue: str
    day: date
    start: Instant
    chance: float
    coupons: tuple[Ticket, ...]


class LegResult(Struct, frozen=True, omit_defaults=True):
    score: tuple[int, int] | None = None
    void: str = ""  # why its stake came back
    winners: Horses = ()  # of a race; none if it was cancelled
    scratched: Horses = ()
    reserve_order: Horses = ()  # ATG's, for a coupon whose own reserves are used up


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="entry"):
    version: int
    previous: str  # the SHA-256 of the line before, without its newline
    at: Instant
    before_chain: bool = False  # it was entered when the chain began, so nothing proves its instant
    replay: bool = False  # the clock was set by hand


class TipEntry(Entry, frozen=True, tag="tip"):
    """The line that publishes a tip. A wager at fixed odds has `legs`, and a pool system has `system`."""

    tip: int
    strategy: str
    stake: Amount
    expected: Annotated[float, Meta(le=1e15)]  # what we said that a stake of 1 would bring back
    priced_at: Instant
    bookmaker: str = ""
    value: bool = False
    legs: tuple[Selection, ...] = ()
    system: System | None = None
    clock_set_back: bool = False  # an earlier line is dated after its start, as the clock was ahead then

    @property
    def start(self) -> datetime:
        return self.system.start if self.system else min(leg.start for leg in self.legs)


class Settlement(Entry, frozen=True, tag="settlement"):
    tip: int
    payout: int  # the stake included
    legs: tuple[LegResult, ...]
    closing: float | None = None  # the margin-free closing odds of the legs that stood
    dividends: tuple[tuple[int, Amount], ...] = ()  # legs right, and what one such row paid
    clock_set_back: bool = False  # it is dated before its start and before an earlier line


class Correction(Settlement, frozen=True, tag="correction"):
    """A line that replaces a tip's earlier settlement."""


class Gap(Entry, frozen=True, tag="gap"):
    """A line that says that a backup was restored at `at`, so that whatever was entered from `since` on is missing."""

    since: Instant
    lost_seals: tuple[str, ...] | None = None  # None if the database that was replaced could not be read


AnyEntry = TipEntry | Settlement | Correction | Gap
_DECODER: msgspec.json.Decoder[AnyEntry] = msgspec.json.Decoder(AnyEntry)


def line_of(entry: AnyEntry) -> str:
    """Return an entry as a line of JSON. It is in ASCII, so that no editor or terminal can change its bytes."""
    return json.dumps(msgspec.to_builtins(entry), separators=(",", ":"), sort_keys=True)


def entry_of(line: str) -> AnyEntry:
    return _DECODER.decode(line)


def hash_of(line: str) -> str:
    return sha256(line.encode()).hexdigest()


def seal_of(line: str) -> str:
    return hash_of(line)[:SEAL_LENGTH]
