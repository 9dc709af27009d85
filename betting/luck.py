"""The verdict on a record: could a bettor with no skill have done as well?"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

from betting.record import Z95, record_of
from betting.wagers import Bet

FEWEST = 50
LEVEL = 0.05


@dataclass(frozen=True, slots=True)
class Verdict:
    words: str
    luck: float | None = None  # how often no skill does as well; None while it is too early to tell


def verdict(bets: Sequence[Bet], rivals: int = 1) -> Verdict:
    """`rivals` is the number of strategies on show: the best of many looks good by chance."""
    record = record_of(bets)
    measure = record.clv or record.yield_
    if measure is None or measure.count < FEWEST or not measure.margin:
        return Verdict("too early to tell")
    luck = 1 - NormalDist().cdf(Z95 * measure.mean / measure.margin) ** rivals
    if luck < LEVEL:
        return Verdict("better than luck explains", luck)
    if measure.mean + measure.margin < 0:
        return Verdict("expected to lose money", luck)
    return Verdict("no better than luck so far", luck)
