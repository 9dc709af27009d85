"""What the chain says of a tip and of its outcome: the tip's own price, and nothing of any other."""

from collections.abc import Sequence
from math import prod
from typing import Any

from betting.bets.money import Money, payout
from betting.bets.outcomes import Outcome
from betting.bets.wagers import Leg, PoolSystem, Wager
from betting.pools.facts import Finish
from betting.records.proof.entries import LegResult, Selection, System, Ticket

Fields = dict[str, Any]


def tip_fields(wager: Wager, stake: Money) -> Fields:
    shared = {"stake": stake, "expected": round(1 + wager.edge, 6), "priced_at": wager.priced_at}
    if isinstance(wager, PoolSystem):
        coupons = tuple(Ticket(coupon.picks, coupon.reserves) for coupon in wager.coupons)
        round_ = wager.game, wager.key, wager.venue, wager.day, wager.start
        return shared | {"system": System(*round_, round(wager.chance, 8), coupons)}
    return shared | {"bookmaker": wager.bookmaker, "value": wager.value, "legs": tuple(map(_selection, wager.legs))}


def settlement_fields(wager: Wager, stake: Money, outcome: Outcome, finishes: Sequence[Finish] = ()) -> Fields:
    """Return the fields of a settlement's line.

    A system's `finishes` say which horses were scratched, without which its rows cannot be counted.
    """
    legs = []
    for place, leg in enumerate(outcome.legs):
        finish = finishes[place] if place < len(finishes) and finishes[place].scratched else Finish(())
        legs.append(LegResult(leg.score, str(leg.void or ""), leg.winners, finish.scratched, finish.reserve_order))
    fields: Fields = {"payout": payout(stake, outcome.returns), "legs": tuple(legs)}
    if isinstance(wager, PoolSystem):
        return fields | {"dividends": tuple((dividend.right, dividend.amount) for dividend in outcome.dividends)}
    if outcome.clv is None:
        return fields
    taken = prod(leg.odds for leg, ended in zip(wager.legs, outcome.legs, strict=True) if not ended.void)
    return fields | {"closing": round(taken / (1 + outcome.clv), 6)}


def _selection(leg: Leg) -> Selection:
    match, pick = (leg.competition, leg.home, leg.away, leg.day, leg.start), leg.pick
    return Selection(*match, str(pick.market), pick.selection, leg.odds, round(leg.prospect.chance, 6), pick.line)
