"""All that is shown of a run of bets, in a size that does not grow with their number."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import inf
from typing import NamedTuple

import numpy as np

from betting.bets.wagers import Bet
from betting.records.luck import Evidence, Verdict, evidence_of, judge
from betting.records.record import Record, decided, record_of
from betting.records.splits import Split, split

STRETCHES = 100  # of a long curve; each keeps its highest, its lowest and its last point


class Point(NamedTuple):
    """The running totals, in hundredths, after so many bets."""

    bets: int
    at: datetime  # the start of that bet's last event
    profit: int
    claimed: int  # the profit that we expected when the bets were made
    at_close: int  # the profit that the closing prices expected; a bet that has none adds nothing


@dataclass(frozen=True, slots=True)
class Summary:
    record: Record
    evidence: Evidence
    splits: dict[Split, dict[str, Record]]
    curve: list[Point]

    def verdict(self, rivals: int) -> Verdict:
        return judge(self.record, self.evidence, rivals)


def rank(summary: Summary | None) -> tuple[float, float]:
    """Return the key that puts the best CLV first, and then the best yield."""
    clv, yield_ = (summary.record.clv, summary.record.yield_) if summary else (None, None)
    return -clv.mean if clv else inf, -yield_.mean if yield_ else inf


def summarise(bets: Sequence[Bet]) -> Summary:
    splits = {by: {name: record_of(its) for name, its in split(bets, by).items()} for by in Split}
    return Summary(record_of(bets), evidence_of(bets), splits, curve_of(bets))


def with_open(summary: Summary, new: Sequence[Bet]) -> Summary:
    """Return the summary with these open bets added, as `summarise` would give it. They change only the counts."""
    splits = {by: dict(records) for by, records in summary.splits.items()}
    for by, records in splits.items():
        for name, its in split(new, by).items():
            records[name] = _more_open(records.get(name) or record_of([]), len(its))
    return replace(summary, record=_more_open(summary.record, len(new)), splits=splits)


def curve_of(bets: Sequence[Bet]) -> list[Point]:
    played = decided(bets)
    if not played:
        return []
    profit = np.cumsum([bet.profit for bet in played])
    claimed = np.cumsum([bet.stake * bet.wager.edge for bet in played])
    at_close = np.cumsum([bet.stake * (bet.outcome.clv or 0.0) for bet in played if bet.outcome])
    kept: set[int] = set()
    for stretch in np.array_split(np.arange(len(played)), min(len(played), STRETCHES)):
        levels = profit[stretch]
        kept |= {int(stretch[levels.argmin()]), int(stretch[levels.argmax()]), int(stretch[-1])}
    return [
        Point(n + 1, played[n].wager.last_start, int(profit[n]), round(claimed[n]), round(at_close[n]))
        for n in sorted(kept)
    ]


def _more_open(record: Record, count: int) -> Record:
    return replace(record, open=record.open + count)
