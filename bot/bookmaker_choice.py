"""The bookmakers that a chat can choose from: the known list, and any other whose prices have been read."""

from datetime import timedelta

from babel.core import get_global

from betting.events.events import Event
from betting.preferences import Preferences
from betting.prices.bookmakers import bookmaker, by_country
from bot.core.replies import Reply
from bot.core.routing import CommandContext
from bot.views import settings as views
from bot.views.strategies import sport_title
from services.names import among
from storage.events import facts

LATELY = timedelta(days=21)
MOST_UNLISTED = 70  # a message takes 100 buttons
LONGEST_NAME = 50  # bytes, on a button


class BookmakerChoice:
    def __init__(self, context: CommandContext) -> None:
        since = (context.now - LATELY).date()
        with context.bot.database.read() as session:
            self._by_sport = {
                sport_title(sport): _quoted(facts.events(session, sport.name, context.now, since))
                for sport in context.bot.sports
                if sport.match_format
            }
        self._priced = {name for names in self._by_sport.values() for name in names}
        self._country = str(get_global("zone_territories").get(context.preferences.zone, ""))
        known = by_country()
        self._names = {name for names in known.values() for name in names}
        others = dict.fromkeys([*context.preferences.bookmakers, *sorted(self._priced)])
        unlisted = [name for name in others if name not in self._names and len(name.encode()) <= LONGEST_NAME]
        known[""] += unlisted[:MOST_UNLISTED]
        self._names.update(known[""])
        countries = sorted(known, key=lambda code: (not code, code != self._country))  # the chat's own comes first
        self.offered = {code: sorted(known[code], key=str.casefold) for code in countries}

    def like(self, typed: str) -> set[str]:
        """In Sweden, "unibet" is Unibet (SE)."""
        fitting = among(typed, self._names)
        local = {f"{name} ({self._country})" for name in fitting} & self._names
        if local and len(fitting) == 1:
            return local
        return fitting if len(fitting) < 2 else self._of_own_country(fitting)

    def screen(self, mine: Preferences, country: str | None = None) -> Reply:
        """One country's bookmakers, or else the countries."""
        unpriced = [name for name in mine.bookmakers if name not in self._priced]
        lacking = [title for title, its in self._by_sport.items() if its and its.isdisjoint(mine.bookmakers)]
        lacking = lacking if mine.bookmakers else []
        if country is None:
            return views.countries_screen(mine, self.offered, views.unpriced_lines(unpriced, lacking))
        warnings = views.unpriced_lines([], lacking)
        return views.bookmakers_screen(mine, country, self.offered[country], self._priced, warnings)

    def _of_own_country(self, names: set[str]) -> set[str]:
        return names.intersection(self.offered.get(self._country, ())) or names


def _quoted(events: list[Event]) -> set[str]:
    names = {book.bookmaker for event in events for feed in event.feeds for book in feed.books if book.odds}
    return {name for name in names if bookmaker(name).can_be_tipped}
