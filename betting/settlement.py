"""Settling fixed-odds wagers as bookmakers do, and their closing-line value."""

from collections.abc import Callable, Collection, Mapping
from datetime import date, datetime, timedelta
from fractions import Fraction
from math import prod

from betting.events import Event
from betting.facts import Score
from betting.odds import exact
from betting.prices import closing_books, consensus
from betting.wagers import Leg, LegOutcome, Outcome, Wager

MOVED = timedelta(hours=48)
ABANDONED = timedelta(days=14)


def closing_value(leg: Leg, event: Event) -> float | None:
    """Odds taken x the margin-free closing probability - 1. None where that line has no closing price."""
    chances = consensus(closing_books(event), leg.pick.market, leg.pick.line)
    if chances is None or leg.odds is None:
        return None
    return leg.odds * chances[leg.pick.place] - 1


def settle(
    wager: Wager,
    events: Mapping[int, Event],
    abandoned: Collection[int] = (),
    value_at_close: Callable[[Leg, Event], float | None] = closing_value,
) -> Outcome | None:
    """None while any leg is undecided. A void leg counts as odds of 1."""
    paid, legs, standing = Fraction(1), [], []
    for leg in wager.legs:
        event = events[leg.event]
        if reason := _why_void(leg, wager.priced_at, event, abandoned):
            legs.append(LegOutcome(reason, 1))
        elif score := event.get(Score):
            share = leg.pick.returns(exact(leg.odds or 0), score.home, score.away)
            paid *= share
            legs.append(LegOutcome(f"{score.home}-{score.away}", float(share)))
            standing.append(value_at_close(leg, event))
        else:
            return None
    values = [value for value in standing if value is not None]
    clv = prod(1 + value for value in values) - 1 if values and len(values) == len(standing) else None
    return Outcome(paid.as_integer_ratio(), tuple(legs), clv, void=not standing)


def _why_void(leg: Leg, priced_at: datetime, event: Event, abandoned: Collection[int]) -> str | None:
    score = event.get(Score)
    if abs(event.start - leg.start) > MOVED:
        return "moved"
    if event.start < priced_at:  # it was listed with too late a start
        return "already started"
    if score and score.awarded:
        return "awarded"
    return "not played" if event.id in abandoned else None


def is_abandoned(event: Event, read_at: datetime | None, last_result: date | None) -> bool:
    """It has no result, though its source, read long afterwards, has later ones. A silent source voids nothing."""
    if event.ended or read_at is None or last_result is None:
        return False
    return read_at >= event.start + ABANDONED and last_result > event.day
