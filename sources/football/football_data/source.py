"""What to ask football-data.co.uk for, and when."""

from calendar import FRIDAY, SATURDAY, TUESDAY
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from statistics import median_low

from betting.competitions.rules import FOOTBALL, LONDON, instant_at
from betting.errors import Unreadable
from betting.events.reports import Coverage, ParsedBatch
from betting.sources import Again, ParseResult, PlanContext, Request, Response, never, while_awaited
from sources.football.football_data import parser
from sources.football.football_data.leagues import EXTRA, MAIN, codes_of

BASE = "https://football-data.co.uk"
SEASONS = 6
# When an edition can come, by weekday, in London. Its usual time is only the latest, and Friday's has come on Saturday.
UPLOADS = {TUESDAY: (time(8), time(17)), FRIDAY: (time(8), time(21)), SATURDAY: (time(8), time(12))}
BRISK, USUAL = timedelta(minutes=3), timedelta(hours=1)
AWAITED, IDLE = timedelta(hours=3), timedelta(days=1)


@dataclass(frozen=True)
class FootballData:
    """The source that reads the leagues' season files."""

    leagues: Sequence[str]
    name: str = "football-data"

    def plan(self, context: PlanContext) -> Iterator[Request]:
        main, extra = ([league for league in self.leagues if league in codes_of(kind)] for kind in (MAIN, EXTRA))
        for league in extra:
            parse, again = partial(_season, league, None), _when_changed(league, context)
            yield Request(f"{BASE}/new/{league}.csv", parse, again, results_of=(league,))
        current = FOOTBALL.season_of(context.now.date())
        for year in range(current, current - SEASONS, -1):
            closed = datetime(year + 1, 8, 15, tzinfo=UTC)
            for league in main:
                yield Request(
                    _season_url(league, year),
                    partial(_season, league, year),
                    _when_changed(league, context, closed),
                    backfill=year < current,
                    may_be_missing=True,
                    results_of=(league,) if context.now < closed else (),
                )


@dataclass(frozen=True)
class Fixtures:
    """The source that reads the coming matches, with their prices."""

    leagues: Sequence[str]
    name: str = parser.FIXTURES

    def plan(self, context: PlanContext) -> Iterator[Request]:
        for page, kind in (("fixtures.csv", MAIN), ("new_league_fixtures.csv", EXTRA)):
            if leagues := [league for league in self.leagues if league in codes_of(kind)]:
                memo = {page: " ".join(leagues)}  # an unchanged page is news to a league that has been added
                is_as_before = context.memo.get(page) == memo[page]
                yield Request(f"{BASE}/{page}", partial(_fixtures, leagues, memo), _next_look, conditional=is_as_before)


def _fixtures(leagues: Sequence[str], memo: Mapping[str, str], answer: Response) -> ParseResult:
    reading = _whole(answer).unless_empty("row")
    reading.reports = [report for report in reading.reports if report.competition in leagues]
    reading.covers = Coverage(parser.FIXTURES, leagues)
    return ParseResult(reading, memo=memo)


@dataclass(frozen=True)
class PastSeasons:
    """The source that reads finished seasons' files, once each. `wanted` holds their leagues and first years."""

    wanted: Sequence[tuple[str, int]]
    name: str = "football-data"

    def plan(self, context: PlanContext) -> Iterator[Request]:
        for league, year in self.wanted:
            parse = partial(_season, league, year)
            yield Request(_season_url(league, year), parse, never, backfill=True, may_be_missing=True)


def _season_url(league: str, year: int) -> str:
    return f"{BASE}/mmz4281/{year % 100:02}{(year + 1) % 100:02}/{league}.csv"


def _season(league: str, year: int | None, answer: Response) -> ParseResult:
    """Read a season's file, and refuse it if it holds another league or season.

    A file that does not exist yet can be answered with another one, and only its rows tell.
    """
    reading = _whole(answer)
    if others := {report.competition for report in reading.reports} - {league}:
        raise Unreadable(f"asked for {league} and got {min(others)[:20]}")
    if year and reading.reports and FOOTBALL.season_of(median_low(report.day for report in reading.reports)) != year:
        raise Unreadable(f"asked for the season from {year} and got another")
    if year:  # a mistyped year would make a second match, which no correction takes away
        first, last = date(year, 6, 1), date(year + 1, 9, 1)
        for stray in [report for report in reading.reports if not first <= report.day <= last]:
            reading.reports.remove(stray)
            reading.skip("rows dated outside their season", f"{stray.home} v {stray.away}, {stray.day}")
    reading.whole_seasons = reading.set_aside.keys() <= parser.PRICE_FAULTS  # a row that was left out is not withdrawn
    return ParseResult(reading)


def _whole(answer: Response) -> ParsedBatch:
    tables = parser.tables_of(answer.body)
    if any(table.cut_short for table in tables):
        raise Unreadable("the file is cut short")
    return parser.read(tables)


def _next_look(read_at: datetime) -> datetime:
    """Return when to read the fixtures again, which is often while an upload is expected.

    An edition's prices soon go, and a look at an unchanged file costs its publisher next to nothing.
    """
    day = read_at.astimezone(LONDON).date()
    if day.weekday() in UPLOADS:
        first, last = (instant_at(day, clock, LONDON) for clock in UPLOADS[day.weekday()])
        if read_at < last:
            return min(max(read_at + BRISK, first), read_at + USUAL)
    return read_at + USUAL


def _when_changed(league: str, context: PlanContext, closed: datetime | None = None) -> Again:
    """Return when to reread a season: every few hours while a result is awaited, else daily, and never once closed."""
    awaited = [event.start for event in context.events if event.competition == league and not event.confirmed]
    return while_awaited([start + AWAITED for start in awaited], AWAITED, IDLE, until=closed)
