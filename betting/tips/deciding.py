"""The one place that decides what is tipped, and where each tip can still be had. Backtests replay it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import timedelta

from betting.bets.settlement import has_moved
from betting.bets.wagers import Bet, FixedOddsWager, PoolSystem, Tip, Wager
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
    """The tips to publish, reprice and close. Those that are already published are named by their ids."""

    published: list[tuple[Tip, Availability]] = field(default_factory=list)  # the earliest start first
    repriced: dict[int, Availability] = field(default_factory=dict)
    entries: list[tuple[int, Gone | Back]] = field(default_factory=list)  # for the journal
    closed: list[int] = field(default_factory=list)  # they have started


def decide(
    strategy: Strategy,
    board: Board,
    changed: Set[int],
    record: Sequence[Bet],
    open_tips: Mapping[int, OpenTip],
    lead_time: timedelta = timedelta(0),
) -> Decision:
    """Decide which tips to publish, and how the open ones now stand.

    Only the `changed` events are priced again. No tip is published later than `lead_time` before its start. `record` is
    the strategy's own, oldest first, from `Strategy.remembers_from` on.
    """
    decision = Decision()
    void = [bet.wager for bet in record if bet.outcome and bet.outcome.void]
    for number, tip in open_tips.items():
        events = tip.wager.events
        if not all(map(board.events.__contains__, events)):
            decision.closed.append(number)
        elif tip.wager in void:  # its match has yet to be played, and may be tipped anew
            start = min(board.events[event].start for event in events)
            _reprice(decision, number, tip, Availability(start, gone=Why.MOVED))
        elif not changed.isdisjoint(events):
            _reprice(decision, number, tip, _availability(strategy, board, tip.wager, tip.availability))
    if not changed:
        return decision
    shown = board.starting_after(board.now + lead_time)
    for new in sorted(strategy.tips(shown, changed & shown.events.keys(), record), key=lambda new: new.wager.start):
        decision.published.append((new, _availability(strategy, board, new.wager, Availability(new.wager.start))))
    return decision


def _reprice(decision: Decision, number: int, tip: OpenTip, now: Availability) -> None:
    was = tip.availability
    if now != was or isinstance(tip.wager, PoolSystem):  # a system's offer stays the same when its card changes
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
