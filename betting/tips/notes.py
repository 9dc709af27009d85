"""What a strategy says beside a tip, in codes and figures. The tags and field names are the stored format."""

from msgspec import Struct


class ModelChance(Struct, frozen=True, tag="model-chance"):
    """A note of the chance that the model that chose the tip gives it."""

    model: str
    chance: float


class Votes(Struct, frozen=True, tag="votes"):
    votes: tuple[str, ...]  # each oracle's call
    alone: bool  # only the first was consulted


class Consulted(Struct, frozen=True, tag="consulted"):
    """A note of which oracles are consulted, and of the gate that decides it."""

    alone: bool
    switched: bool  # this season
    losses: int
    calls: int


class SlipWorth(Struct, frozen=True, tag="slip-worth"):
    back: float  # expected, on a stake of 1
    extended: bool  # it counts the day's earlier tips too


class NoTreble(Struct, frozen=True, tag="no-treble"):
    too_few: bool  # matches; otherwise no one bookmaker prices three of them


Note = ModelChance | Votes | Consulted | SlipWorth | NoTreble
