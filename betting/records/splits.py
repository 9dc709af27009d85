"""Dividing bets by what they have in common: a strategy's tips, or a chat's own bets."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from enum import StrEnum

from betting.bets.wagers import Bet, PoolSystem, Wager


class Split(StrEnum):
    BOOKMAKER = "bookmaker"  # no pool system has one
    LEAGUE = "league"  # a competition's code or a pool's game; "" for a multiple across several
    MONTH = "month"  # such as "2026-04", by the day of the last event


def split(bets: Iterable[Bet], by: Split) -> dict[str, list[Bet]]:
    """Group the bets by bookmaker, league or month. Each bet is in one group at most."""
    groups = defaultdict(list)
    for bet in bets:
        if (name := _group_of(bet.wager, by)) is not None:
            groups[name].append(bet)
    return dict(groups)


def last_day(wager: Wager) -> date:
    """Return the local day of a wager's last event."""
    return wager.day if isinstance(wager, PoolSystem) else max(leg.day for leg in wager.legs)


def _group_of(wager: Wager, by: Split) -> str | None:
    if by is Split.MONTH:
        return last_day(wager).isoformat()[:7]
    if isinstance(wager, PoolSystem):
        return wager.game if by is Split.LEAGUE else None
    if by is Split.BOOKMAKER:
        return wager.bookmaker
    leagues = {leg.competition for leg in wager.legs}
    return leagues.pop() if len(leagues) == 1 else ""
