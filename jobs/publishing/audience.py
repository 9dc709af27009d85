"""Working out which chats are to hear of what has been decided: of a new tip, of a better one, or by an edit."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager
from betting.forecasts.board import Board
from betting.preferences import Preferences
from betting.sport import Sport
from betting.tips.availability import Availability
from betting.tips.slim import is_public
from betting.tips.updates import Refresh, how_better, prices_of, value_offers
from storage.chats import deliveries, outbox
from storage.chats.outbox import News
from storage.db.state import State
from storage.money import wagers

_CHECKED = State("filters-checked", datetime)  # by sport: when the tips were last set beside the chats' filters


class Audience:
    """The chats that are to hear of the decisions in one write of `publish`."""

    def __init__(self, session: Session, sport: Sport, board: Board, now: datetime) -> None:
        self._session, self._sport, self._board, self._now = session, sport, board, now
        self._deadlines: dict[tuple[News, int], datetime] = {}  # by kind and chat: the earliest start among its tips
        self._refreshed_before = deliveries.refreshes(session, sport.name)
        self._refreshes: dict[int, Refresh] = {}
        self._to_edit: set[int] = set()
        self.times: set[datetime] = set()  # when the clock alone brings a tip within some filters, or an edit due
        checked_at = _CHECKED.get(session, sport.name)
        self._checked_at = checked_at if checked_at and checked_at <= board.now else None

    def note(self, strategy: str, tip: int, was: Availability | None, now: Availability) -> None:
        """Note which chats are to hear of a tip.

        Call this for every open tip, changed or not. One that is new has no `was`.
        """
        if now is not was and now.bookmakers - (was.bookmakers if was else set()):
            self._tell(deliveries.untold_followers(self._session, strategy, tip), now.start)
        if was and now is not was:
            had, has = was.value_at, now.value_at
            if now.start != was.start:
                self._to_edit.update(deliveries.with_message(self._session, tip, with_own_bookmakers=False))
            elif had != has or now.is_decided != was.is_decided:
                only_more = bool(had) and had <= has
                self._to_edit.update(deliveries.with_message(self._session, tip, with_own_bookmakers=only_more))
            if had != has and not is_public(tip):  # a chat may have this pick in a public tip's message
                self._to_edit.update(deliveries.followers_told(self._session, strategy, tip))
            if has and prices_of(now.offers) != prices_of(was.offers):
                self._note_better(tip, now)
        if tip in self._refreshed_before or now.value_at:
            self._note_prices(tip, was or now, now)
        if self._filters and now.value_at:
            self._note_filters(strategy, tip, was, now)

    def post(self) -> None:
        by_deadline = defaultdict(list)
        for (kind, chat), deadline in self._deadlines.items():
            by_deadline[kind, deadline].append(chat)
        for (kind, deadline), chats in by_deadline.items():
            outbox.post(self._session, chats, kind, deadline)
        outbox.post(self._session, sorted(self._to_edit), News.EDITS, self._now + outbox.LAST)
        if self._refreshes != self._refreshed_before:
            deliveries.save_refreshes(self._session, self._sport.name, self._refreshes)
        _CHECKED.put(self._session, self._board.now, self._sport.name)

    @cached_property
    def _filters(self) -> dict[Preferences, list[int]]:
        return deliveries.chats_with_filters(self._session)

    def _note_better(self, tip: int, now: Availability) -> None:
        """Call on the chats for which the tip has become clearly better. The sender has the last word."""
        groups = deliveries.holders(self._session, tip)
        terms = wagers.by_id(self._session, {group.wager for group in groups}) if groups else {}
        for group in groups:
            told, value = terms[group.wager], value_offers(now.offers, group.bookmakers)
            if value and isinstance(told, FixedOddsWager) and how_better(value[0], told, group.known, group.bookmakers):
                self._tell(group.chats, now.start, News.BETTER)

    def _note_prices(self, tip: int, was: Availability, now: Availability) -> None:
        """Have the tip's messages show its present price, unless they were refreshed a short while ago."""
        before = self._refreshed_before.get(tip) or Refresh(prices_of(was.offers))
        after = self._refreshes[tip] = before.after(prices_of(now.offers), self._now)
        if after.at != before.at:
            self._to_edit.update(deliveries.with_message(self._session, tip, with_own_bookmakers=False))
        if after.due_at:
            self.times.add(after.due_at)

    def _note_filters(self, strategy: str, tip: int, was: Availability | None, now: Availability) -> None:
        """Note the chats whose filters a value tip has come within, by its price or by the clock."""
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

    def _tell(self, chats: Iterable[int], start: datetime, kind: News = News.TIPS) -> None:
        for chat in chats:
            self._deadlines[kind, chat] = min(start, self._deadlines.get((kind, chat), start))
