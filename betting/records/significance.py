"""How often a bettor with no skill does as well: one whose picks win exactly as often as the market said."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import erfc, log, prod, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from betting.bets.wagers import Bet, PoolSystem
from betting.records.record import linked

Floats = NDArray[np.float64]

MOST_WAYS = 4096  # in which linked bets can end; where there are more, this many are drawn
ROUNDING = 0.01  # of prices: a steady drift smaller than this is no sign of anything


class Ticket(NamedTuple):
    """A bet that pays its prize if all of its picks win, and else nothing."""

    events: list[object]
    chances: list[float]
    prize: float
    paid: float


def on_results(played: Sequence[Bet]) -> float | None:
    """Return the chance of winning as much with no skill, or None if the market's chances of these bets are unknown."""
    tickets = [ticket for bet in played for ticket in _tickets(bet)]
    if not tickets:
        return None
    groups = linked([ticket.events for ticket in tickets])
    alone = np.bincount(groups)[groups] == 1
    prizes = np.array([ticket.prize for ticket in tickets])
    wins = np.array([prod(ticket.chances) for ticket in tickets])[alone]
    payouts = [np.column_stack([np.zeros_like(wins), prizes[alone]]).ravel()]
    chances = [np.column_stack([1 - wins, wins]).ravel()]
    together = defaultdict(list)
    for place in np.flatnonzero(~alone):
        together[groups[place]].append(tickets[place])
    for payout, chance in map(_ways, together.values()):
        payouts.append(payout)
        chances.append(chance)
    sizes = np.array([2] * len(wins) + [len(payout) for payout in payouts[1:]])
    paid = sum(ticket.paid for ticket in tickets) - prizes.min() / 2  # half a step down, so that a tie counts
    return _tail(np.concatenate(payouts), np.concatenate(chances), sizes, paid)


def on_closing_prices(played: Sequence[Bet]) -> float | None:
    """Return the chance of the market moving as far towards the picks.

    With no skill, it moves away from them as readily.
    """
    moves, events = [], []
    for bet in played:
        wager, outcome = bet.wager, bet.outcome
        if outcome is None or outcome.clv is None or isinstance(wager, PoolSystem):
            continue
        legs = wager.legs
        whole = len(legs) == 1 or all(leg.returns != 1 for leg in outcome.legs)  # the CLV leaves out a void leg
        if whole and (worth := prod([leg.odds * (leg.fair or 0) for leg in legs])):
            moves.append((1 + outcome.clv) / worth - 1)
            events.append(wager.events)
    if not moves:
        return None
    spread = np.square(np.bincount(linked(events), moves)).sum() + len(moves) * ROUNDING**2
    return above(sum(moves) / sqrt(spread))


def above(deviations: float) -> float:
    """Return the normal distribution's upper tail."""
    return erfc(deviations / sqrt(2)) / 2


def _tickets(bet: Bet) -> Iterator[Ticket]:
    """Yield a settled bet as tickets.

    Pushed and void legs stay as they were. A pool's dividends are not known beforehand, so its legs are counted.
    """
    assert bet.outcome
    if isinstance(bet.wager, PoolSystem):
        for place, (race, ended) in enumerate(zip(bet.wager.legs, bet.outcome.legs, strict=True)):
            if 0 < race.share < 1:
                yield Ticket([(bet.wager.event, place)], [race.share], 1.0, ended.returns)
        return
    ticket_events: list[object] = []
    chances, prize, paid = [], float(bet.stake), float(bet.stake)
    for leg, ended in zip(bet.wager.legs, bet.outcome.legs, strict=True):
        if ended.returns != 1:
            if not leg.fair:
                return
            ticket_events.append(leg.event)
            chances.append(leg.fair)
            prize, paid = prize * leg.odds, paid * ended.returns
    if chances and prize:
        yield Ticket(ticket_events, chances, prize, paid)


def _ways(tickets: Sequence[Ticket]) -> tuple[Floats, Floats]:
    """Return what linked tickets can pay, and how likely each sum is.

    One draw from 0 to 1 decides each event, and a pick wins if it falls below the pick's chance. Different picks in one
    match thus win together as often as they can, which gives luck the benefit of the doubt.
    """
    cuts: dict[object, set[float]] = defaultdict(lambda: {0.0, 1.0})
    for ticket in tickets:
        for event, chance in zip(ticket.events, ticket.chances, strict=True):
            cuts[event].add(chance)
    shape = [len(points) - 1 for points in cuts.values()]
    if prod(shape) > MOST_WAYS:
        draws = dict(zip(cuts, np.random.default_rng(0).random((len(cuts), MOST_WAYS)), strict=True))
        likelihood = np.full(MOST_WAYS, 1 / MOST_WAYS)
    else:
        draws, likelihood = {}, np.ones(prod(shape))
        for event, band in zip(cuts, np.indices(shape).reshape(len(shape), -1), strict=True):
            edges = np.array(sorted(cuts[event]))
            draws[event] = edges[band]
            likelihood *= edges[band + 1] - draws[event]
    payouts = np.zeros_like(likelihood)
    for ticket in tickets:
        won = (draws[event] < chance for event, chance in zip(ticket.events, ticket.chances, strict=True))
        payouts += prod(won, start=ticket.prize)
    return payouts, likelihood


def _tail(payouts: Floats, chances: Floats, sizes: NDArray[np.intp], paid: float) -> float:
    """Return the chance that independent groups, each with `sizes` ways to end, together pay this much or more.

    This uses the saddlepoint method, which unlike the normal curve holds for long shots, and unlike drawing is quick
    far out.
    """
    starts = np.cumsum(sizes) - sizes
    best = np.maximum.reduceat(payouts, starts)
    short, target = payouts - np.repeat(best, sizes), paid - best.sum()  # of the best, so that nothing overflows
    if target >= 0:
        return float(np.add.reduceat(chances * (short == 0), starts).prod())

    def cumulants(tilt: float) -> tuple[float, float, float]:
        weights = chances * np.exp(tilt * short)
        mass, first, second = (np.add.reduceat(each, starts) for each in (weights, weights * short, weights * short**2))
        return np.log(mass).sum(), (first / mass).sum(), (second / mass - (first / mass) ** 2).sum()

    tilt, low, high = 0.0, 0.0, np.inf
    level, mean, variance = cumulants(tilt)
    if (deviations := (target - mean) / sqrt(variance)) < 0.1:
        return above(deviations)
    for _ in range(100):  # Newton's method, kept within what is known of the root
        if abs(target - mean) < 1e-6 * sqrt(max(variance, 0)):
            break
        low, high = (tilt, high) if mean < target else (low, tilt)
        step = tilt + (target - mean) / variance if variance > 0 else high
        tilt = step if low < step < high else (low + high) / 2
        level, mean, variance = cumulants(tilt)
    root = sqrt(2 * (tilt * target - level))
    return above(root + log(tilt * sqrt(variance) / root) / root)
