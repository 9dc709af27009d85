"""From a round and its forecast to a system."""

from collections.abc import Iterable
from datetime import datetime

from betting.events import Event
from betting.forecasts import Forecast
from betting.money import Money
from betting.pools.facts import Card, RoundForecast, Shares
from betting.pools.games import GAMES, rules_of
from betting.pools.payouts import Pool, expected_payout
from betting.pools.pickers import picker_named, ranked, rows_of
from betting.wagers import PoolLeg, PoolSystem

SATURDAY = 5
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
    if shares is None:
        return Pool(rules, chances, chances, rules.usual_turnover)
    backed = [ours | (shares.among(leg, card.races[leg]) or {}) for leg, ours in enumerate(chances)]
    turnover = shares.turnover if shares.final and shares.turnover else max(shares.turnover, rules.usual_turnover)
    return Pool(rules, chances, backed, turnover, shares.jackpot)


def system(event: Event, pool: Pool, budget: Money, picker: str, now: datetime) -> PoolSystem:
    """Raises UserError for a budget or a picker that cannot be had."""
    card = event.get(Card)
    assert card is not None
    picks = picker_named(picker)(pool, pool.rules.rows_for(budget))
    venue = " & ".join(dict.fromkeys(race.track for race in card.races))
    parts = zip(card.races, pool.chances, pool.shares, picks, strict=True)
    legs = tuple(
        PoolLeg(
            tuple(picked),
            chance=sum(chances[number] for number in picked),
            share=sum(shares[number] for number in picked),
            reserves=tuple(number for number in ranked(chances) if number not in picked)[:RESERVES],
            name=race.name_of(picked[0]) if len(picked) == 1 else "",
        )
        for race, chances, shares, picked in parts
    )
    cost = rows_of(picks) * pool.rules.row
    priced_at = max((known.at for known in event.versions(Shares)), default=now)
    edge = expected_payout(pool, picks) / cost - 1
    return PoolSystem(
        event.id, event.key, event.competition, venue, event.day, event.start, legs, priced_at, edge, cost
    )


def saturdays(events: Iterable[Event]) -> list[Event]:
    """Each Saturday's main round: V75, or V85 where that runs in its place. One in Sweden goes before one abroad."""

    def precedence(event: Event) -> tuple[bool, str, datetime]:
        card = event.get(Card)
        return not card or card.races[0].country != "SE", event.competition, event.start

    rivals = [event for event in events if event.day.weekday() == SATURDAY and event.competition in ("V75", "V85")]
    return list({event.day: event for event in sorted(rivals, key=precedence, reverse=True)}.values())


def next_round(game: str, events: Iterable[Event]) -> Event | None:
    events = list(events)
    rounds = [event for event in events if event.competition == game] + (saturdays(events) if game == "V75" else [])
    return min(rounds, key=lambda event: event.start, default=None)
