"""Dividing bets by what they have in common: a strategy's tips, or a chat's own bets."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import StrEnum

from betting.bets.wagers import Bet, FixedOddsWager, PoolSystem, Wager


class Split(StrEnum):
    REFERENCE = "reference"  # value bets only; "" for those that name none
    BOOKMAKER = "bookmaker"  # no pool system has one
    LEAGUE = "league"  # a competition's code or a pool's game; "" for a multiple across several
    MONTH = "month"  # such as "2026-04", by the day of the last event


def split(bets: Iterable[Bet], by: Split) -> dict[str, list[Bet]]:
    """Each bet is in one group at most."""
    groups = defaultdict(list)
    for bet in bets:
        if (name := _GROUP_OF[by](bet.wager)) is not None:
            groups[name].append(bet)
    return dict(groups)


def _reference(wager: Wager) -> str | None:
    return wager.reference if isinstance(wager, FixedOddsWager) and wager.value else None


def _bookmaker(wager: Wager) -> str | None:
    return wager.bookmaker if isinstance(wager, FixedOddsWager) else None


def _league(wager: Wager) -> str:
    if isinstance(wager, PoolSystem):
        return wager.game
    leagues = {leg.competition for leg in wager.legs}
    return leagues.pop() if len(leagues) == 1 else ""


def _month(wager: Wager) -> str:
    day = wager.day if isinstance(wager, PoolSystem) else max(leg.day for leg in wager.legs)
    return day.isoformat()[:7]


_GROUP_OF: dict[Split, Callable[[Wager], str | None]] = {
    Split.REFERENCE: _reference,
    Split.BOOKMAKER: _bookmaker,
    Split.LEAGUE: _league,
    Split.MONTH: _month,
}
