"""A system's figures for coupons that are given: ones that were handed in, or in which reserves have stepped in."""

from itertools import product
from math import prod

from msgspec.structs import replace

from betting.bets.wagers import PoolSystem
from betting.events.events import Event
from betting.pools.claims import claimed
from betting.pools.facts import Card, RoundForecast, Shares, normalised
from betting.pools.payouts import Pool, estimate
from betting.pools.reserves import with_reserves
from betting.pools.systems import shares_read_at


def with_figures(system: PoolSystem, event: Event, pool: Pool) -> PoolSystem:
    """Return the same coupons, with the chance and the payout of the horses that will run for them."""
    running = (
        [sorted(field.keys() & picks) for field, picks in zip(pool.chances, coupon.picks, strict=True)]
        for coupon in with_reserves(system, event).coupons
    )
    picked, shares = [picks for picks in running if all(picks)], event.get(Shares)
    if not picked:
        return system
    # A row can be on several of these coupons, and counts once.
    rows = {bytes(row) for picks in picked for row in product(*picks)}
    chance = sum(prod(map(dict.__getitem__, pool.chances, row)) for row in rows)
    expected, stake = estimate(pool, picked), sum(prod(map(len, picks)) for picks in picked) * pool.rules.row
    filled = shares.turnover / pool.turnover if shares else 0
    return replace(
        system,
        priced_at=shares_read_at(event) or system.priced_at,
        edge=claimed(expected.payout / stake, filled, pool.jackpot > 0) - 1,
        chance=min(chance, 1),
        top_dividend=expected.top_dividend,
        jackpot=pool.jackpot,
        filled=filled,
    )


def market_forecast(event: Event) -> RoundForecast:
    """Return the shares as chances, or even chances in a leg on which nobody has bet."""
    card, shares = event.get(Card), event.get(Shares)
    legs = (
        (shares and shares.among(leg, race)) or normalised({runner.number: 1 for runner in race.runners})
        for leg, race in enumerate(card.races if card else ())
    )
    return RoundForecast(tuple(leg or {} for leg in legs))
