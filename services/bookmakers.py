"""The bookmakers that a chat can choose from: the known list, and any other whose prices have been read."""

from collections.abc import Collection
from datetime import timedelta

from babel.core import get_global

from betting.events.events import Event
from betting.prices.bookmakers import bookmaker, by_country
from betting.sport import Sport
from services.access import Caller
from services.names import among
from storage.events import facts

LATELY = timedelta(days=21)
MOST_UNLISTED = 70  # a message takes 100 buttons
LONGEST_NAME = 50  # bytes, on a button


class BookmakerChoice:
    def __init__(self, caller: Caller) -> None:
        since, sports = (caller.now - LATELY).date(), caller.bot.match_sports
        with caller.read() as session:
            self._quoted = [(one, _quoted(facts.events(session, one.name, caller.now, since))) for one in sports]
        self.priced = {name for _sport, names in self._quoted for name in names}  # lately
        self._country = str(get_global("zone_territories").get(caller.preferences.zone, ""))
        known = by_country()
        self._names = {name for names in known.values() for name in names}
        others = dict.fromkeys([*caller.preferences.bookmakers, *sorted(self.priced)])
        unlisted = [name for name in others if name not in self._names and len(name.encode()) <= LONGEST_NAME]
        known[""] += unlisted[:MOST_UNLISTED]
        self._names.update(known[""])
        countries = sorted(known, key=lambda code: (not code, code != self._country))  # the chat's own comes first
        self.offered = {code: sorted(known[code], key=str.casefold) for code in countries}

    def like(self, typed: str) -> set[str]:
        """Return the names that may be meant, favouring the chat's country. In Sweden, "unibet" is Unibet (SE)."""
        fitting = among(typed, self._names)
        if len(fitting) == 1:
            return {f"{name} ({self._country})" for name in fitting} & self._names or fitting
        return fitting.intersection(self.offered.get(self._country, ())) or fitting

    def unpriced_sports(self, chosen: Collection[str]) -> list[Sport]:
        """Return the sports that have prices, but none from the chosen bookmakers."""
        return [sport for sport, names in self._quoted if chosen and names and names.isdisjoint(chosen)]


def _quoted(events: list[Event]) -> set[str]:
    names = {book.bookmaker for event in events for feed in event.feeds for book in feed.books if book.odds}
    return {name for name in names if bookmaker(name).can_be_tipped}
