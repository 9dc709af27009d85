"""How large a pool will be when it closes."""

from datetime import date, timedelta

from betting.bets.money import Money
from betting.pools.facts import Shares
from betting.pools.games import SATURDAY, Rules


def filled(rules: Rules, left: timedelta) -> float:
    """Return the part of a pool's money that is usually in with this long to go."""
    return 1 / (1 + max(left, timedelta()) / rules.crowd.half_in)


def closing_turnover(rules: Rules, day: date, shares: Shares, left: timedelta) -> Money:
    """Estimate the closing turnover as what is in, plus the part of a usual round's money that has yet to come.

    A jackpot draws more.
    """
    if shares.final and shares.turnover:
        return shares.turnover
    crowd = rules.crowd
    usual = crowd.turnover * (1 if day.weekday() == SATURDAY or shares.jackpot else crowd.off_saturday)
    to_come = 1 - filled(rules, left) if shares.turnover else 1
    return shares.turnover + round(to_come * (usual + crowd.jackpot_pull * shares.jackpot))
