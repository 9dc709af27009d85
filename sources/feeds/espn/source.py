"""What to ask ESPN for, in any sport: each competition's calendar, and then only its days with matches."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from operator import itemgetter

from betting.competitions.competition import Competition, competition_of
from betting.events.events import VALUE_HORIZON, Event
from betting.events.listings import Listing
from betting.events.reports import source_of
from betting.sources import TROUBLE, Again, ParseResult, PlanContext, Request, Response, every, never
from sources.feeds.espn.scoreboard import Scoreboard
from sources.feeds.espn.site import HOST, SOCCER, address, espn_day, headers_for, refusal
from sources.feeds.espn.timing import awaits_result, next_look

IN_SEASON, OUT_OF_SEASON = timedelta(hours=12), timedelta(days=2)  # between reads of a calendar
PAST_DAYS = 6  # about two rounds, to learn the names from
NO_SUCH_LEAGUE = 400


@dataclass(frozen=True)
class Espn:
    competitions: Sequence[str]  # those that ESPN lacks are passed over
    contact: str = ""
    host: str = HOST
    name: str = SOCCER
    further: Callable[[Listing], Request] | None = None  # a page with more about a match that has ended

    def plan(self, context: PlanContext) -> Iterator[Request]:
        listed = [each for each in map(competition_of, self.competitions) if source_of(self.name) in each.ids]
        days = [dated for competition in listed for dated in self._days(competition, context)]
        yield from (request for _, request in sorted(days, key=itemgetter(0)))
        for competition in listed:
            pace = IN_SEASON if context.memo.get(_calendar_key(competition)) else OUT_OF_SEASON
            request = self._request(competition, "", partial(self._calendar, competition, context), every(pace))
            yield replace(request, may_be_missing=True, missing_status=NO_SUCH_LEAGUE)  # ESPN can drop a league

    def _days(self, competition: Competition, context: PlanContext) -> Iterator[tuple[date, Request]]:
        calendar, is_final = context.memo.get(_calendar_key(competition)), competition.results == source_of(self.name)
        if calendar is None and not is_final:  # it may not have the competition at all
            return
        events: dict[date, list[Event]] = defaultdict(list)
        for event in context.by_competition[competition.code]:
            events[espn_day(event.start)].append(event)

        def request(day: date, again: Again) -> Request:
            query = "&".join(filter(None, [f"?dates={day:%Y%m%d}", competition.espn_query]))
            return self._request(competition, query, partial(self._day, competition, day), again)

        live = {
            day for day in _around(context.now, VALUE_HORIZON) if day in events or day.isoformat() in (calendar or "")
        }
        awaited = {
            day for day, its in events.items() if any(awaits_result(e, context.staked, context.now) for e in its)
        }
        # A tie that was moved while nobody looked is on a day nearby, and no other source has its result.
        overdue = [day for day in awaited if is_final and day < espn_day(context.now)]
        for day in live | awaited | {day + timedelta(days) for day in overdue for days in (-2, -1, 1, 2)}:
            results_of = (competition.code,) if is_final and day in awaited else ()
            again = next_look(competition, day, events[day], context.staked)
            confirm_after = context.confirm_after(source_of(self.name), events[day])
            yield day, replace(request(day, again), results_of=results_of, confirm_after=confirm_after)
        # Stored results teach the names. A day that was read while it was live is not read again for this.
        played = [] if is_final else sorted(day for day, its in events.items() if any(event.confirmed for event in its))
        for day in set(played[-PAST_DAYS:]) - live - awaited:
            yield day, replace(request(day, never), backfill=True)

    def _calendar(self, competition: Competition, context: PlanContext, answer: Response) -> ParseResult:
        """Store a competition's match days in the memo.

        The first calendar also asks for those days, so that a first start need not wait for another round.
        """
        key = _calendar_key(competition)
        days = Scoreboard(competition, answer.body).match_days(_around(context.now, 2 * VALUE_HORIZON))
        memo = {key: " ".join(map(date.isoformat, days)), TROUBLE: ""}
        new = () if key in context.memo else self._days(competition, replace(context, memo=memo))
        follow = [day for _, day in sorted(new, key=itemgetter(0)) if not day.backfill]
        return ParseResult(follow=follow, memo=memo, lists_matches=bool(days))

    def _day(self, competition: Competition, day: date, answer: Response) -> ParseResult:
        batch = Scoreboard(competition, answer.body).read(day, answer.at)
        ended = [match for match in (batch.listings.matches if batch.listings else ()) if match.score]
        return ParseResult(batch, [self.further(match) for match in ended] if self.further else [], {TROUBLE: ""})

    def _request(
        self, competition: Competition, query: str, parse: Callable[[Response], ParseResult], again: Again
    ) -> Request:
        url = f"{address(self.host, competition)}/scoreboard{query}"
        return Request(url, parse, again, headers=headers_for(self.contact), conditional=False, memo_on_failure=refusal)


def _calendar_key(competition: Competition) -> str:
    return f"calendar {competition.code}"


def _around(now: datetime, ahead: timedelta) -> list[date]:
    """Return ESPN's days, from yesterday on."""
    return [espn_day(now) + timedelta(days) for days in range(-1, ahead.days + 1)]
