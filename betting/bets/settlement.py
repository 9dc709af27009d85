"""Settling wagers as bookmakers do, and their closing-line value."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from functools import partial
from math import prod

from betting.bets.outcomes import UNDECIDED, LegOutcome, Outcome, Void
from betting.bets.wagers import JOINED, FixedOddsWager, Leg, PoolSystem, Wager
from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.events.facts import Schedule, Score
from betting.pools import settlement as pool_settlement
from betting.prices import goal_lines, lines
from betting.prices.closing import books_to_beat
from betting.prices.market_view import consensus
from betting.prices.odds import exact
from betting.prices.quotes import MarketOdds

MOVED = timedelta(hours=48)
OVERDUE = timedelta(days=14)


def settle(wager: Wager, events: Mapping[int, Event], unplayed: Mapping[int, Void] | None = None) -> Outcome | None:
    """Return a wager's outcome, or None while it is undecided.

    `unplayed` says why some events will never have a result. A multiple is lost as soon as a leg is, but it has no CLV
    until all its legs have ended.
    """
    if isinstance(wager, PoolSystem):
        return pool_settlement.settle(wager, events, unplayed or ())
    paid, legs, standing, starts = Fraction(1), [], [], []
    for leg in wager.legs:
        event = events.get(leg.event)
        ended = _ending(leg, wager.priced_at, event, unplayed or {})
        if event and ended.score and not ended.void:
            share = _returns(leg, exact(leg.odds), ended.score)
            paid, ended = paid * share, LegOutcome(float(share), ended.score)
            standing.append((leg, event))
        if event and ended.score and ended.void in (None, Void.STARTED):
            starts.append(event.start)
        legs.append(ended)
    is_complete = UNDECIDED not in legs
    if paid and (not is_complete or _needs_new_price(wager.legs, legs)):
        return None
    clv = _clv(wager, standing, provisional=False) if is_complete else None
    provisional = _clv(wager, standing, provisional=True) if is_complete and clv is None else None
    began_at = min((start for start in starts if start < wager.start), default=None)
    ratio = paid.as_integer_ratio()
    return Outcome(ratio, tuple(legs), clv, void=not standing, began_at=began_at, provisional_clv=provisional)


def has_refunded_leg(wager: FixedOddsWager, events: Mapping[int, Event]) -> bool:
    """Say whether a leg is void or pushed, in whole or in half, so that a win does not pay the full odds."""
    ends = ((leg, _ending(leg, wager.priced_at, events.get(leg.event), {})) for leg in wager.legs)
    return any(_refund(leg, ended) for leg, ended in ends)


def _ending(leg: Leg, priced_at: datetime, event: Event | None, unplayed: Mapping[int, Void]) -> LegOutcome:
    """Return a leg's score and why it is void, as far as they are known."""
    if event is None:
        return UNDECIDED
    if score := event.score:
        return LegOutcome(1, (score.home, score.away), void=_why_void_played(leg, priced_at, event, score))
    return LegOutcome(1, void=unplayed.get(leg.event) or _why_void_unplayed(leg, event))


def _refund(leg: Leg, ended: LegOutcome) -> Fraction:
    """Return the share of a leg's stake that comes back as neither won nor lost."""
    return _returns(leg, Fraction(0), ended.score) if ended.score and not ended.void else Fraction(bool(ended.void))


def _returns(leg: Leg, odds: Fraction, score: tuple[int, int]) -> Fraction:
    return competition_of(leg.competition).rules.returns(leg.pick, odds, *score)


def _needs_new_price(legs: Sequence[Leg], ends: Sequence[LegOutcome]) -> bool:
    """Say whether a leg that shares its price is void or pushed. Only the bookmaker knows what the others then pay."""
    refunds = []
    for leg, ended in zip(legs, ends, strict=True):
        refunds.append(_refund(leg, ended))
        if leg.odds == JOINED:
            continue
        if len(refunds) > 1 and 0 < sum(refunds) < len(refunds):
            return True
        refunds = []
    return False


def _clv(wager: FixedOddsWager, standing: Sequence[tuple[Leg, Event]], *, provisional: bool) -> float | None:
    """Return the closing-line value of the legs that stand, if the close prices them all.

    It does not price two picks of one match, as their chances depend on each other.
    """
    if len({leg.event for leg, _ in standing}) < len(standing):
        return None
    close = partial(books_to_beat, taken_from=wager.bookmaker, priced_at=wager.priced_at, provisional=provisional)
    values = [value for leg, event in standing if (value := closing_value(leg, close(event))) is not None]
    return prod(1 + value for value in values) - 1 if values and len(values) == len(standing) else None


def closing_value(leg: Leg, close: Sequence[MarketOdds]) -> float | None:
    """Return the odds taken x the margin-free closing probability - 1, or None if the close cannot price the pick."""
    pick, scatter = leg.pick, competition_of(leg.competition).rules.scatter
    if chances := consensus(close, pick.parts[0].market, pick.line):
        return leg.odds * sum(chances[part.place] for part in pick.parts) - 1
    if pick.line is None:
        return None
    chance = (
        lines.chance_at_moved_line(pick, close, scatter) if scatter else goal_lines.chance_at_moved_line(pick, close)
    )
    return None if chance is None else leg.odds * chance - 1


def has_moved(leg: Leg, start: datetime) -> bool:
    """Say whether a match that is played at this start has moved so far that the leg is void."""
    return abs(start - leg.start) > MOVED


def _why_void_played(leg: Leg, priced_at: datetime, event: Event, score: Score) -> Void | None:
    if has_moved(leg, event.start):
        return Void.MOVED
    if event.start < priced_at:  # it was listed with too late a start
        return Void.STARTED
    if score.abandoned:
        return Void.ABANDONED
    if score.awarded:
        return Void.WITHDRAWN if score.withdrawn else Void.AWARDED
    return None


def _why_void_unplayed(leg: Leg, event: Event) -> Void | None:
    """Return why a leg with no score is void, or None if it is not.

    A listed start can be wrong, or can move back, so it voids nothing until the 48 hours are over.
    """
    if (schedule := event.get(Schedule)) and schedule.cancelled:
        return Void.CANCELLED
    if event.instant <= leg.start + MOVED:
        return None
    if has_moved(leg, event.start):
        return Void.MOVED
    return Void.NOT_PLAYED if event.called_off else None


def is_overdue(event: Event, read_at: datetime | None, last_result: date | None) -> bool:
    """Say whether an event still has no result 14 days on, although later matches have theirs or it is a cup's.

    A source that is down voids nothing. A cup may have no later match, but its source is asked about the very day.
    """
    if event.ended or read_at is None or read_at < event.start + OVERDUE:
        return False
    return not competition_of(event.competition).has_models or (last_result or date.min) > event.day
