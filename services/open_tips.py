"""The open tips, as each chat can play them. What is open, and at what price, has been decided and stored."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.bets.wagers import PoolSystem, Wager
from betting.forecasts.board import Board
from betting.pools.games import rules_of
from betting.preferences import Preferences
from services.context import BotContext
from services.large_systems import in_turn
from storage.events import forecasts
from storage.tips import open_tips
from storage.tips.open_tips import StoredTip

DELIVERY_MARGIN = timedelta(seconds=20)  # a message takes a moment to arrive


@dataclass(frozen=True, slots=True)
class ChatTip:
    stored: StoredTip
    wager: Wager | None  # at the chat's best bookmaker, or for its budget; none if the chat cannot have it
    undecided: bool  # its prices have changed or expired, and it has yet to be decided again
    filtered_out: bool = False  # it is value at the chat's bookmakers, but outside its filters


@dataclass
class _Cached:
    stored: StoredTip
    board: Board | None = None
    wagers: dict[Preferences, Wager | None] = field(default_factory=dict)


class OpenTips:
    """A broadcast asks the same of it for thousands of chats, so it keeps each tip until that is decided again."""

    def __init__(self, context: BotContext) -> None:
        self._context, self._lock = context, threading.Lock()
        self._cached: dict[int, _Cached] = {}

    def for_chat(
        self, session: Session, strategies: Collection[str], preferences: Preferences, now: datetime
    ) -> list[ChatTip]:
        """In the order of publication."""
        changed, tips = open_tips.undecided(session, now), []
        for cached in self._current(session):
            stored = cached.stored
            if stored.strategy not in strategies or stored.strategy not in self._context.strategies:
                continue
            if stored.availability.start <= now + DELIVERY_MARGIN:
                continue
            if _is_undecided(stored, changed, now):
                tips.append(ChatTip(stored, None, undecided=True))
            elif (wager := self._wager(session, cached, preferences, now)) and not preferences.accepts(wager, now):
                tips.append(ChatTip(stored, None, undecided=False, filtered_out=True))
            else:
                tips.append(ChatTip(stored, wager, undecided=False))
        return tips

    def undecided(self, session: Session, now: datetime) -> set[int]:
        changed = open_tips.undecided(session, now)
        return {each.stored.id for each in self._current(session) if _is_undecided(each.stored, changed, now)}

    def starts(self, session: Session) -> dict[int, datetime]:
        """By event, for those that have a tip of their own."""
        tips = [each.stored for each in self._current(session) if len(each.stored.tip.wager.events) == 1]
        return {stored.tip.wager.events[0]: stored.availability.start for stored in tips}

    def _current(self, session: Session) -> list[_Cached]:
        revisions = open_tips.revisions(session)
        with self._lock:
            kept = {tip: each for tip, each in self._cached.items() if revisions.get(tip) == each.stored.revision}
            if missing := revisions.keys() - kept.keys():
                kept |= {stored.id: _Cached(stored) for stored in open_tips.read(session, ids=missing)}
            self._cached = kept
        return [kept[tip] for tip in sorted(kept)]

    def _wager(self, session: Session, cached: _Cached, preferences: Preferences, now: datetime) -> Wager | None:
        stored, offers = cached.stored, cached.stored.availability.offers

        def board() -> Board:
            cached.board = cached.board or forecasts.board(session, self._context.sport(stored.sport), now)
            return cached.board

        if offers and preferences not in cached.wagers:
            wager, strategy = stored.tip.wager, self._context.strategies[stored.strategy]
            rows = preferences.budget // rules_of(wager.game, wager.day).row if isinstance(wager, PoolSystem) else 0
            cached.wagers[preferences] = in_turn(rows, lambda: strategy.for_chat(offers, preferences, board))
        return cached.wagers.get(preferences)


def _is_undecided(stored: StoredTip, changed: Collection[int], now: datetime) -> bool:
    availability = stored.availability
    expired = availability.expires_at is not None and availability.expires_at <= now
    return stored.id in changed or expired or not availability.is_decided


def are_unchanged(session: Session, tips: Collection[StoredTip], now: datetime) -> bool:
    """Each still stands as it was read."""
    if not tips:
        return True
    revisions, undecided = open_tips.revisions(session), open_tips.undecided(session, now)
    return all(revisions.get(tip.id) == tip.revision and tip.id not in undecided for tip in tips)
