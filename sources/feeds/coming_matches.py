"""For feeds that only add prices to matches which another source has announced."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from betting.events.events import VALUE_HORIZON, Event
from betting.events.reports import EventReport, SourceRank
from betting.prices.quotes import Feed, MarketOdds, Prices
from betting.sources import PlanContext

Pace = Mapping[timedelta, timedelta]  # within so long of a start, the time between reads; the nearest first


@dataclass(frozen=True, slots=True)
class Listed:
    """A match as a feed lists it, in the feed's own spellings."""

    home: str
    away: str
    start: datetime
    books: tuple[MarketOdds, ...]


class ComingMatches:
    """One competition's stored matches of the next seven days."""

    def __init__(self, context: PlanContext, competition: str, zone: ZoneInfo) -> None:
        """`zone` is that of the primary source's dates."""
        self.competition, self._team, self._zone = competition, context.team, zone
        own = (event for event in context.events if event.competition == competition and not event.called_off)
        self.events = [event for event in own if _is_coming(event.start, context.now)]
        self._by_teams = {(event.home, event.away, event.day): event for event in self.events}

    def stored(self, match: Listed) -> Event | None:
        """Only on the same day: a feed that has another is out of date, or we are."""
        home, away = self._team(match.home), self._team(match.away)
        return self._by_teams.get((home, away, self._day(match))) if home and away else None

    def is_wanted(self, match: Listed, now: datetime) -> bool:
        """It has started by neither the feed's time nor ours. One with an unknown name may teach that name."""
        if not _is_coming(match.start, now):
            return False
        if event := self.stored(match):
            return now < event.start
        return not (self._team(match.home) and self._team(match.away))

    def report(self, match: Listed, origin: str, feed: Feed, now: datetime) -> EventReport:
        """With no books, it withdraws this origin's last."""
        about = self.competition, match.home, match.away, self._day(match)
        prices = Prices(match.books)
        return EventReport(origin, SourceRank.SECONDARY, *about, [(prices, now)], feed=feed, listed_start=match.start)

    def _day(self, match: Listed) -> date:
        return match.start.astimezone(self._zone).date()


def next_read(pace: Pace, starts: Iterable[datetime], read_at: datetime) -> datetime:
    """By the first of these starts. A slow pace ends at the instant at which a quicker one begins."""
    start = min(starts)
    return min(max(read_at + interval, start - within) for within, interval in pace.items())


def _is_coming(start: datetime, now: datetime) -> bool:
    return now < start <= now + VALUE_HORIZON
