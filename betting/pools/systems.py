"""From a round and its forecast to a system."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache

import numpy as np

from betting.bets.money import Money
from betting.bets.wagers import Coupon, PoolLeg, PoolSystem
from betting.errors import UserError
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from betting.pools.choices import NO_CHOICES, ChoiceProblem, Choices, Horse, Impossible, check_on_card
from betting.pools.claims import claimed
from betting.pools.facts import Card, RoundForecast, Shares
from betting.pools.games import GAMES, SATURDAY, rules_of
from betting.pools.payouts import Estimate, Picks, Pool, estimate
from betting.pools.pickers import REDUCING, picker_named, ranked
from betting.pools.reduction import is_below, locked_rows
from betting.pools.turnover import closing_turnover

RESERVES = 2  # a leg, on ATG's coupon


def pool_of(event: Event, forecast: Forecast | None) -> Pool | None:
    """Return the round's pool, or None unless it is a game that we play with a forecast runner in every leg."""
    card, shares = event.get(Card), event.get(Shares)
    if event.competition not in GAMES or card is None or not isinstance(forecast, RoundForecast):
        return None
    chances = [forecast.among(leg, race) for leg, race in enumerate(card.races)]
    if not all(chances):
        return None
    rules = rules_of(event.competition, event.day)
    shares = shares or Shares(({},) * rules.legs)
    backed = []
    for leg, ours in enumerate(chances):  # a horse that the forecast lacks is left out until the next one
        theirs = shares.among(leg, card.races[leg]) or {}
        backed.append({number: theirs.get(number, chance) for number, chance in ours.items()})
    turnover = closing_turnover(rules, event.day, shares, event.start - (shares_read_at(event) or event.start))
    return Pool(rules, chances, backed, turnover, shares.jackpot)


def shares_read_at(event: Event) -> datetime | None:
    """Return when the shares were last read, or None while nobody has bet."""
    versions = event.versions(Shares)
    return versions[-1].at if versions else None


def jackpot_of(event: Event) -> Money:
    shares = event.get(Shares)
    return shares.jackpot if shares else 0


def system(
    event: Event, pool: Pool, budget: Money, picker: str, now: datetime, choices: Choices = NO_CHOICES
) -> PoolSystem:
    """Build a system for a round from a budget, a picker and the player's choices.

    Conditions make it a reduced system whatever the picker, and so does a frame that costs more than the budget. Raise
    UserError for a budget or a picker that cannot be had, and its subclass Impossible for such choices.
    """
    card, shares, pick = event.get(Card), event.get(Shares), picker_named(picker)
    assert card is not None
    check_on_card(choices.excluded, [[starter.number for starter in race.starters] for race in card.races])
    rows = rows_for(pool, budget, choices)
    picked = (picker_named(REDUCING) if must_reduce(choices, rows) else pick)(pool, rows, choices)
    coupons = _coupons(pool, picked, choices, rows)
    frame = [sorted(set[int]().union(*leg)) for leg in zip(*picked, strict=True)]
    legs = tuple(
        PoolLeg(
            tuple(numbers),
            chance=sum(chances[number] for number in numbers),
            share=sum(backed[number] for number in numbers),
            name=race.name_of(numbers[0]) if len(numbers) == 1 else "",
        )
        for race, chances, backed, numbers in zip(card.races, pool.chances, pool.shares, frame, strict=True)
    )
    cost, expected = sum(each.rows * each.multiplier for each in coupons) * pool.rules.row, _estimate(pool, coupons)
    filled = shares.turnover / pool.turnover if shares else 0
    return PoolSystem(
        *(event.id, event.key, event.competition, card.venue, event.day, event.start, legs),
        priced_at=shares_read_at(event) or now,
        edge=claimed(expected.payout / cost, filled, pool.jackpot > 0) - 1,
        cost=cost,
        coupons=coupons,
        chance=sum(map(pool.chance_of, picked)),
        top_dividend=expected.top_dividend,
        jackpot=pool.jackpot,
        filled=filled,
    )


def rows_for(pool: Pool, budget: Money, choices: Choices) -> int:
    """Return the rows that a budget buys, which are fewer if every row is multiplied."""
    rules, times = pool.rules, choices.multiplier.times
    if times not in rules.multipliers:
        allowed = ", ".join(map(str, rules.multipliers))
        raise UserError("The multiplier in {game} is one of {allowed}.", game=rules.game, allowed=allowed)
    if rules.rows_for(budget) < times:
        raise UserError("The budget does not buy one row {times} times.", times=times)
    return rules.rows_for(budget) // (1 if choices.multiplier.below else times)


def must_reduce(choices: Choices, rows: int) -> bool:
    return bool(choices.conditions or choices.multiplier.below) or locked_rows(choices) > rows


def rows_by_horse(coupons: Sequence[Coupon]) -> list[Counter[int]]:
    """Return how many rows each horse is on, leg by leg."""
    rows, legs = [coupon.rows for coupon in coupons], []
    for place in range(len(coupons[0].picks)):
        by_picks = defaultdict[tuple[int, ...], int](int)  # thousands of coupons have only some hundred of these
        for coupon, count in zip(coupons, rows, strict=True):
            by_picks[coupon.picks[place]] += count
        counts = Counter[int]()
        for picks, count in by_picks.items():
            counts.update(dict.fromkeys(picks, count // len(picks)))
        legs.append(counts)
    return legs


def check_reserves(pool: Pool, choices: Choices) -> None:
    check_on_card(choices.reserves, pool.chances)
    for place, horse in enumerate(choices.reserves):
        if horse in choices.excluded:
            raise Impossible(ChoiceProblem.RESERVE_IS_OUT, horse)
        if sum(other.leg == horse.leg for other in choices.reserves[:place]) == RESERVES:
            raise Impossible(ChoiceProblem.RESERVES, horse)


def _coupons(pool: Pool, picked: Sequence[Picks], choices: Choices, rows: int) -> tuple[Coupon, ...]:
    """Return the picks as coupons, with their reserves and multipliers.

    The reserves are the player's own and then the likeliest horses, of those that are neither on the coupon nor
    excluded.
    """
    check_reserves(pool, choices)

    @cache
    def reserves(leg: int, picks: tuple[int, ...]) -> tuple[int, ...]:
        order = dict.fromkeys([*(h.number for h in choices.reserves if h.leg == leg + 1), *ranked(pool.chances[leg])])
        return tuple(n for n in order if n not in picks and Horse(leg + 1, n) not in choices.excluded)[:RESERVES]

    marked, multiplier = [tuple(map(tuple, picks)) for picks in picked], choices.multiplier
    multiplied = np.ones(len(marked), bool)
    if multiplier.below:  # all rows of a coupon are on one side of it
        firsts = np.array([[leg[0] for leg in picks] for picks in marked], np.uint8).T
        multiplied = is_below(pool, firsts, multiplier.below, rows)
    return tuple(
        Coupon(picks, tuple(map(reserves, range(len(picks)), picks)), multiplier.times if is_multiplied else 1)
        for picks, is_multiplied in zip(marked, multiplied.tolist(), strict=True)
    )


def _estimate(pool: Pool, coupons: Sequence[Coupon]) -> Estimate:
    """Estimate what the coupons pay. Coupons with different multipliers are estimated apart."""
    multipliers = {coupon.multiplier for coupon in coupons}
    parts = [estimate(pool, [each.picks for each in coupons if each.multiplier == n], n) for n in multipliers]
    whole = parts[0] if len(parts) == 1 else estimate(pool, [each.picks for each in coupons])
    return Estimate(sum(part.payout for part in parts), whole.top_dividend)


def saturdays(events: Iterable[Event]) -> list[Event]:
    """Return each Saturday's main round: V75, or V85 where that runs in its place.

    One in Sweden goes before one abroad.
    """

    def precedence(event: Event) -> tuple[bool, str, datetime]:
        card = event.get(Card)
        return not card or card.races[0].country != "SE", event.competition, event.start

    rivals = [event for event in events if event.day.weekday() == SATURDAY and event.competition in ("V75", "V85")]
    return list({event.day: event for event in sorted(rivals, key=precedence, reverse=True)}.values())


def rounds_of(game: str, events: Iterable[Event]) -> list[Event]:
    """Return a game's rounds. V75 also stands for Saturday's main round."""
    events = list(events)
    return [event for event in events if event.competition == game] + (saturdays(events) if game == "V75" else [])


def next_round(game: str, events: Iterable[Event]) -> Event | None:
    return min(rounds_of(game, events), key=lambda event: event.start, default=None)
