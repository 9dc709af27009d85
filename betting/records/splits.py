"""Dividing bets by what they have in common: a strategy's tips, or a chat's own bets."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum

from betting.bets.wagers import Bet, PoolSystem, Wager


class Split(StrEnum):
    BOOKMAKER = "bookmaker"  # no pool system has one
    LEAGUE = "league"  # a competition's code or a pool's game; "" for a multiple across several
    MONTH = "month"  # such as "2026-04", by the day of the last event


def split(bets: Iterable[Bet], by: Split) -> dict[str, list[Bet]]:
    """Each bet is in one group at most."""
    groups = defaultdict(list)
    for bet in bets:
        if (name := _group_of(bet.wager, by)) is not None:
            groups[name].append(bet)
    return dict(groups)


def _group_of(wager: Wager, by: Split) -> str | None:
    if isinstance(wager, PoolSystem):
        return {Split.LEAGUE: wager.game, Split.MONTH: wager.day.isoformat()[:7]}.get(by)
    match by:
        case Split.BOOKMAKER:
            return wager.bookmaker
        case Split.LEAGUE:
            leagues = {leg.competition for leg in wager.legs}
            return leagues.pop() if len(leagues) == 1 else ""
        case Split.MONTH:
            return max(leg.day for leg in wager.legs).isoformat()[:7]
