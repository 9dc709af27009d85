"""Slim value: tips from a lower edge than the public record's, for the chats that ask for them.

They are in the journal like any tip, but in no record. Their ids count down from -1, so the record's have no holes.
"""

from collections.abc import Iterable

from betting.edge.fits import VALUE_FROM

SLIM = "slim-value"  # the strategy's name
WITH = "value", "daily"  # a chat gets it only beside one of these


def is_slim(strategy: str) -> bool:
    """Say whether a strategy, given by its full name, is slim value."""
    return strategy.partition("/")[2] == SLIM


def is_public(tip: int) -> bool:
    return tip > 0


def slim_follows(follows: Iterable[str], min_edge: float) -> set[str]:
    """Return the slim strategies that a chat gets by what it follows and by its least edge."""
    names = (strategy.partition("/") for strategy in follows)
    return {f"{sport}/{SLIM}" for sport, _, name in names if name in WITH and 0 < min_edge < VALUE_FROM}
