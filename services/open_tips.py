"""The open tips, as each chat can play them. What is open, and at what price, has been decided and stored."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from msgspec import structs
from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager, PoolSystem, Wager
from betting.forecasts.board import Board
from betting.pools.games import rules_of
from betting.preferences import Preferences
from services.context import BotContext
from services.large_systems import in_turn
from storage.events import forecasts
from storage.tips import open_tips
from storage.tips.open_tips import Revision, StoredTip

SLIP = "football/oracle-slip"
DELIVERY_MARGIN = timedelta(seconds=20)  # a message takes a moment to arrive


@dataclass(frozen=True, slots=True)
class ChatTip:
    stored: StoredTip
    wager: Wager | None  # at the chat's best bookmaker, or for its budget; none if the chat cannot have it
    undecided: bool  # its prices have changed or expired, and it has yet to be decided again
    filtered_out: bool  # it is value at the chat's bookmakers, but outside its filters


@dataclass
class _Cached:
    stored: StoredTip
    board: Board | None = None
    wagers: dict[Preferences, Wager | None] = field(default_factory=dict)


class SystemNotBuilt(Exception):
    """A chat's system is too slow to build within a write. End that, call `build`, and try again."""

    def __init__(self, build: Callable[[], None]) -> None:
        self.build = build


class OpenTips:
    """A cache of the open tips, for use in one thread.

    It keeps each tip until that is decided again, as a broadcast asks for it for each chat.
    """

    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._cached: dict[int, _Cached] = {}

    def for_chat(
        self, session: Session, preferences: Preferences, now: datetime,
        strategies: Collection[str] | None = None, events: Sequence[int] | None = None,
    ) -> list[ChatTip]:  # fmt: skip
        """Return the open tips in the order of their ids: all, or those of some strategies or on some events."""
        return self._for_chat(self._current(session, now, events), preferences, now, strategies, builds=True)

    def on_events(
        self, session: Session, preferences: Preferences, now: datetime,
        strategies: Collection[str], events: Sequence[int],
    ) -> tuple[list[ChatTip], list[StoredTip]]:  # fmt: skip
        """Return these strategies' tips on the events, and the other strategies'. It can raise SystemNotBuilt."""
        current = self._current(session, now, events)
        others = [cached.stored for cached, _is_undecided in current if cached.stored.strategy not in strategies]
        return self._for_chat(current, preferences, now, strategies, builds=False), others

    def singles(self, session: Session, preferences: Preferences, now: datetime) -> list[ChatTip]:
        """Return the open singles on matches, whoever follows them."""
        current = [pair for pair in self._current(session, now) if _is_single(pair[0].stored.tip.wager)]
        return self._for_chat(current, preferences, now, None, builds=False)

    def undecided(self, session: Session, now: datetime) -> set[int]:
        return {cached.stored.id for cached, is_undecided in self._current(session, now) if is_undecided}

    def starts(self, session: Session, now: datetime) -> dict[int, datetime]:
        """Return the present start of each event that has a tip of its own."""
        tips = [cached.stored for cached, _is_undecided in self._current(session, now)]
        return {tip.tip.wager.events[0]: tip.availability.start for tip in tips if len(tip.tip.wager.events) == 1}

    def _for_chat(
        self, current: Sequence[tuple[_Cached, bool]], preferences: Preferences, now: datetime,
        strategies: Collection[str] | None, *, builds: bool,
    ) -> list[ChatTip]:  # fmt: skip
        tips = []
        preferences = structs.replace(preferences, real_bankroll=None)  # so that more chats share a built system
        for cached, is_undecided in current:
            stored = cached.stored
            is_wanted = strategies is None or stored.strategy in strategies
            is_in_time = stored.availability.start > now + DELIVERY_MARGIN
            if is_wanted and is_in_time and stored.strategy in self._context.running:
                wager = None if is_undecided else self._wager(cached, preferences, now, builds)
                filtered_out = wager is not None and not preferences.accepts(wager, now)
                tips.append(ChatTip(stored, None if filtered_out else wager, is_undecided, filtered_out))
        return tips

    def _current(
        self, session: Session, now: datetime, events: Sequence[int] | None = None
    ) -> list[tuple[_Cached, bool]]:
        """Return each tip as this session sees it, with whether it is undecided."""
        revisions = open_tips.revisions(session, now, None if events is None else open_tips.on_events(session, events))
        kept = (self._cached[tip] for tip in revisions if tip in self._cached)
        found = {each.stored.id: each for each in kept if each.stored.revision == revisions[each.stored.id].number}
        if stale := revisions.keys() - found.keys():
            found |= {stored.id: _Cached(stored) for stored in open_tips.read(session, ids=stale)}
            self._cached = {tip: each for tip, each in self._cached.items() if each.stored.availability.start > now}
            self._cached |= found
        return [(found[tip], revisions[tip].is_marked or _has_lapsed(found[tip].stored, now)) for tip in sorted(found)]

    def _wager(self, cached: _Cached, preferences: Preferences, now: datetime, builds: bool) -> Wager | None:
        stored, offers, wager = cached.stored, cached.stored.availability.offers, cached.stored.tip.wager
        if not offers or preferences in cached.wagers:
            return cached.wagers.get(preferences)

        def board() -> Board:
            with self._context.database.read() as session:
                cached.board = cached.board or forecasts.board(session, self._context.sport(stored.sport), now)
            return cached.board

        def build() -> None:
            strategy = self._context.running[stored.strategy]
            rows = preferences.budget // rules_of(wager.game, wager.day).row if isinstance(wager, PoolSystem) else 0
            cached.wagers[preferences] = in_turn(rows, lambda: strategy.for_chat(offers, preferences, board))

        if isinstance(wager, PoolSystem) and not builds:
            raise SystemNotBuilt(build)
        build()
        return cached.wagers[preferences]


def _is_single(wager: Wager) -> bool:
    return isinstance(wager, FixedOddsWager) and len(wager.legs) == 1


def _has_lapsed(stored: StoredTip, now: datetime) -> bool:
    """Say whether a quote of the tip has expired, or it is waiting for a forecast."""
    expires_at = stored.availability.expires_at
    return (expires_at is not None and expires_at <= now) or not stored.availability.is_decided


def are_unchanged(session: Session, tips: Collection[StoredTip], now: datetime) -> bool:
    """Say whether each tip still stands as it was read."""
    revisions = open_tips.revisions(session, now, [tip.id for tip in tips])
    return all(revisions.get(tip.id) == Revision(tip.revision, is_marked=False) for tip in tips)
