"""Checking a record that somebody else has kept."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import Enum, auto
from sys import intern

import msgspec

from betting.bets.money import shown
from betting.bets.wagers import Bet
from betting.records.proof import payouts, terms
from betting.records.proof.entries import (
    FIRST,
    SEAL_LENGTH,
    VERSION,
    AnyEntry,
    Correction,
    Gap,
    Settlement,
    TipEntry,
    entry_of,
    hash_of,
)
from betting.records.proof.findings import Doubt, Doubts, Fault
from betting.records.proof.results import Results

OVERDUE = timedelta(days=21)  # a match with no result is void after 14
LARGE_CLV = 0.5
LONGEST_ENTRY = 2**20  # characters, of any but a gap; a system of 5,000 coupons needs less


class Sealed(Enum):
    """The answer to whether a record has a seal."""

    FOUND = auto()
    LOST = auto()  # a restore lists it among those that it lost
    MAYBE_LOST = auto()  # a restore could not tell which seals it lost
    MISSING = auto()


class _Link(msgspec.Struct):
    """The fields that the lines of every version have."""

    previous: str
    version: int
    entry: str = ""


_LINK = msgspec.json.Decoder(_Link)


@dataclass
class Verified:
    """A record with no fault."""

    seals: dict[str, int] = field(default_factory=dict)  # the lines' numbers
    bets: dict[int, Bet] = field(default_factory=dict)  # by tip, with the outcomes that their scores give
    gaps: list[Gap] = field(default_factory=list)
    doubts: Doubts = field(default_factory=Doubts)
    replay: bool = False
    latest: datetime | None = None  # of all the entries' instants

    def sealed(self, seal: str) -> tuple[Sealed, Gap | None]:
        if seal in self.seals:
            return Sealed.FOUND, None
        for gap in self.gaps:
            if seal in (gap.lost_seals or ()):
                return Sealed.LOST, gap
        unlisted = next((gap for gap in self.gaps if gap.lost_seals is None), None)
        return Sealed.MAYBE_LOST if unlisted else Sealed.MISSING, unlisted


def verify(lines: Iterable[str]) -> Verified:
    """Check a record's lines as they come, keeping none of them, and raise Fault at the first that is wrong."""
    checker = _Checker()
    for number, line in enumerate(lines, 1):
        try:
            checker.enter(number, line)
        except msgspec.DecodeError as error:
            raise Fault(number, f"it is no entry of a record ({str(error)[:200]})") from None
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise Fault(number, str(error)[:300]) from None
    return checker.finish()


class _Checker:
    def __init__(self) -> None:
        self._record, self._hash = Verified(), FIRST
        self._before: AnyEntry | None = None  # the entry of the last line
        self._events: dict[object, int] = {}
        self._tip_lines: list[int] = []
        self._lost_early: set[int] = set()  # multiples that get their closing price only with their last leg
        self._doubts = self._record.doubts
        self._results = Results(self._doubts)

    def enter(self, number: int, line: str) -> None:
        record = self._record
        self._check_link(line)
        entry = entry_of(line)
        if entry.before_chain and self._before and not self._before.before_chain:
            raise ValueError("it is marked as from before the chain, but follows a line that is not")
        if isinstance(entry, TipEntry):
            self._enter_tip(number, entry)
        elif isinstance(entry, Settlement):
            self._enter_settlement(number, entry)
        elif entry.since > entry.at and not entry.before_chain:
            raise ValueError("its gap ends before it begins")
        else:
            record.gaps.append(entry)
        self._hash, self._before = hash_of(line), entry
        record.seals[self._hash[:SEAL_LENGTH]] = number
        record.replay |= entry.replay
        record.latest = max(record.latest or entry.at, entry.at)

    def finish(self) -> Verified:
        record = self._record
        self._results.finish()
        for bet, line in zip(record.bets.values(), self._tip_lines, strict=True):
            if bet.outcome is None and record.latest and record.latest - bet.wager.last_start > OVERDUE:
                self._doubts.add(Doubt.OVERDUE, line)
        return record

    def _check_link(self, line: str) -> None:
        link = _LINK.decode(line)
        if link.previous != self._hash:
            if self._hash == FIRST:
                raise ValueError("it is not the first entry of its chain, so the beginning is missing")
            raise ValueError("it does not follow the line before: that one has been changed, or lines added or removed")
        if link.version > VERSION:
            raise ValueError(f"it is of version {link.version}, which needs a newer Tipster")
        if len(line) > LONGEST_ENTRY and link.entry != "gap":
            raise ValueError(f"it is over {LONGEST_ENTRY // 2**20} MB long, which no tip or settlement is")

    def _enter_tip(self, number: int, tip: TipEntry) -> None:
        record = self._record
        if tip.tip != len(record.bets) + 1:
            raise ValueError(f"tip {len(record.bets) + 1} is due, but this is tip {tip.tip}")
        if bool(tip.legs) == bool(tip.system):
            raise ValueError(f"tip {tip.tip} must have either legs or a system")
        bet = Bet(tip.tip, intern(tip.strategy), tip.at, payouts.wager_of(tip, self._events), tip.stake)
        terms.check_tip(tip, bet)
        if tip.before_chain or tip.clock_set_back:
            self._doubts.add(Doubt.BEFORE_CHAIN if tip.before_chain else Doubt.CLOCK_SET_BACK, number)
        elif record.latest and record.latest >= tip.start:
            raise ValueError(f"tip {tip.tip} is backdated: an earlier line is from after its start")
        if not terms.has_usual_stake(bet):
            self._doubts.add(Doubt.STAKE, number)
        record.bets[bet.id] = bet
        self._tip_lines.append(number)

    def _enter_settlement(self, number: int, settled: Settlement) -> None:
        earlier = self._record.bets.get(settled.tip)
        if earlier is None:
            raise ValueError(f"it settles tip {settled.tip}, which has not been published")
        if isinstance(settled, Correction) != (earlier.outcome is not None):
            raise ValueError(f"tip {settled.tip} is settled twice, or corrected before it is settled")
        terms.check_settlement(settled, earlier)
        self._check_instant(number, settled, earlier)
        outcome = payouts.outcome_of(earlier.wager, settled)
        bet = replace(earlier, outcome=outcome)
        if (due := bet.payout or 0) != settled.payout:
            raise ValueError(f"tip {bet.id} is paid {shown(settled.payout)}, but its result gives {shown(due)}")
        self._results.enter(number, settled, bet, self._tip_lines[bet.id - 1])
        self._record.bets[bet.id] = bet
        if any(leg.void and leg.score for leg in settled.legs):
            self._doubts.add(Doubt.VOID_WITH_SCORE, number)
        if (outcome.clv or 0) > LARGE_CLV:
            self._doubts.add(Doubt.LARGE_CLV, number)
        if earlier.outcome and earlier.payout != due:
            self._doubts.add(Doubt.CORRECTED, number)
        elif earlier.outcome and earlier.outcome.clv != outcome.clv and bet.id not in self._lost_early:
            self._doubts.add(Doubt.NEW_CLOSE, number)
        if settled.closing is None and not all(leg.score or leg.void for leg in settled.legs):
            self._lost_early.add(bet.id)
        else:
            self._lost_early.discard(bet.id)

    def _check_instant(self, number: int, settled: Settlement, bet: Bet) -> None:
        if (start := terms.early_start(settled, bet)) is None:
            return
        self._doubts.add(Doubt.EARLY, number)
        # Release 0.2.0 did not mark the corrections that a clock brought about by being set back.
        is_corrected = bet.outcome is not None and not bet.outcome.void
        if self._before and not (settled.before_chain or settled.replay or settled.clock_set_back or is_corrected):
            terms.check_brought_forward(settled, bet, start, self._before.at)
