"""What a check can find: a fault, which no honest record has, or a doubt, which one can have but a forger could use."""

from dataclasses import dataclass, field
from enum import Enum


class Fault(Exception):
    """The error that names the first wrong line of a record."""

    def __init__(self, line: int, what: str) -> None:
        super().__init__(f"line {line:,}: {what}")
        self.line = line


class Doubt(Enum):
    BEFORE_CHAIN = "Tips from before the chain, whose instants nothing proves"
    CLOCK_SET_BACK = "Tips that came after the clock was set back, whose instants nothing proves"
    STAKE = "Stakes that do not follow Tipster's staking rule"
    REPEATED = "Tips that repeat an earlier one of their strategy"
    LATE = "Tips settled on a result that the record had before them, as only a doubleheader or a replay explains"
    EARLY = "Tips settled before their listed start, as only a match that was brought forward explains"
    VOID_WITH_SCORE = "Voids on a match that has a score in the record"
    DISPUTED = "Matches whose tips are settled on different scores"
    LARGE_CLV = "Closing prices that give a CLV of over 50%"
    CORRECTED = "Payouts that were corrected later"
    NEW_CLOSE = "Closing prices that were replaced later"
    OVERDUE = "Tips that are still open three weeks after their start"


@dataclass
class Doubts:
    lines: dict[Doubt, set[int]] = field(default_factory=dict)

    def add(self, doubt: Doubt, line: int) -> None:
        self.lines.setdefault(doubt, set()).add(line)
