"""The open tips, as each chat can play them."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.preferences import Preferences
from betting.strategies import Board
from betting.wagers import Wager
from bot.context import BotContext
from storage import forecasts, tips
from storage.tips import Published

LAST_CALL = timedelta(seconds=20)  # a message takes a moment to arrive
FRESH = timedelta(seconds=10)


@dataclass
class Snapshot:
    at: datetime
    newest: int  # tip
    tips: list[Published]
    boards: dict[str, Board]
    tailored: dict[tuple[int, Preferences], Wager | None] = field(default_factory=dict)


class OpenTips:
    """A broadcast asks the same of it for thousands of chats, so it keeps its answers for a few seconds."""

    def __init__(self, context: BotContext) -> None:
        self._context, self._lock = context, threading.Lock()
        self._snapshot: Snapshot | None = None

    def open_to(
        self, session: Session, strategies: Collection[str], preferences: Preferences, now: datetime
    ) -> list[tuple[Published, Wager]]:
        """In the order of publication."""
        snapshot, offered = self._current(session, now), []
        for published in snapshot.tips:
            strategy, board = self._context.strategies.get(published.strategy), snapshot.boards.get(published.sport)
            if published.strategy not in strategies or strategy is None or board is None:
                continue
            if not _is_open(published.tip.wager, board, now):
                continue
            if (key := (published.id, preferences)) not in snapshot.tailored:
                snapshot.tailored[key] = strategy.tailor(published.tip.wager, board, preferences)
            if wager := snapshot.tailored[key]:
                offered.append((published, wager))
        return offered

    def _current(self, session: Session, now: datetime) -> Snapshot:
        newest = tips.newest(session)
        with self._lock:
            kept = self._snapshot
            if kept is None or kept.newest != newest or abs(now - kept.at) > FRESH:
                open_tips = tips.not_started(session, now)
                sports = {tip.sport for tip in open_tips} & {sport.name for sport in self._context.sports}
                kept = Snapshot(
                    now, newest, open_tips, {sport: forecasts.board(session, sport, now) for sport in sports}
                )
                self._snapshot = kept
            return kept


def _is_open(wager: Wager, board: Board, now: datetime) -> bool:
    """By its events' starts as they stand now, too: a kick-off can be brought forward."""
    events = [board.events.get(leg.event) for leg in wager.legs]
    return wager.start > now + LAST_CALL and all(event and event.start > now + LAST_CALL for event in events)
