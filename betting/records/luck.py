"""The verdict on a record: could a bettor with no skill have done as well? And, which is another thing, does it pay?"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from betting.bets.wagers import Bet
from betting.records import significance
from betting.records.record import Z95, Estimate, Record, decided, record_of
from betting.words import N_

FEWEST = 50
# One side of a 95% interval. It keeps false calls under 5% where the market's chances are a little off.
LEVEL = 0.025


class Finding(StrEnum):
    """The conclusion of a verdict. Each value is its words, which the chat translates."""

    TOO_EARLY = N_("too early to tell")
    LUCK = N_("no better than luck so far")
    LUCK_AND_LOSING = N_("no better than luck, and expected to lose money")
    SHOPPING = N_("it beats the closing prices, by shopping around: its picks are no better than luck so far")
    SKILL_BUT_LOSING = N_("better than luck explains, but still expected to lose money")
    SKILL = N_("better than luck explains, but not shown to make money")
    SKILL_AND_PROFIT = N_("better than luck explains, and in profit")
    SKILL_AND_CLV = N_("better than luck explains, and it beats the closing prices")


@dataclass(frozen=True, slots=True)
class Verdict:
    words: Finding
    luck: float | None = None  # how often, at most, one of the rivals does as well with no skill; None if too early

    @property
    def skilled(self) -> bool:
        return self.luck is not None and self.luck < LEVEL


@dataclass(frozen=True, slots=True)
class Evidence:
    """The figures that a verdict needs besides the record.

    They are slow to work out, and the same among any number of rivals.
    """

    luck: float | None  # how often one bettor with no skill does as well; None if it is too early
    claimed: float  # the profit that the strategy itself expected


def verdict(bets: Sequence[Bet], rivals: int = 1) -> Verdict:
    return judge(record_of(bets), evidence_of(bets), rivals)


def evidence_of(bets: Sequence[Bet]) -> Evidence:
    """Work out how often luck does as well as these bets, and what profit they claimed.

    Skill can show in the winnings or, far sooner, in the closing prices. Each of the two tests is another chance for
    luck.
    """
    played = decided(bets)
    looks = [significance.on_results(played), significance.on_closing_prices(played)] if len(played) >= FEWEST else []
    chances = [chance for chance in looks if chance is not None]
    luck = float(min(chances)) * len(chances) if chances else None
    return Evidence(luck, float(sum(bet.stake * bet.wager.edge for bet in played)))


def judge(record: Record, evidence: Evidence, rivals: int) -> Verdict:
    """Return the verdict on a record.

    `rivals` is the number of strategies on show: the best of many looks good by chance.
    """
    if evidence.luck is None:
        return Verdict(Finding.TOO_EARLY)
    luck = min(1.0, evidence.luck * rivals)
    return Verdict(_finding(record, evidence.claimed, luck < LEVEL, rivals), luck)


def _finding(record: Record, claimed: float, skilled: bool, rivals: int) -> Finding:
    """Return the finding, which judges skill and profit apart.

    Skill can be too slight to pay the margin, and the best of many prices can pay with no skill at all.
    """
    clv = record.clv if record.clv and 2 * record.clv.count >= record.bets else None
    if _is_positive(clv, rivals):
        return Finding.SKILL_AND_CLV if skilled else Finding.SHOPPING
    if skilled and _is_positive(record.yield_, rivals):
        return Finding.SKILL_AND_PROFIT
    loses = _is_negative(clv) if clv else _is_negative(record.yield_) or claimed < 0
    if skilled:
        return Finding.SKILL_BUT_LOSING if loses else Finding.SKILL
    return Finding.LUCK_AND_LOSING if loses else Finding.LUCK


def _is_positive(figure: Estimate | None, rivals: int) -> bool:
    if figure is None or not figure.margin:
        return False
    return rivals * significance.above(Z95 * figure.mean / figure.margin) < LEVEL


def _is_negative(figure: Estimate | None) -> bool:
    return figure is not None and figure.margin is not None and figure.mean + figure.margin < 0
