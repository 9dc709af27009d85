"""How a system stands while its round is run. Nothing here settles it."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from betting.bets.money import Money
from betting.bets.wagers import PoolSystem
from betting.events.events import Event
from betting.pools.facts import Card, Finish, Progress, RoundResult
from betting.pools.games import rules_of
from betting.pools.payouts import by_legs_wrong
from betting.pools.reserves import finished_legs, legs_so_far, running
from betting.pools.settlement import best_row, picks_marked, picks_right, rows_by_legs_wrong
from betting.pools.system_names import SystemName


class HeldSystem(Struct, frozen=True):
    """A system that a chat has saved, recorded as its own bet, or been booked with play money."""

    system: PoolSystem
    digest: str
    own_bet: int | None
    play_money: bool = False
    name: SystemName | None = None  # if it is saved


class IfItWins(Struct, frozen=True):
    """One of the system's horses in the last leg, with the rows that the system has if it wins."""

    number: int
    name: str
    rows: dict[int, int]  # the system's, by legs right, in each paying tier
    top_dividend: Money | None  # ATG's figure for one row. The lower tiers' are not known until the end

    @property
    def pays(self) -> Money | None:
        """Return what the system gets in the top tier if this horse wins, or None if the dividend is not known."""
        rows = self.rows[max(self.rows)]
        return None if rows and self.top_dividend is None else rows * (self.top_dividend or 0)


class Standing(Struct, frozen=True):
    legs: tuple[bool, ...]  # whether the best row is right, in each leg that has been run
    alive: dict[int, int]  # rows, by the most legs that they can still have right, in each paying tier
    most_right: int  # on the best row, of the legs that have been run
    last_leg: tuple[IfItWins, ...] = ()  # when only that is left: the horses on rows that are alive


class RoundSoFar(Struct, frozen=True):
    event: Event
    run: tuple[Finish, ...]  # the legs that have been run
    progress: Progress | None  # the pool's figures, until the round has ended
    dividends: dict[int, Money]  # for one row, by legs right, once it has
    systems: tuple[tuple[HeldSystem, Standing], ...]

    def paid(self, standing: Standing) -> Money:
        return sum(standing.alive.get(right, 0) * amount for right, amount in self.dividends.items())


def so_far(event: Event, held: Iterable[HeldSystem]) -> RoundSoFar:
    result, progress = event.get(RoundResult), None if event.ended else event.get(Progress)
    systems = tuple((each, standing(each.system, event)) for each in held)
    return RoundSoFar(event, finished_legs(event), progress, result.dividends if result else {}, systems)


def stage(event: Event) -> str:
    """Return a key that changes whenever a system's standing may have. It is empty until a leg has been run."""
    card, known = event.get(Card), event.versions(RoundResult if event.ended else Progress)
    if not (card and (event.ended or finished_legs(event))):
        return ""
    scratched = sum(len(race.scratched) for race in card.races)
    return f"{known[-1].kind.kind}/{known[-1].at.isoformat()}/{scratched}"


def standing(system: PoolSystem, event: Event) -> Standing:
    card, run, legs = event.get(Card), finished_legs(event), legs_so_far(event)
    assert card is not None
    progress = (None if event.ended else event.get(Progress)) or Progress(())
    tiers, sizes = rules_of(system.game, system.day).tiers, picks_marked(system.coupons)
    right = np.array([picks_right(system.coupons, leg, finish) for leg, finish in enumerate(legs)])

    def by_tier(rows: list[int]) -> dict[int, int]:
        return {tier: rows[len(legs) - tier] for tier in tiers}

    last_leg = []
    if len(run) == len(legs) - 1:
        before = by_legs_wrong(right[:-1], sizes[:-1] - right[:-1], len(tiers) - 1).sum(axis=0)
        alive = [coupon for coupon, can_pay in zip(system.coupons, before, strict=True) if can_pay]
        ours = {n for marked in {(c.picks[-1], c.reserves[-1]) for c in alive} for n in running(*marked, legs[-1])}
        for number in sorted(ours):
            right_then = np.vstack([right[:-1], picks_right(system.coupons, -1, replace(legs[-1], winners=(number,)))])
            rows = by_tier(rows_by_legs_wrong(system.coupons, right_then))
            last_leg.append(IfItWins(number, card.races[-1].name_of(number), rows, progress.if_wins.get(number)))
    hits = best_row(right[: len(run)])
    return Standing(hits, by_tier(rows_by_legs_wrong(system.coupons, right)), sum(hits), tuple(last_leg))


def awaits_last_leg(event: Event) -> bool:
    card = event.get(Card)
    return card is not None and not event.ended and len(finished_legs(event)) == len(card.races) - 1


def top_prize_horses(system: PoolSystem, event: Event) -> list[IfItWins]:
    """Return the horses whose win gives a row with every leg right, once only the last leg is left."""
    last_leg = standing(system, event).last_leg if awaits_last_leg(event) else ()
    return [horse for horse in last_leg if horse.rows[len(system.legs)]]
