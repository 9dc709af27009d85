"""What to ask for: each league's calendar, and then only its days with matches."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial

from betting.events.events import VALUE_HORIZON, Event
from betting.sources import TROUBLE, Again, ParseResult, PlanContext, Request, Response, every, never
from sources.feeds.espn.site import HOST, address, headers_for, refusal
from sources.feeds.espn.soccer.leagues import NAME, SLUGS, espn_day
from sources.feeds.espn.soccer.reports import LeagueReader
from sources.feeds.espn.soccer.scoreboard import Scoreboard
from sources.feeds.espn.soccer.timing import awaits_result, next_look

CALENDAR = timedelta(hours=12)
PAST_DAYS = 6  # about two rounds, to learn the names from


@dataclass(frozen=True)
class EspnSoccer:
    leagues: Sequence[str]  # ours; those that ESPN lacks are passed over
    contact: str = ""
    host: str = HOST
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        leagues = [league for league in self.leagues if league in SLUGS]
        known = [league for league in leagues if _calendar_key(league) in context.memo]
        days = [dated for league in known for dated in self._days(league, context)]
        yield from (request for _, request in sorted(days, key=lambda dated: dated[0]))
        for league in leagues:
            request = self._request(league, "", partial(_calendar, league, context.now), every(CALENDAR))
            yield replace(request, may_be_missing=True)  # ESPN can drop a league

    def _days(self, league: str, context: PlanContext) -> Iterator[tuple[date, Request]]:
        reader = LeagueReader(league, context)
        events: dict[date, list[Event]] = defaultdict(list)
        for event in reader.events:
            events[espn_day(event.start)].append(event)

        def request(day: date, again: Again) -> Request:
            return self._request(league, f"?dates={day:%Y%m%d}", partial(_day, reader, day, context.now), again)

        calendar = context.memo[_calendar_key(league)].split()
        live = {day for day in _around(context.now, VALUE_HORIZON) if day.isoformat() in calendar or day in events}
        live |= {espn_day(event.start) for event in reader.events if awaits_result(event, context.staked, context.now)}
        for day in live:
            yield day, request(day, next_look(day, events[day], context.staked))
        # Stored results teach the names. A day that was read while it was live is not read again for this.
        played = sorted({espn_day(event.start) for event in reader.events if event.confirmed})
        for day in set(played[-PAST_DAYS:]) - live:
            yield day, replace(request(day, never), backfill=True)

    def _request(self, league: str, query: str, parse: Callable[[Response], ParseResult], again: Again) -> Request:
        url = f"{address(self.host, 'soccer', SLUGS[league])}/scoreboard{query}"
        return Request(url, parse, again, headers=headers_for(self.contact), conditional=False, memo_on_failure=refusal)


def _calendar(league: str, now: datetime, answer: Response) -> ParseResult:
    """Without a calendar of days, any day may have matches."""
    listed = Scoreboard(league, answer.body).match_days()
    days = [day for day in _around(now, 2 * VALUE_HORIZON) if listed is None or day in listed]
    memo = {_calendar_key(league): " ".join(map(date.isoformat, days)), TROUBLE: ""}
    return ParseResult(memo=memo, lists_matches=bool(listed))


def _day(reader: LeagueReader, day: date, now: datetime, answer: Response) -> ParseResult:
    return ParseResult(reader.read(day, answer.body, answer.at or now), memo={TROUBLE: ""})


def _calendar_key(league: str) -> str:
    return f"calendar {league}"


def _around(now: datetime, ahead: timedelta) -> list[date]:
    """ESPN's days, from yesterday on."""
    return [espn_day(now) + timedelta(days) for days in range(-1, ahead.days + 1)]
