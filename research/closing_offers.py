"""Where history holds only closing prices, a backtest is offered them just before the start."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from betting.events.events import Event, EventHistory, FactVersion
from betting.events.facts import Role
from betting.prices.quotes import FeedQuotes, Prices
from betting.sport import Sport

AT_THE_OFF = timedelta(seconds=1)  # before the start
ROUND = 3  # days either side


def offered_at_closing(
    sport: Sport, histories: Sequence[EventHistory], final: Mapping[int, Event]
) -> dict[int, EventHistory]:
    """Return the histories that get their closing prices as an offer, by id.

    A match with no price in a priced round stays without one.
    """
    priced = {each.id for each in histories if any(at < final[each.id].start for at in each.price_changes)}
    priced_days = {(final[number].competition, final[number].day) for number in priced if sport.rules}
    priced_rounds = {(league, day + timedelta(gap)) for league, day in priced_days for gap in range(-ROUND, ROUND + 1)}
    offered = {}
    for history in histories:
        event = final[history.id]
        if event.id in priced or (event.competition, event.day) in priced_rounds:
            continue
        if with_offer := _with_closing_as_price(history, event):
            offered[event.id] = with_offer
    return offered


def _with_closing_as_price(history: EventHistory, event: Event) -> EventHistory | None:
    at, facts, quotes = event.start - AT_THE_OFF, [], []
    for known in history.facts:
        price = known.fact.as_price() if known.kind.role is Role.CLOSING else None
        if isinstance(price, Prices):
            quotes.append(FeedQuotes.of(price, at, known.origin, rank=known.rank))
        elif price:
            facts.append(FactVersion.of(price, at, known.origin, known.rank))
    if not (facts or quotes):
        return None
    every_fact = sorted([*history.facts, *facts], key=lambda known: known.at)
    return replace(history, facts=every_fact, quotes=[*quotes, *history.quotes])
