"""Settling a system from ATG's own winners and dividends, and telling its holders of scratchings."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from betting.events import Event
from betting.notices import Scratched
from betting.outcomes import Dividend, LegOutcome, Outcome, Void
from betting.pools.facts import Card, Finish, RoundResult
from betting.wagers import PoolLeg, PoolSystem, Wager


def settle(wager: Wager, events: Mapping[int, Event], abandoned: Collection[int] = ()) -> Outcome | None:
    assert isinstance(wager, PoolSystem)
    event = events[wager.event]
    result = event.get(RoundResult)
    if result is None:
        return Outcome.voided(len(wager.legs), Void.NOT_PLAYED) if event.id in abandoned else None
    if not result.legs:
        return Outcome.voided(len(wager.legs), Void.CANCELLED)
    rows = Counter({0: 1})  # by the number of legs that they have right
    legs: list[LegOutcome] = []
    for leg, finish in zip(wager.legs, result.legs, strict=True):
        horses = _running(leg, finish)
        right = sum(number in finish.winners for number in horses) if finish.winners else len(horses)
        rows = Counter({n: rows[n] * (len(horses) - right) + rows[n - 1] * right for n in range(len(legs) + 2)})
        legs.append(LegOutcome(float(right > 0), winners=finish.winners))
    tiers = sorted(result.dividends.items(), reverse=True)
    dividends = tuple(Dividend(right, amount, rows[right]) for right, amount in tiers)
    paid = sum(dividend.rows * dividend.amount for dividend in dividends)
    began_at = event.start if event.start < wager.start else None
    return Outcome((paid, wager.cost), tuple(legs), dividends=dividends, began_at=began_at)


def scratchings(wager: Wager, event: Event) -> Iterator[Scratched]:
    """Each scratched pick, with the reserve that takes its place."""
    assert isinstance(wager, PoolSystem)
    card = event.get(Card)
    for place, (leg, race) in enumerate(zip(wager.legs, card.races if card else (), strict=False), 1):
        for out, reserve in _stand_ins(leg, race.scratched).items():
            stand_in = race.name_of(reserve) if reserve else ""
            yield Scratched(wager.game, wager.venue, place, out, race.name_of(out), reserve, stand_in)


def _stand_ins(leg: PoolLeg, scratched: Collection[int], order: Sequence[int] = ()) -> dict[int, int | None]:
    """For each scratched pick: one of the coupon's own reserves, or else the next in ATG's order that is not on it."""
    picks = leg.picks
    waiting = (n for n in dict.fromkeys((*leg.reserves, *order)) if n not in scratched and n not in picks)
    return {number: next(waiting, None) for number in picks if number in scratched}


def _running(leg: PoolLeg, finish: Finish) -> list[int]:
    """The picks, with reserves for the scratched. Once every runner is on the coupon, the most backed count twice."""
    stand_ins = _stand_ins(leg, finish.scratched, finish.reserve_order)
    again = (number for number in finish.reserve_order if number not in finish.scratched)
    return [stand_ins.get(number, number) or next(again, number) for number in leg.picks]
