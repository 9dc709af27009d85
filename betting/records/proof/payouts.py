"""Working a tip's bet out afresh from the chain: its wager from its terms, and its outcome from the scores."""

from fractions import Fraction
from math import prod

import numpy as np

from betting.bets.outcomes import Outcome
from betting.bets.wagers import Coupon, FixedOddsWager, Leg, PoolSystem, Wager
from betting.competitions.competition import competition_of
from betting.forecasts.forecasts import WinPushChance
from betting.pools.facts import Finish
from betting.pools.settlement import picks_right, rows_by_legs_wrong
from betting.prices.markets import Pick
from betting.prices.odds import exact
from betting.records.proof.entries import Selection, Settlement, TipEntry

VOID = Outcome((1, 1), (), void=True)


def wager_of(tip: TipEntry, events: dict[object, int]) -> Wager:
    """Rebuild a tip's wager from its entry.

    `events` numbers the matches from 1 as they come, as tips on one match count as one trial.
    """
    if system := tip.system:
        coupons = tuple(Coupon(ticket.picks, ticket.reserves) for ticket in system.coupons)
        event = events.setdefault(system.round, len(events) + 1)
        round_ = event, system.round, system.game, system.venue, system.day, system.start
        return PoolSystem(*round_, (), tip.priced_at, tip.expected - 1, tip.stake, coupons, system.chance)
    legs = []
    for leg in tip.legs:
        event = events.setdefault(match_of(leg), len(events) + 1)
        match = event, leg.competition, leg.home, leg.away, leg.day, leg.start
        legs.append(Leg(*match, Pick(leg.market, leg.selection, leg.line), WinPushChance(leg.chance), leg.odds))
    return FixedOddsWager(tuple(legs), tip.bookmaker, tip.priced_at, tip.expected - 1, tip.value)


def match_of(leg: Selection | Leg) -> tuple[object, ...]:
    """Return the key that identifies a leg's match. Only their starts tell the two games of a doubleheader apart."""
    start = leg.start if competition_of(leg.competition).rules.doubleheaders else None
    return leg.competition, leg.home, leg.away, leg.day, start


def outcome_of(wager: Wager, settled: Settlement) -> Outcome:
    """Work out a wager's outcome from a settlement, which must have passed `terms.check_settlement`."""
    if all(leg.void for leg in settled.legs):
        return VOID
    if isinstance(wager, PoolSystem):
        return Outcome((_dividends(wager, settled), wager.cost), ())
    ends = zip(wager.legs, settled.legs, strict=True)
    standing = [(leg, ended.score) for leg, ended in ends if ended.score and not ended.void]
    returns = Fraction(1)
    for leg, score in standing:
        returns *= competition_of(leg.competition).rules.returns(leg.pick, exact(leg.odds), *score)
    clv = prod(leg.odds for leg, _ in standing) / settled.closing - 1 if settled.closing else None
    return Outcome(returns.as_integer_ratio(), (), clv)


def _dividends(system: PoolSystem, settled: Settlement) -> int:
    finishes = [Finish(leg.winners, (), leg.scratched, leg.reserve_order) for leg in settled.legs]
    right = np.array([picks_right(system.coupons, leg, finish) for leg, finish in enumerate(finishes)])
    rows = rows_by_legs_wrong(system.coupons, right)
    return sum(rows[len(finishes) - tier] * amount for tier, amount in settled.dividends if amount)
