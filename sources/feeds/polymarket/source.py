"""What to ask Polymarket for, and when: each league's match days one by one, as the answers are large."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from betting.errors import Unreadable
from betting.events.events import VALUE_HORIZON
from betting.events.reports import Coverage, ParsedBatch
from betting.prices.quotes import Feed
from betting.sources import Again, ParseResult, PlanContext, Request, Response, every
from sources.feeds.coming_matches import ComingMatches, next_read
from sources.feeds.polymarket.parser import read_page
from sources.feeds.polymarket.series import FORMATS, SportFormat

NAME = "polymarket"
EVENTS = "https://gamma-api.polymarket.com/events"
PAGE, MOST_PAGES = 100, 20  # events on a page; the service takes no offset beyond these
PACE = {
    timedelta(hours=3): timedelta(minutes=1),
    timedelta(days=3): timedelta(minutes=15),
    VALUE_HORIZON: timedelta(minutes=30),
}
FEED = Feed(shelf_life=timedelta(minutes=90), polled=True, leads=True)


@dataclass(frozen=True)
class Polymarket:
    sport: str
    competitions: Collection[str]
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        """The pace follows from our own fixtures, so an empty book is watched as closely as a full one."""
        sport, days = FORMATS[self.sport], []
        for competition in self.competitions:
            if competition in sport.series:
                coming = ComingMatches(context, competition, sport.zone)
                days += [_MatchDay(sport, coming, day, context.now) for day in {event.day for event in coming.events}]
        for day in sorted(days, key=lambda day: min(day.starts)):
            yield day.request(partial(next_read, PACE, day.starts))


@dataclass(frozen=True)
class _MatchDay:
    sport: SportFormat
    coming: ComingMatches
    day: date
    planned_at: datetime

    @property
    def starts(self) -> list[datetime]:
        return [event.start for event in self.coming.events if event.day == self.day]

    def request(self, again: Again, page: int = 0, earlier: ParsedBatch | None = None) -> Request:
        first, last = (self._midnight(self.day + timedelta(days)) for days in (0, 1))
        url = f"{EVENTS}?series_id={self.sport.series[self.coming.competition]}&closed=false"
        url += f"&start_time_min={first}&start_time_max={last}&limit={PAGE}&offset={page * PAGE}"
        return Request(url, partial(self._parse, page, earlier or ParsedBatch()), again, conditional=False)

    def _parse(self, number: int, earlier: ParsedBatch, answer: Response) -> ParseResult:
        """Only all the pages together are the whole truth about the day, so nothing is stored before the last.

        The service may ignore the times that were asked for. Other days' prices are then taken as well.
        """
        now, competition = answer.at or self.planned_at, self.coming.competition
        reading = ParsedBatch(list(earlier.reports), None, earlier.set_aside.copy(), dict(earlier.examples))
        page = read_page(answer.body, self.sport, competition, reading)
        wanted = [match for match in page.matches if self.coming.is_wanted(match, now)]
        reading.reports += [self.coming.report(match, NAME, FEED, now) for match in wanted]
        if page.length != PAGE:  # a longer one has ignored the limit
            reading.covers = Coverage(NAME, [competition], self.day)
            return ParseResult(reading)
        if number + 1 == MOST_PAGES:
            raise Unreadable(f"its list does not end within {MOST_PAGES} pages")
        return ParseResult(follow=[self.request(every(timedelta(0)), number + 1, reading)])

    def _midnight(self, day: date) -> str:
        return f"{datetime.combine(day, time(), self.sport.zone).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
