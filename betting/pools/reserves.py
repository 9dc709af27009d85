"""Who runs for a scratched pick. ATG decides that coupon by coupon."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from betting.bets.wagers import Coupon, PoolSystem, Wager
from betting.events.events import Event
from betting.notices import Scratched
from betting.pools.facts import Card, ClosingShares, Finish, Progress, RoundResult, Shares

Numbers = tuple[int, ...]


def running(picks: Numbers, reserves: Numbers, finish: Finish) -> Numbers:
    """Return the picks, with reserves in place of the scratched.

    Once every runner is on the coupon, the most backed count twice.
    """
    stand_ins = _stand_ins(picks, (*reserves, *finish.reserve_order), finish.scratched)
    again = (number for number in finish.reserve_order if number not in finish.scratched)
    return tuple(stand_ins.get(number, number) or next(again, number) for number in picks)


def with_reserves(system: PoolSystem, event: Event) -> PoolSystem:
    """Return the system with its coupons as they will run, and the reserves that are left.

    It is only for showing, as its figures are the old ones.
    """
    card, legs = event.get(Card), legs_so_far(event)
    if card is None or not any(leg.scratched for leg in legs):
        return system

    @cache
    def mended(leg: int, picks: Numbers, reserves: Numbers) -> tuple[Numbers, Numbers]:
        horses = running(picks, reserves, legs[leg])
        return tuple(sorted(horses)), tuple(n for n in reserves if n not in horses and n not in legs[leg].scratched)

    places = range(len(legs))
    coupons = []
    for each in system.coupons:
        picks, reserves = zip(*map(mended, places, each.picks, each.reserves), strict=True)
        coupons.append(Coupon(picks, reserves, each.multiplier))
    frame = [tuple(sorted({number for coupon in coupons for number in coupon.picks[leg]})) for leg in places]
    shown = (
        replace(leg, picks=picks, name=race.name_of(picks[0]) if len(picks) == 1 else "")
        for leg, picks, race in zip(system.legs, frame, card.races, strict=True)
    )
    return replace(system, legs=tuple(shown), coupons=tuple(coupons))


def finished_legs(event: Event) -> tuple[Finish, ...]:
    known = event.get(RoundResult) or event.get(Progress)
    return known.legs if known else ()


def legs_so_far(event: Event) -> list[Finish]:
    """Return a finish for every leg.

    One that is yet to be run has no winner, and its reserves follow the latest shares.
    """
    card, closing, legs = event.get(Card), event.get(ClosingShares), list(finished_legs(event))
    shares = closing.shares if closing else event.get(Shares)
    for race in card.races[len(legs) :] if card else ():
        backing = shares.legs[len(legs)] if shares else {}
        order = sorted((starter.number for starter in race.starters), key=lambda number: -backing.get(number, 0))
        legs.append(Finish((), scratched=tuple(sorted(race.scratched)), reserve_order=tuple(order)))
    return legs


def scratchings(wager: Wager, event: Event) -> Iterator[Scratched]:
    """Yield each scratched pick, with the reserve that takes its place. None is named if the coupons differ in that."""
    assert isinstance(wager, PoolSystem)
    card = event.get(Card)
    for leg, race in enumerate(card.races if card else ()):
        marked = {(coupon.picks[leg], coupon.reserves[leg]) for coupon in wager.coupons} if race.scratched else set()
        changes = [_stand_ins(picks, reserves, race.scratched) for picks, reserves in marked]
        for out in sorted({out for change in changes for out in change}):
            reserve, *others = {change[out] for change in changes if out in change}
            reserve = None if others else reserve
            name = race.name_of(reserve) if reserve else ""
            yield Scratched(wager.game, wager.venue, leg + 1, out, race.name_of(out), reserve, name, bool(others))


def _stand_ins(picks: Numbers, order: Sequence[int], scratched: Collection[int]) -> dict[int, int | None]:
    """Return each scratched pick's stand-in, which is the next runner in this order that is not on the coupon."""
    waiting = (number for number in dict.fromkeys(order) if number not in scratched and number not in picks)
    return {number: next(waiting, None) for number in picks if number in scratched}
