"""Calling for word to a system's holders when a horse is scratched, and when its round has come further."""

from collections.abc import Sequence, Set
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.bets.wagers import PoolSystem
from betting.events.events import Event
from betting.forecasts.board import Board
from betting.pools import following, reserves
from betting.sport import Sport
from storage.chats import held_systems, outbox
from storage.chats.outbox import News
from storage.events import facts
from storage.money import bets, wagers

LATEST = timedelta(days=2)  # after the start, for a result that was missed while the bot was down
NEXT_LEG = timedelta(minutes=20)


def post_round_news(session: Session, sport: Sport, board: Board, changed: Set[int], now: datetime) -> None:
    """Queue the news of these rounds for the chats that hold systems in them.

    Call this within the write that clears the events' marks, so that a restart neither loses nor repeats any.
    """
    if not changed:
        return
    for number, wager in wagers.not_started(session, sport.name, board.now).items():
        for round_ in changed & board.events.keys() & set(wager.events):
            for notice in reserves.scratchings(wager, board.events[round_]):
                if wagers.is_new_alert(session, number, notice.key):
                    horse = f"{round_}:{notice.leg}:{notice.number}"
                    outbox.post(session, bets.told_holders(session, number), News.SCRATCHED, wager.start, horse)
    recent = held_systems.starting_after(session, sport.name, now - LATEST)
    for event in facts.by_id(session, changed & {event for _, event in recent}, now).values():
        if stage := following.stage(event):
            fresh = [wager for wager, its in recent if its == event.id and wagers.is_new_alert(session, wager, stage)]
            holders = {chat for wager in fresh for chat in bets.told_holders(session, wager)}
            outbox.post(session, sorted(holders), News.LEGS, now + NEXT_LEG, str(event.id))
            if following.awaits_last_leg(event):
                outbox.post(session, _newly_alive(session, fresh, event), News.ALIVE, now, str(event.id))


def _newly_alive(session: Session, numbers: Sequence[int], event: Event) -> list[int]:
    """Return the chats that have yet to hear that one of these systems can win the top prize."""
    holders: set[int] = set()
    for number, system in wagers.by_id(session, numbers).items():
        assert isinstance(system, PoolSystem)
        if following.top_prize_horses(system, event) and wagers.is_new_alert(session, number, News.ALIVE):
            holders.update(bets.told_holders(session, number))
    return sorted(holders)
