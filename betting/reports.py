"""What a parser makes of a file or an answer."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import IntEnum

from betting.facts import Fact


class Standing(IntEnum):
    SECOND = 0  # its names must be known teams or aliases; any other is set aside
    LISTING = 1  # the primary source, ahead of the event: a new name is a new team
    RECORD = 2  # the primary source, afterwards: its word also beats any other's


@dataclass(frozen=True, slots=True)
class Report:
    """What one source says of one event. With no `Schedule` among its facts, it can only add to a known event."""

    origin: str  # the source, or the part of it, that speaks: a changed fact replaces that origin's earlier one
    standing: Standing
    competition: str
    home: str
    away: str
    day: date
    facts: list[tuple[Fact, datetime]]  # each with the instant from which it was known, or is assumed to have been
    key: str = ""  # the primary source's id; events with different keys are never the same event
    slack: int = 0  # a stored event of the same pair within so many days is the same event
    postponed_from: date | None = None  # so is one since this day that has no result


@dataclass(slots=True)
class Reading:
    reports: list[Report] = field(default_factory=list)
    set_aside: Counter[str] = field(default_factory=Counter)  # what was left out: "rows with no date"
    examples: dict[str, str] = field(default_factory=dict)  # where each such thing was first seen

    def skip(self, what: str, where: str) -> None:
        self.set_aside[what] += 1
        self.examples.setdefault(what, where)

    def remarks(self) -> list[str]:
        return [f"set aside {what}: {count:,} (first: {self.examples[what]})" for what, count in self.set_aside.items()]
