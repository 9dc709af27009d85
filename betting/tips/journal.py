"""What can happen to a tip. Entries hold codes and figures, and their tags and field names are the stored format."""

from enum import StrEnum

from msgspec import Struct

from betting.bets.money import Money
from betting.bets.outcomes import Outcome
from betting.tips.notes import Note

PUBLISHED, OUTCOMES = "published", ("settled", "corrected")  # the tags of entries, as they are stored


class Why(StrEnum):
    """The reason why a tip can no longer be had."""

    NO_VALUE = "no-value"  # its price was cut, or our chance has fallen
    WITHDRAWN = "withdrawn"
    POSTPONED = "postponed"
    MOVED = "moved"  # so far that its bets are void


class Published(Struct, frozen=True, omit_defaults=True, tag="published"):
    """The entry for a tip's publication. The record keeps the tip at this first price, for good."""

    stake: Money
    notes: tuple[Note, ...] = ()
    preface: tuple[Note, ...] = ()


class Gone(Struct, frozen=True, tag="gone"):
    why: Why


class Back(Struct, frozen=True, tag="back"):
    pass


class Settled(Struct, frozen=True, tag="settled"):
    outcome: Outcome


class Corrected(Struct, frozen=True, tag="corrected"):
    """The entry for a new outcome, after a result has changed or a better closing price has come."""

    outcome: Outcome


Entry = Published | Gone | Back | Settled | Corrected
