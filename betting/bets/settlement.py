"""Settling fixed-odds wagers as bookmakers do, and their closing-line value."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from math import prod

from msgspec.structs import replace

from betting.bets.outcomes import LegOutcome, Outcome, Void
from betting.bets.wagers import FixedOddsWager, Leg, Wager
from betting.events.events import Event
from betting.events.facts import Schedule, Score
from betting.prices.odds import exact
from betting.prices.prices import books_to_beat, consensus
from betting.prices.quotes import MarketOdds

MOVED = timedelta(hours=48)
ABANDONED = timedelta(days=14)

Settle = Callable[[Wager, Mapping[int, Event], Collection[int]], Outcome | None]


def closing_value(leg: Leg, close: Sequence[MarketOdds]) -> float | None:
    """Odds taken x the margin-free closing probability - 1. None where that line has no closing price."""
    chances = consensus(close, leg.pick.market, leg.pick.line)
    return None if chances is None else leg.odds * chances[leg.pick.place] - 1


def settle(
    wager: Wager,
    events: Mapping[int, Event],
    abandoned: Collection[int] = (),
    value_at_close: Callable[[Leg, Sequence[MarketOdds]], float | None] = closing_value,
) -> Outcome | None:
    """None while any leg is undecided. A void leg counts as odds of 1."""
    assert isinstance(wager, FixedOddsWager)
    paid, legs, standing, starts = Fraction(1), [], [], []
    for leg in wager.legs:
        event = events[leg.event]
        score = event.get(Score)
        if reason := _why_void(leg, wager.priced_at, event, abandoned):
            legs.append(LegOutcome(1, (score.home, score.away) if score else None, void=reason))
        elif score:
            share = leg.pick.returns(exact(leg.odds), score.home, score.away)
            paid *= share
            legs.append(LegOutcome(float(share), (score.home, score.away)))
            standing.append(value_at_close(leg, books_to_beat(event, wager.bookmaker, wager.priced_at)))
        else:
            return None
        if reason in (None, Void.STARTED):
            starts.append(event.start)
    values = [value for value in standing if value is not None]
    clv = prod(1 + value for value in values) - 1 if values and len(values) == len(standing) else None
    began_at = min((start for start in starts if start < wager.start), default=None)
    return Outcome(paid.as_integer_ratio(), tuple(legs), clv, void=not standing, began_at=began_at)


def settle_again(
    rule: Settle, wager: Wager, events: Mapping[int, Event], abandoned: Collection[int], earlier: Outcome | None
) -> Outcome | None:
    """By a sport's rule, but a leg that its date made void before it had a score stays void.

    Its match may have been tipped anew since. A void that came with a score is corrected like any other result.
    """
    legs = enumerate(earlier.legs if earlier and isinstance(wager, FixedOddsWager) else ())
    final = {place: leg for place, leg in legs if leg.void in (Void.MOVED, Void.STARTED) and leg.score is None}
    if len(final) == len(wager.legs):
        return earlier
    outcome = rule(wager, events, {*abandoned, *(wager.events[place] for place in final)})
    return outcome and replace(outcome, legs=tuple(final.get(place, leg) for place, leg in enumerate(outcome.legs)))


def has_moved(leg: Leg, start: datetime) -> bool:
    """So far that a bet on it is void."""
    return abs(start - leg.start) > MOVED


def _why_void(leg: Leg, priced_at: datetime, event: Event, abandoned: Collection[int]) -> Void | None:
    score = event.get(Score)
    if has_moved(leg, event.start):
        return Void.MOVED
    if event.start < priced_at:  # it was listed with too late a start
        return Void.STARTED
    if score and score.awarded:
        return Void.WITHDRAWN if score.withdrawn else Void.AWARDED
    if (schedule := event.get(Schedule)) and schedule.cancelled:
        return Void.CANCELLED
    return Void.NOT_PLAYED if event.id in abandoned else None


def is_abandoned(event: Event, read_at: datetime | None, last_result: date | None) -> bool:
    """It still has no result 14 days on, although later matches have theirs. A source that is down voids nothing."""
    if event.ended or read_at is None or last_result is None:
        return False
    return read_at >= event.start + ABANDONED and last_result > event.day
