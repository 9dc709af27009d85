"""Checking a record that somebody else has kept."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import Enum, auto

import msgspec

from betting.bets.money import shown
from betting.bets.outcomes import Void
from betting.bets.wagers import Bet
from betting.prices.markets import Pick
from betting.records.proof import payouts
from betting.records.proof.entries import (
    FIRST,
    SEAL_LENGTH,
    VERSION,
    Correction,
    Gap,
    Settlement,
    TipEntry,
    entry_of,
    hash_of,
)

OVERDUE = timedelta(days=21)  # a match with no result is void after 14


class Fault(Exception):
    """The first line that is wrong."""

    def __init__(self, line: int, what: str) -> None:
        super().__init__(f"line {line:,}: {what}")
        self.line = line


class Sealed(Enum):
    """What a record says of a seal."""

    FOUND = auto()
    LOST = auto()  # a restore lists it among those that it lost
    MAYBE_LOST = auto()  # a restore could not tell which seals it lost
    MISSING = auto()


class _Link(msgspec.Struct):
    """What every version's lines have."""

    previous: str
    version: int


@dataclass
class Verified:
    """A record with no fault."""

    seals: dict[str, int] = field(default_factory=dict)  # the lines' numbers
    bets: dict[int, Bet] = field(default_factory=dict)  # by tip, with the outcomes that their scores give
    gaps: list[Gap] = field(default_factory=list)
    before_chain: int = 0  # tips
    clock_set_back: int = 0  # tips
    corrections: int = 0  # that changed a payout
    new_closes: int = 0  # corrections that changed only the closing price
    replay: bool = False
    latest: datetime | None = None  # of all the entries' instants
    scores: dict[int, dict[int, tuple[int, int]]] = field(default_factory=dict)  # by match, and then by tip

    @property
    def disputed(self) -> int:
        """Matches whose tips are settled on different scores. That lasts only while a correction is being entered."""
        return sum(len(set(by_tip.values())) > 1 for by_tip in self.scores.values())

    @property
    def overdue(self) -> int:
        """Tips that are still open, although the record goes on for long after their start."""
        waiting = (bet.wager.last_start for bet in self.bets.values() if bet.outcome is None)
        return sum(self.latest is not None and start + OVERDUE < self.latest for start in waiting)

    def sealed(self, seal: str) -> tuple[Sealed, Gap | None]:
        if seal in self.seals:
            return Sealed.FOUND, None
        for gap in self.gaps:
            if seal in (gap.lost_seals or ()):
                return Sealed.LOST, gap
        unlisted = next((gap for gap in self.gaps if gap.lost_seals is None), None)
        return Sealed.MAYBE_LOST if unlisted else Sealed.MISSING, unlisted


def verify(lines: Iterable[str]) -> Verified:
    """Raises Fault."""
    record, previous, events = Verified(), FIRST, dict[object, int]()
    for number, line in enumerate(lines, 1):
        try:
            _check_link(line, previous)
            entry = entry_of(line)
            if entry.at.tzinfo is None:
                raise ValueError("its instant has no time zone")
            if isinstance(entry, TipEntry):
                _enter_tip(record, entry, events)
            elif isinstance(entry, Settlement):
                _enter_settlement(record, entry)
            else:
                record.gaps.append(entry)
        except msgspec.DecodeError as error:
            raise Fault(number, f"it is no entry of a record ({error})") from None
        except (ValueError, LookupError, ArithmeticError, TypeError, RecursionError) as error:
            raise Fault(number, str(error)) from None
        previous = hash_of(line)
        record.seals[previous[:SEAL_LENGTH]] = number
        record.replay |= entry.replay
        record.latest = max(record.latest or entry.at, entry.at)
    return record


def _check_link(line: str, previous: str) -> None:
    link = msgspec.json.decode(line, type=_Link)
    if link.previous != previous:
        if previous == FIRST:
            raise ValueError("it is not the first entry of its chain, so the beginning is missing")
        raise ValueError("it does not follow the line before: that one has been changed, or lines added or removed")
    if link.version > VERSION:
        raise ValueError(f"it is of version {link.version}, which needs a newer Tipster")


def _enter_tip(record: Verified, tip: TipEntry, events: dict[object, int]) -> None:
    if tip.tip != len(record.bets) + 1:
        raise ValueError(f"tip {len(record.bets) + 1} is due, but this is tip {tip.tip}")
    if tip.stake <= 0 or bool(tip.legs) == bool(tip.system) or any(leg.odds <= 1 for leg in tip.legs):
        raise ValueError(f"tip {tip.tip} is no bet that can be made")
    for leg in tip.legs:
        Pick(leg.market, leg.selection, leg.line).split(0)  # raises if there is no such pick
    if tip.at >= tip.start:
        raise ValueError(f"tip {tip.tip} came at {tip.at.isoformat()}, which is not before its start")
    if record.latest and record.latest >= tip.start and not (tip.before_chain or tip.clock_set_back):
        raise ValueError(f"tip {tip.tip} is backdated: an earlier line is from after its start")
    if tip.before_chain and record.before_chain != len(record.bets):
        raise ValueError(f"tip {tip.tip} is marked as from before the chain, but follows one that is not")
    record.bets[tip.tip] = Bet(tip.tip, tip.strategy, tip.at, payouts.wager_of(tip, events), tip.stake)
    record.before_chain += tip.before_chain
    record.clock_set_back += tip.clock_set_back


def _enter_settlement(record: Verified, settled: Settlement) -> None:
    earlier = record.bets.get(settled.tip)
    if earlier is None:
        raise ValueError(f"it settles tip {settled.tip}, which has not been published")
    if isinstance(settled, Correction) != (earlier.outcome is not None):
        raise ValueError(f"tip {settled.tip} is settled twice, or corrected before it is settled")
    if unknown := {leg.void for leg in settled.legs} - {"", *Void}:
        raise ValueError(f"{min(unknown)[:30]!r} is no reason for a void")
    bet = replace(earlier, outcome=payouts.outcome_of(earlier.wager, settled))
    if bet.payout != settled.payout:
        raise ValueError(f"tip {bet.id} is paid {shown(settled.payout)}, but its result gives {shown(bet.payout or 0)}")
    record.bets[bet.id] = bet
    if earlier.outcome and bet.outcome:
        record.corrections += earlier.payout != bet.payout
        record.new_closes += earlier.payout == bet.payout and earlier.outcome.clv != bet.outcome.clv
    for event, leg in zip(bet.wager.events, settled.legs, strict=False):
        by_tip = record.scores.setdefault(event, {})
        by_tip.pop(bet.id, None)
        if leg.score and not leg.void:
            by_tip[bet.id] = leg.score
