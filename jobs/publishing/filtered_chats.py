"""Finding the chats for which an open value tip has just come within their filters, by its price or by the clock."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from betting.forecasts.board import Board
from betting.preferences import Preferences
from betting.tips.availability import Availability
from betting.tips.strategies import Strategy
from storage.db.state import State

_CHECKED = State("filters-checked", datetime)  # by sport


@dataclass(frozen=True, slots=True)
class FilteredChats:
    """For one run of `publish`."""

    chats: Mapping[Preferences, list[int]]  # those that have any filter
    board: Board
    checked_at: datetime | None  # by the run before

    def newly_within(self, strategy: Strategy, was: Availability, now: Availability) -> Iterator[int]:
        for preferences, chats in self.chats.items() if now.value_at else ():
            was_within = self.checked_at is not None and self._accepts(preferences, strategy, was, self.checked_at)
            if not was_within and self._accepts(preferences, strategy, now, self.board.now):
                yield from chats

    def times(self, availability: Availability) -> Iterator[datetime]:
        """When the clock alone will bring this tip within some chat's filters."""
        for preferences in self.chats if availability.value_at else ():
            if (at := preferences.accepts_from(availability.start)) and at > self.board.now:
                yield at

    def _accepts(self, preferences: Preferences, strategy: Strategy, tip: Availability, at: datetime) -> bool:
        offer = strategy.for_chat(tip.offers, preferences, lambda: self.board)
        return offer is not None and preferences.accepts(offer, at)


def checked_at(session: Session, sport: str, now: datetime) -> datetime | None:
    """None too if the clock has been set back since."""
    at = _CHECKED.get(session, sport)
    return at if at and at <= now else None


def mark_checked(session: Session, sport: str, now: datetime) -> None:
    _CHECKED.put(session, now, sport)
