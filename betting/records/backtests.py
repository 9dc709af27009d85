"""What the strategies were worth on past matches. The figures are in `backtests.toml`."""

from datetime import date
from enum import StrEnum
from functools import cache
from importlib.resources import files

import msgspec


class Caveat(StrEnum):
    TUNED = "tuned"  # some of its rules were chosen on these same matches
    SINGLES = "singles"  # its multiples are left out
    OPENING_PRICES = "opening-prices"  # a live tip meets later and sharper ones


class Backtest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    first: date
    last: date
    clv: float
    command: str  # which gives the figure
    margin: float | None = None  # half the 95% interval
    caveat: Caveat | None = None


@cache
def backtests() -> dict[str, list[Backtest]]:
    """Return the backtests, by each strategy's full name."""
    table = files(__package__).joinpath("backtests.toml").read_bytes()
    return msgspec.toml.decode(table, type=dict[str, list[Backtest]])
