"""What to ask ESPN for, and when. A scoreboard points to each ended game's summary, and that to its odds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import partial

from dateutil.relativedelta import relativedelta

from betting.competitions.nba import NBA, day_of, in_new_york
from betting.errors import Unreadable
from betting.events.events import Event
from betting.events.facts import Fact
from betting.events.reports import Coverage, ParsedBatch
from betting.prices.quotes import Closing, Prices
from betting.sources import TROUBLE, Again, ParseResult, PlanContext, Request, Response, every, never
from sources.feeds.espn.games import ORIGIN, Game, box_score, counts, game_of
from sources.feeds.espn.odds import core_books, site_books
from sources.feeds.espn.site import HOST, address, headers_for, refusal
from sources.formats.lenient_json import Node
from sources.nba.games import announced, morning_after

CORE = "https://sports.core.api.espn.com/v2/sports/basketball/leagues/nba"
DAYS = 0, -1, 1, 2  # from today, the most urgent first
MONTHS = 24  # of history: two seasons
SUMMER = 7, 8, 9
LINES_UP = time(9)  # in New York
BRISK, USUAL, DAILY = timedelta(minutes=30), timedelta(hours=6), timedelta(days=1)
SETTLED = timedelta(days=2)  # after this, a game's pages no longer change


@dataclass(frozen=True)
class Espn:
    """A month at a time: history, and whatever the days' scoreboards have missed."""

    contact: str = ""
    host: str = HOST
    name: str = ORIGIN

    @property
    def site(self) -> str:
        return address(self.host, "basketball", "nba")

    @property
    def headers(self) -> Mapping[str, str]:
        return headers_for(self.contact)

    def plan(self, context: PlanContext) -> Iterator[Request]:
        for back in range(MONTHS + 1):
            month = day_of(context.now) + relativedelta(months=-back, day=1)
            if month.month not in SUMMER:
                again = every(DAILY, in_new_york(month + relativedelta(months=1), time()) + SETTLED)
                page, parse = f"scoreboard?dates={month:%Y%m}&limit=500", partial(self._scoreboard, context, None)
                yield replace(self._request(page, parse, again), backfill=True, results_of=(NBA,) if back == 0 else ())

    def _scoreboard(self, context: PlanContext, day: date | None, answer: Response) -> ParseResult:
        """A day's is the whole truth about that day's prices. A month's is read too seldom to give any."""
        page, reading, ended = Node.parse(answer.body), ParsedBatch(), []
        if not page["events"].is_list or page["leagues"].first()["slug"].cell() not in ("", "nba"):
            raise Unreadable("it is not an NBA scoreboard")
        reading.covers = Coverage(ORIGIN, [NBA], day) if day else None
        now, backfill, listed = answer.at or context.now, day is None, {event.key for event in context.events}
        counted = list(filter(counts, page["events"].items()))
        for event in counted:
            if (game := game_of(event)) is None:
                reading.skip("games with no id, date or teams", f"event {event['id'].cell()[:20]}")
                continue
            if day or not game.schedule.called_off or game.id in listed:  # history has no use for a postponement
                prices = _prices(game, event, now, reading) if day else []
                reading.reports.append(game.report([*_facts(game, reading), *prices]))
            ended += [game] if game.score else []
        if day and counted and not any(report.day == day for report in reading.reports):
            raise Unreadable(f"no game of {day} could be read")
        newest_first = sorted(ended, key=lambda game: game.schedule.start, reverse=True)
        summaries = [self._summary_request(game, now, backfill) for game in newest_first]
        return ParseResult(reading, summaries, memo={TROUBLE: ""})

    def _request(self, page: str, parse: Callable[[Response], ParseResult], again: Again) -> Request:
        return Request(f"{self.site}/{page}", parse, again, headers=self.headers, memo_on_failure=refusal)

    def _summary_request(self, game: Game, now: datetime, backfill: bool) -> Request:
        page, parse = f"summary?event={game.id}", partial(self._summary, game, now, backfill)
        return replace(self._request(page, parse, never), backfill=backfill, may_be_missing=True)

    def _summary(self, game: Game, now: datetime, backfill: bool, answer: Response) -> ParseResult:
        page, reading = Node.parse(answer.body), ParsedBatch()
        if page["header"]["id"].cell() != game.id:
            raise Unreadable(f"it is not the summary of game {game.id}")
        facts: list[tuple[Fact, datetime]] = []
        if box := box_score(page):
            facts.append((box, morning_after(game.schedule.day)))
        elif now < game.schedule.start + SETTLED:
            raise Unreadable("its box score is not complete yet")
        else:
            reading.skip("box scores that are incomplete or do not add up", _where(game))
        if books := site_books(page["pickcenter"], reading, _where(game)):
            facts.append((Closing(books), game.schedule.start))
        reading.reports += [game.report(facts)] if facts else []
        url = f"{CORE}/events/{game.id}/competitions/{game.id}/odds"
        odds = Request(url, partial(_odds, game), never, backfill, may_be_missing=True, headers=self.headers)
        return ParseResult(reading, [] if books else [odds], memo={TROUBLE: ""})


@dataclass(frozen=True)
class Scoreboard(Espn):
    """The days around today, with their prices."""

    name: str = f"{ORIGIN}/scoreboard"

    def plan(self, context: PlanContext) -> Iterator[Request]:
        for day in (day_of(context.now) + timedelta(days) for days in DAYS):
            page, parse = f"scoreboard?dates={day:%Y%m%d}", partial(self._scoreboard, context, day)
            yield replace(self._request(page, parse, _next_look(day, context.events)), conditional=False)


def _prices(game: Game, event: Node, now: datetime, reading: ParsedBatch) -> list[tuple[Fact, datetime]]:
    if now >= game.schedule.start or not game.waiting or game.schedule.called_off:
        return []
    books = site_books(event["competitions"].first()["odds"], reading, _where(game))
    return [(Prices(books), now)] if books else []


def _facts(game: Game, reading: ParsedBatch) -> Iterator[tuple[Fact, datetime]]:
    yield game.schedule, announced(game.schedule.day)
    if game.score:
        yield game.score, morning_after(game.schedule.day)
    elif game.completed:
        reading.skip("impossible scores", _where(game))


def _odds(game: Game, answer: Response) -> ParseResult:
    providers, reading = Node.parse(answer.body)["items"], ParsedBatch()
    if not providers.is_list:
        raise Unreadable("it is not a list of odds")
    if books := core_books(providers, reading, _where(game)):
        reading.reports.append(game.report([(Closing(books), game.schedule.start)]))
    return ParseResult(reading)


def _next_look(day: date, events: Sequence[Event]) -> Again:
    """Briskly from the morning of a day with games until their results are in, and otherwise a few times a day."""
    awaited = any(event.day == day and not event.confirmed for event in events)
    morning, night = in_new_york(day, LINES_UP), morning_after(day)

    def again(read_at: datetime) -> datetime:
        if not awaited or read_at >= night:
            return read_at + USUAL
        return read_at + BRISK if read_at >= morning else min(read_at + USUAL, morning)

    return again


def _where(game: Game) -> str:
    return f"{game.home} v {game.away}, {game.schedule.day}"
