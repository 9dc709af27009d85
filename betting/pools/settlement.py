"""Settling a system from ATG's own winners and dividends, and telling its holders of scratchings."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from betting.events import Event
from betting.money import Money, shown
from betting.pools.facts import Card, Finish, RoundResult
from betting.pools.systems import picks_of
from betting.wagers import Leg, LegOutcome, Outcome, Wager, void


def settle(wager: Wager, events: Mapping[int, Event], abandoned: Collection[int] = ()) -> Outcome | None:
    event = events[wager.legs[0].event]
    result = event.get(RoundResult)
    if result is None:
        return void(wager, "not run") if event.id in abandoned else None
    if not result.legs:
        return void(wager, "cancelled")
    rows = Counter({0: 1})  # by the number of legs that they have right
    legs: list[LegOutcome] = []
    for leg, finish in zip(wager.legs, result.legs, strict=True):
        horses = _running(leg, finish)
        right = sum(number in finish.winners for number in horses) if finish.winners else len(horses)
        rows = Counter({n: rows[n] * (len(horses) - right) + rows[n - 1] * right for n in range(len(legs) + 2)})
        legs.append(LegOutcome("/".join(map(str, finish.winners)) or "cancelled", float(right > 0)))
    tiers = sorted(result.dividends.items(), reverse=True)
    paid = sum(rows[right] * dividend for right, dividend in tiers)
    remark = "\n".join(_tier(right, dividend, rows[right]) for right, dividend in tiers)
    return Outcome((paid, wager.cost or 1), tuple(legs), remark=remark)


def alerts(wager: Wager, events: Mapping[int, Event]) -> list[str]:
    """A notice for each scratched pick. Its text stays the same for as long as its reserve does."""
    card, said = events[wager.legs[0].event].get(Card), []
    for leg, race in zip(wager.legs, card.races if card else (), strict=False):
        for out, reserve in _stand_ins(leg, race.scratched).items():
            who = f"Reserve {reserve} {race.name_of(reserve)}" if reserve else "The next horse in ATG's reserve order"
            where = f"{leg.pick.market} {leg.home}, leg {leg.pick.line:g}"
            said.append(f"{where}: {out} {race.name_of(out)} is scratched.\n{who} takes its place.")
    return said


def _stand_ins(leg: Leg, scratched: Collection[int], order: Sequence[int] = ()) -> dict[int, int | None]:
    """For each scratched pick: one of the coupon's own reserves, or else the next in ATG's order that is not on it."""
    picks = picks_of(leg)
    waiting = (n for n in dict.fromkeys((*leg.reserves, *order)) if n not in scratched and n not in picks)
    return {number: next(waiting, None) for number in picks if number in scratched}


def _running(leg: Leg, finish: Finish) -> list[int]:
    """The picks, with reserves for the scratched. Once every runner is on the coupon, the most backed count twice."""
    stand_ins = _stand_ins(leg, finish.scratched, finish.reserve_order)
    again = (number for number in finish.reserve_order if number not in finish.scratched)
    return [stand_ins.get(number, number) or next(again, number) for number in picks_of(leg)]


def _tier(right: int, dividend: Money, rows: int) -> str:
    if not dividend:
        return f"{right} right: carried over"
    ours = f" × {rows:,} = {shown(rows * dividend)}" if rows else ""
    return f"{right} right: {dividend // 100:,} kr{ours}"
