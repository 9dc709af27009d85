"""What to ask Polymarket for, and when: each league's match days one by one, as the answers are large."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial

from betting.competitions.competition import Competition, competition_of
from betting.competitions.rules import instant_at
from betting.errors import Unreadable
from betting.events.events import VALUE_HORIZON
from betting.events.reports import Coverage, Listings, ParsedBatch
from betting.prices.quotes import Feed
from betting.sources import Again, ParseResult, PlanContext, Request, Response, every, next_read
from sources.feeds.polymarket.parser import NAME, read_page

EVENTS = "https://gamma-api.polymarket.com/events"
PAGE, MOST_PAGES = 100, 20  # events on a page; the service takes no offset beyond these
PACE = {
    timedelta(hours=3): timedelta(minutes=1),
    timedelta(days=3): timedelta(minutes=15),
    VALUE_HORIZON: timedelta(minutes=30),
}
FEED = Feed(shelf_life=timedelta(minutes=90), is_live=True)


@dataclass(frozen=True)
class Polymarket:
    competitions: Collection[str]
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        """The pace follows from our own fixtures, so an empty book is watched as closely as a full one."""
        starts: dict[tuple[str, date], list[datetime]] = defaultdict(list)
        for code in self.competitions:
            for event in context.coming(code) if NAME in competition_of(code).ids else ():
                starts[code, event.day].append(event.start)
        for (code, day), its in sorted(starts.items(), key=lambda each: min(each[1])):
            yield _MatchDay(competition_of(code), day).request(partial(next_read, PACE, its))


@dataclass(frozen=True)
class _MatchDay:
    competition: Competition
    day: date

    @property
    def period(self) -> tuple[datetime, datetime]:
        zone = self.competition.zone
        return instant_at(self.day, time(), zone), instant_at(self.day + timedelta(1), time(), zone)

    def request(self, again: Again, page: int = 0, earlier: ParsedBatch | None = None) -> Request:
        first, last = (f"{instant:%Y-%m-%dT%H:%M:%SZ}" for instant in self.period)
        url = f"{EVENTS}?series_id={self.competition.ids[NAME]}&closed=false"
        url += f"&start_time_min={first}&start_time_max={last}&limit={PAGE}&offset={page * PAGE}"
        return Request(url, partial(self._parse, page, earlier or ParsedBatch()), again, conditional=False)

    def _parse(self, number: int, earlier: ParsedBatch, answer: Response) -> ParseResult:
        """Only all the pages together are the whole truth about the day, so nothing is stored before the last.

        The service may ignore the times that were asked for. Other days' prices are then taken as well.
        """
        now = answer.at
        batch = ParsedBatch(set_aside=earlier.set_aside.copy(), examples=dict(earlier.examples))
        matches, length = read_page(answer.body, self.competition, batch)
        coming = [match for match in matches if now < match.start <= now + VALUE_HORIZON]
        batch.listings = Listings(NAME, FEED, now, [*(earlier.listings.matches if earlier.listings else ()), *coming])
        if length != PAGE:  # a longer one has ignored the limit
            batch.covers = Coverage(NAME, [self.competition.code], self.period)
            return ParseResult(batch)
        if number + 1 == MOST_PAGES:
            raise Unreadable(f"its list does not end within {MOST_PAGES} pages")
        return ParseResult(follow=[self.request(every(timedelta(0)), number + 1, batch)])
