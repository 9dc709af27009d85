"""Settling a system, coupon by coupon, from ATG's own winners and dividends."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from betting.bets.outcomes import Dividend, LegOutcome, Outcome, Void
from betting.bets.wagers import Coupon, PoolSystem
from betting.events.events import Event
from betting.pools.facts import Finish, RoundResult
from betting.pools.payouts import by_legs_wrong
from betting.pools.reserves import running


def settle(wager: PoolSystem, events: Mapping[int, Event], abandoned: Collection[int] = ()) -> Outcome | None:
    event = events[wager.event]
    result = event.get(RoundResult)
    if result is None:
        return Outcome.voided(len(wager.legs), Void.NOT_PLAYED) if event.id in abandoned else None
    if not result.legs:
        return Outcome.voided(len(wager.legs), Void.CANCELLED)
    right = np.array([picks_right(wager.coupons, leg, finish) for leg, finish in enumerate(result.legs)])
    rows = rows_by_legs_wrong(wager.coupons, right)
    legs = (LegOutcome(float(hits.any()), winners=leg.winners) for hits, leg in zip(right, result.legs, strict=True))
    tiers = sorted(result.dividends.items(), reverse=True)
    dividends = tuple(Dividend(tier, amount, rows[len(wager.legs) - tier]) for tier, amount in tiers)
    paid = sum(dividend.rows * dividend.amount for dividend in dividends)
    began_at = event.start if event.start < wager.start else None
    best = best_row(right) if len(wager.coupons) > 1 else ()
    return Outcome((paid, wager.cost), tuple(legs), dividends=dividends, began_at=began_at, best_row=best)


def best_row(right: NDArray[np.int64]) -> tuple[bool, ...]:
    """Return which legs are right on the best row, given the right picks by leg and coupon."""
    hits = right > 0
    return tuple(map(bool, hits[:, hits.sum(axis=0).argmax()]))


def picks_marked(coupons: Sequence[Coupon]) -> NDArray[np.int64]:
    """Return the number of picks, by leg and coupon."""
    return np.array([list(map(len, coupon.picks)) for coupon in coupons]).T


def picks_right(coupons: Sequence[Coupon], leg: int, finish: Finish) -> list[int]:
    """Return how many of each coupon's picks are right in a leg.

    Every pick is right in a leg with no winner: one that was cancelled, or is yet to be run.
    """
    marked = [(coupon.picks[leg], coupon.reserves[leg]) for coupon in coupons]
    hits = {
        each: sum(number in finish.winners or not finish.winners for number in running(*each, finish))
        for each in set(marked)
    }
    return [hits[each] for each in marked]


def rows_by_legs_wrong(coupons: Sequence[Coupon], right: NDArray[np.int64]) -> list[int]:
    """Return how many rows have 0, 1, 2 and more legs wrong. A row counts as many times as its coupon's multiplier."""
    by_coupon = by_legs_wrong(right, picks_marked(coupons) - right, len(right))
    return [int(rows) for rows in by_coupon @ np.array([coupon.multiplier for coupon in coupons])]
