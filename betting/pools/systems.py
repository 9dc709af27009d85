"""From a round and its forecast to a system."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache

from betting.bets.money import Money
from betting.bets.wagers import Coupon, PoolLeg, PoolSystem
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from betting.pools.choices import NO_CHOICES, Choices, Horse, check_on_card
from betting.pools.claims import claimed
from betting.pools.facts import Card, RoundForecast, Shares
from betting.pools.games import GAMES, SATURDAY, rules_of
from betting.pools.payouts import Picks, Pool, estimate
from betting.pools.pickers import REDUCING, picker_named, ranked, rows_of
from betting.pools.turnover import closing_turnover

RESERVES = 2  # a leg, on ATG's coupon


def pool_of(event: Event, forecast: Forecast | None) -> Pool | None:
    """None unless it is a game that we play, with a forecast runner in every leg."""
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
    """None while nobody has bet."""
    versions = event.versions(Shares)
    return versions[-1].at if versions else None


def jackpot_of(event: Event) -> Money:
    shares = event.get(Shares)
    return shares.jackpot if shares else 0


def system(
    event: Event, pool: Pool, budget: Money, picker: str, now: datetime, choices: Choices = NO_CHOICES
) -> PoolSystem:
    """Conditions make it a reduced system, whatever the picker.

    Raises UserError for a budget or a picker that cannot be had, and its subclass Impossible for such choices.
    """
    card, shares, pick = event.get(Card), event.get(Shares), picker_named(picker)
    assert card is not None
    check_on_card(choices.excluded, [[starter.number for starter in race.starters] for race in card.races])
    picked = (picker_named(REDUCING) if choices.conditions else pick)(pool, pool.rules.rows_for(budget), choices)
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
    cost, expected = sum(map(rows_of, picked)) * pool.rules.row, estimate(pool, picked)
    filled = shares.turnover / pool.turnover if shares else 0
    return PoolSystem(
        *(event.id, event.key, event.competition, card.venue, event.day, event.start, legs),
        priced_at=shares_read_at(event) or now,
        edge=claimed(expected.payout / cost, filled, pool.jackpot > 0) - 1,
        cost=cost,
        coupons=_with_reserves(pool, picked, choices),
        chance=sum(map(pool.chance_of, picked)),
        top_dividend=expected.top_dividend,
        jackpot=pool.jackpot,
        filled=filled,
    )


def _with_reserves(pool: Pool, picked: Sequence[Picks], choices: Choices) -> tuple[Coupon, ...]:
    """On each coupon, the likeliest horses that are neither on it nor excluded."""

    @cache
    def reserves(leg: int, picks: tuple[int, ...]) -> tuple[int, ...]:
        spare = (n for n in ranked(pool.chances[leg]) if n not in picks and Horse(leg + 1, n) not in choices.excluded)
        return tuple(spare)[:RESERVES]

    marked = (tuple(map(tuple, picks)) for picks in picked)
    return tuple(Coupon(picks, tuple(map(reserves, range(len(picks)), picks))) for picks in marked)


def saturdays(events: Iterable[Event]) -> list[Event]:
    """Each Saturday's main round: V75, or V85 where that runs in its place. One in Sweden goes before one abroad."""

    def precedence(event: Event) -> tuple[bool, str, datetime]:
        card = event.get(Card)
        return not card or card.races[0].country != "SE", event.competition, event.start

    rivals = [event for event in events if event.day.weekday() == SATURDAY and event.competition in ("V75", "V85")]
    return list({event.day: event for event in sorted(rivals, key=precedence, reverse=True)}.values())


def rounds_of(game: str, events: Iterable[Event]) -> list[Event]:
    """V75 also stands for Saturday's main round."""
    events = list(events)
    return [event for event in events if event.competition == game] + (saturdays(events) if game == "V75" else [])


def next_round(game: str, events: Iterable[Event]) -> Event | None:
    return min(rounds_of(game, events), key=lambda event: event.start, default=None)
