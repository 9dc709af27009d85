"""Calling for word to a system's holders when its round has come further."""

from collections.abc import Set
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.sport import Sport
from storage.chats import held_systems, outbox
from storage.chats.outbox import News
from storage.events import facts
from storage.money import bets, wagers

LATEST = timedelta(days=2)  # after the start, for a result that was missed while the bot was down
NEXT_LEG = timedelta(minutes=20)


def post_round_news(session: Session, sport: Sport, changed: Set[int], now: datetime) -> None:
    """Within the write that clears these events' marks, so that a restart neither loses nor repeats any."""
    if sport.progress is None or not changed:
        return
    recent = held_systems.starting_after(session, sport.name, now - LATEST)
    for event in facts.by_id(session, changed & {event for _, event in recent}, now).values():
        if stage := sport.progress(event):
            fresh = [wager for wager, its in recent if its == event.id and wagers.is_new_alert(session, wager, stage)]
            holders = {chat for wager in fresh for chat in bets.told_holders(session, wager)}
            outbox.post(session, sorted(holders), News.LEGS, now + NEXT_LEG, str(event.id))
