"""Coupons that a player has handed in elsewhere, as a system that can be followed and scored."""

from collections.abc import Sequence
from datetime import datetime

from betting.bets.money import Amount
from betting.bets.wagers import Coupon, PoolLeg, PoolSystem
from betting.errors import UserError
from betting.events.events import Event
from betting.pools.choices import Horse, check_on_card
from betting.pools.facts import Card
from betting.pools.frames import FrameLeg
from betting.pools.games import LARGEST_BUDGET, Rules
from betting.pools.payouts import Pool
from betting.pools.prospects import with_figures
from betting.pools.systems import RESERVES


def coupon_of(frame: Sequence[FrameLeg], card: Card, multiplier: int = 1) -> Coupon:
    """Return the coupon that has every row of a pasted frame."""
    for place, leg in enumerate(frame, 1):
        if leg.ranks:
            raise UserError("Ranks do not say which rows were handed in. For a reduced system, send me its file.")
        if len(leg.reserves) > RESERVES:
            raise UserError("Leg {leg} has more than the two reserves that a coupon holds.", leg=place)
    fields = ([runner.number for runner in race.runners] for race in card.races)
    picks = tuple(tuple(sorted(leg.numbers or field)) for leg, field in zip(frame, fields, strict=True))
    return Coupon(picks, tuple(tuple(leg.reserves) for leg in frame), multiplier)


def cost_of(coupons: Sequence[Coupon], rules: Rules) -> int:
    """Return what the coupons cost.

    Raise a UserError if ATG has no such multiplier, or if the system is larger than any that we build.
    """
    if any(coupon.multiplier not in rules.multipliers for coupon in coupons):
        allowed = ", ".join(map(str, rules.multipliers))
        raise UserError("The multiplier in {game} is one of {allowed}.", game=rules.game, allowed=allowed)
    cost = rules.row * sum(coupon.rows * coupon.multiplier for coupon in coupons)
    if cost > LARGEST_BUDGET:
        raise UserError(
            "That system costs {cost} kr, and I follow none over {most} kr.",
            cost=Amount(cost),
            most=Amount(LARGEST_BUDGET),
        )
    return cost


def system_of(coupons: Sequence[Coupon], event: Event, pool: Pool, now: datetime) -> PoolSystem:
    """Return a system of the coupons as they are, even with a horse since scratched or a row that is on two."""
    card, cost = event.get(Card), cost_of(coupons, pool.rules)
    assert card is not None
    legs = []
    for leg, (race, chances, shares) in enumerate(zip(card.races, pool.chances, pool.shares, strict=True)):
        picks = sorted({number for coupon in coupons for number in coupon.picks[leg]})
        named = {*picks, *(number for coupon in coupons for number in coupon.reserves[leg])}
        fields = [[starter.number for starter in each.starters] for each in card.races]
        check_on_card((Horse(leg + 1, number) for number in sorted(named)), fields)
        chance, share = (sum(known.get(number, 0) for number in picks) for known in (chances, shares))
        legs.append(PoolLeg(tuple(picks), chance, share, race.name_of(picks[0]) if len(picks) == 1 else ""))
    its_round = event.id, event.key, event.competition, card.venue, event.day, event.start
    unpriced = PoolSystem(*its_round, tuple(legs), priced_at=now, edge=-1, cost=cost, coupons=tuple(coupons), chance=0)
    return with_figures(unpriced, event, pool)
