"""Working out which chats are to hear of what has been decided: of a tip that they lack, or by an edit."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from sqlmodel import Session

from betting.forecasts.board import Board
from betting.preferences import Preferences
from betting.sport import Sport
from betting.tips.availability import Availability
from betting.tips.slim import is_public
from storage.chats import deliveries, outbox
from storage.chats.outbox import News
from storage.db.state import State

_CHECKED = State("filters-checked", datetime)  # by sport: when the tips were last set beside the chats' filters


class Audience:
    """It serves one write of `publish`."""

    def __init__(self, session: Session, sport: Sport, board: Board) -> None:
        self._session, self._sport, self._board = session, sport, board
        self._deadlines: dict[int, datetime] = {}  # by chat: the earliest start among the tips that may be news to it
        self._to_edit: set[int] = set()
        self.times: set[datetime] = set()  # at which the clock alone brings a tip within some chat's filters
        checked_at = _CHECKED.get(session, sport.name)
        self._checked_at = checked_at if checked_at and checked_at <= board.now else None

    def note(self, strategy: str, tip: int, was: Availability | None, now: Availability) -> None:
        """Call it for every open tip, changed or not. One that is new has no `was`."""
        if now is not was and now.bookmakers - (was.bookmakers if was else set()):
            self._tell(deliveries.untold_followers(self._session, strategy, tip), now.start)
        if was and now is not was:
            had, has = was.value_at, now.value_at
            if now.start != was.start:
                self._to_edit.update(deliveries.with_message(self._session, tip, with_own_bookmakers=False))
            elif had != has or now.is_decided != was.is_decided:
                self._to_edit.update(deliveries.with_message(self._session, tip, with_own_bookmakers=bool(had and has)))
            if had != has and not is_public(tip):  # a chat may have this pick in a public tip's message
                self._to_edit.update(deliveries.followers_told(self._session, strategy, tip))
        if self._filters and now.value_at:
            self._note_filters(strategy, tip, was, now)

    def post(self, now: datetime) -> None:
        by_deadline = defaultdict(list)
        for chat, deadline in self._deadlines.items():
            by_deadline[deadline].append(chat)
        for deadline, chats in by_deadline.items():
            outbox.post(self._session, chats, News.TIPS, deadline)
        outbox.post(self._session, sorted(self._to_edit), News.EDITS, now + outbox.LAST)
        _CHECKED.put(self._session, self._board.now, self._sport.name)

    @cached_property
    def _filters(self) -> dict[Preferences, list[int]]:
        return deliveries.chats_with_filters(self._session)

    def _note_filters(self, strategy: str, tip: int, was: Availability | None, now: Availability) -> None:
        """A value tip can come within a chat's filters by its price, or by the clock."""
        within: set[int] = set()
        for preferences, chats in self._filters.items():
            if (at := preferences.accepts_from(now.start)) and at > self._board.now:
                self.times.add(at)
            was_within = was is None or (
                self._checked_at and self._accepts(preferences, strategy, was, self._checked_at)
            )
            if not was_within and self._accepts(preferences, strategy, now, self._board.now):
                within.update(chats)
        if within:
            self._tell(within.intersection(deliveries.untold_followers(self._session, strategy, tip)), now.start)

    def _accepts(self, preferences: Preferences, strategy: str, tip: Availability, at: datetime) -> bool:
        offer = self._sport.running[strategy].for_chat(tip.offers, preferences, lambda: self._board)
        return offer is not None and preferences.accepts(offer, at)

    def _tell(self, chats: Iterable[int], start: datetime) -> None:
        for chat in chats:
            self._deadlines[chat] = min(start, self._deadlines.get(chat, start))
