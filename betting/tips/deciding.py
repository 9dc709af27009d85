"""The one place that decides what is tipped, and where each tip can still be had. Backtests replay it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from betting.bets.settlement import has_moved
from betting.bets.wagers import Bet, FixedOddsWager, Tip, Wager
from betting.forecasts.board import Board
from betting.tips.availability import Availability
from betting.tips.journal import Back, Gone, Why
from betting.tips.strategies import Strategy


@dataclass(frozen=True, slots=True)
class OpenTip:
    """A published tip whose events have yet to start."""

    wager: Wager  # as it was published
    availability: Availability


@dataclass
class Decision:
    """Tips go by their ids."""

    published: list[tuple[Tip, Availability]] = field(default_factory=list)  # the earliest start first
    repriced: dict[int, Availability] = field(default_factory=dict)
    entries: list[tuple[int, Gone | Back]] = field(default_factory=list)  # for the journal
    closed: list[int] = field(default_factory=list)  # they have started
    next_at: datetime | None = None  # time alone can change something then, so every event is to be decided again


def decide(
    strategy: Strategy,
    board: Board,
    changed: Set[int],
    record: Sequence[Bet],
    open_tips: Mapping[int, OpenTip],
    lead_time: timedelta = timedelta(0),
) -> Decision:
    """Only the `changed` events are priced again. No tip is published later than `lead_time` before its start.

    `record` is the strategy's own, oldest first, from `Strategy.remembers_from` on.
    """
    decision = Decision()
    void = [bet.wager for bet in record if bet.outcome and bet.outcome.void]
    for number, tip in open_tips.items():
        if not all(event in board.events for event in tip.wager.events):
            decision.closed.append(number)
        elif tip.wager in void:  # for good, though its match may move back and be tipped anew
            start = min(board.events[event].start for event in tip.wager.events)
            _reprice(decision, number, tip, Availability(start, gone=Why.MOVED))
        elif not changed.isdisjoint(tip.wager.events):
            _reprice(decision, number, tip, _availability(strategy, board, tip.wager, tip.availability))
    tippable = {n: e for n, e in board.events.items() if e.start > board.now + lead_time and not e.called_off}
    shown = replace(board, events=tippable)
    for new in sorted(strategy.tips(shown, changed & tippable.keys(), record), key=lambda new: new.wager.start):
        decision.published.append((new, _availability(strategy, board, new.wager, Availability(new.wager.start))))

    standing = {number: tip.availability for number, tip in open_tips.items()} | decision.repriced
    expiries = [each.expires_at for each in (*standing.values(), *(each for _, each in decision.published))]
    decision.next_at = min((at for at in (*expiries, *strategy.times(shown)) if at and at > board.now), default=None)
    return decision


def _reprice(decision: Decision, number: int, tip: OpenTip, now: Availability) -> None:
    was = tip.availability
    if now.offers or now != was:  # a system's offer stays the same when its card changes
        decision.repriced[number] = now
    if now.gone and not was.gone:
        decision.entries.append((number, Gone(now.gone)))
    elif was.gone and not now.gone:
        decision.entries.append((number, Back()))


def _availability(strategy: Strategy, board: Board, wager: Wager, was: Availability) -> Availability:
    events = [board.events[event] for event in wager.events]
    start = min(event.start for event in events)
    if any(event.called_off for event in events):
        return Availability(start, gone=Why.POSTPONED)
    if isinstance(wager, FixedOddsWager) and any(
        has_moved(leg, event.start) for event, leg in zip(events, wager.legs, strict=True)
    ):
        return Availability(start, gone=Why.MOVED)
    return strategy.availability(wager, board, was)
