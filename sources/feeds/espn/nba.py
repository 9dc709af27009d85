"""The NBA's history at ESPN. A month's scoreboard points to each ended game's summary, and that to its odds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from functools import partial

from dateutil.relativedelta import relativedelta

from betting.competitions.competition import COMPETITIONS
from betting.competitions.nba import NBA, Box, BoxScore
from betting.competitions.rules import EASTERN, instant_at
from betting.errors import Unreadable
from betting.events.facts import Fact
from betting.events.listings import Listing
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import Closing
from betting.sources import TROUBLE, Again, ParseResult, PlanContext, Request, Response, every, never
from sources.feeds.espn.odds import SIDES, core_books, site_books
from sources.feeds.espn.scoreboard import Scoreboard
from sources.feeds.espn.site import HOST, OTHER_SPORTS, address, espn_day, headers_for, refusal
from sources.formats.lenient_json import Node
from sources.formats.spreadsheets import count

CORE = "https://sports.core.api.espn.com/v2/sports/basketball/leagues/nba"
MONTHS = 24  # of history: two seasons
SUMMER = 7, 8, 9
DAILY = timedelta(days=1)
SETTLED = timedelta(days=2)  # after this, a game's pages no longer change
STATISTICS = (  # in `Box`'s order
    "fieldGoalsMade-fieldGoalsAttempted",
    "threePointFieldGoalsMade-threePointFieldGoalsAttempted",
    "freeThrowsMade-freeThrowsAttempted",
    *("totalRebounds", "offensiveRebounds", "assists", "steals", "blocks", "turnovers"),
)


@dataclass(frozen=True)
class NbaHistory:
    """The source of the NBA's past games.

    It reads a month at a time, and so also gets whatever the days' scoreboards have missed.
    """

    contact: str = ""
    host: str = HOST
    name: str = OTHER_SPORTS

    def plan(self, context: PlanContext) -> Iterator[Request]:
        for back in range(MONTHS + 1):
            month = espn_day(context.now) + relativedelta(months=-back, day=1)
            if month.month not in SUMMER:
                again = every(DAILY, instant_at(month + relativedelta(months=1), time(), EASTERN) + SETTLED)
                request = self._request(f"scoreboard?dates={month:%Y%m}&limit=500", self._month, again)
                yield replace(request, backfill=True, results_of=(NBA,) if back == 0 else ())

    def summary(self, game: Listing, backfill: bool = False) -> Request:
        """Return the request for an ended game's box score and closing lines."""
        request = self._request(f"summary?event={game.key}", partial(self._summary, game, backfill), never)
        return replace(request, backfill=backfill, may_be_missing=True)

    def _request(self, page: str, parse: Callable[[Response], ParseResult], again: Again) -> Request:
        url = f"{address(self.host, COMPETITIONS[NBA])}/{page}"
        return Request(url, parse, again, headers=headers_for(self.contact), memo_on_failure=refusal)

    def _month(self, answer: Response) -> ParseResult:
        batch = Scoreboard(COMPETITIONS[NBA], answer.body).read(None, answer.at)
        ended = [game for game in (batch.listings.matches if batch.listings else ()) if game.score]
        newest_first = sorted(ended, key=lambda game: game.start, reverse=True)
        return ParseResult(batch, [self.summary(game, backfill=True) for game in newest_first], {TROUBLE: ""})

    def _summary(self, game: Listing, backfill: bool, answer: Response) -> ParseResult:
        page, batch = Node.parse(answer.body), ParsedBatch()
        if page["header"]["id"].cell() != game.key:
            raise Unreadable(f"it is not the summary of game {game.key}")
        facts: list[tuple[Fact, datetime]] = []
        if box := box_score(page):
            facts.append((box, COMPETITIONS[NBA].morning_after(espn_day(game.start))))
        elif answer.at < game.start + SETTLED:
            raise Unreadable("its box score is not complete yet")
        else:
            batch.skip("box scores that are incomplete or do not add up", _where(game))
        if books := site_books(page["pickcenter"], batch, _where(game)):
            facts.append((Closing(books), game.start))
        batch.reports += [_report(game, facts)] if facts else []
        url, headers = f"{CORE}/events/{game.key}/competitions/{game.key}/odds", headers_for(self.contact)
        odds = Request(url, partial(_odds, game), never, backfill, may_be_missing=True, headers=headers)
        return ParseResult(batch, [] if books else [odds], {TROUBLE: ""})


def box_score(summary: Node) -> BoxScore | None:
    """Return the box score, or None unless it adds up to the summary's own score."""
    teams = summary["boxscore"]["teams"].by("homeAway")
    scores = summary["header"]["competitions"].first()["competitors"].by("homeAway")
    boxes = []
    for side in SIDES:
        statistics = teams[side]["statistics"].by("name")
        cells = [cell for name in STATISTICS for cell in statistics[name]["displayValue"].cell().split("-")]
        figures = [figure for cell in cells if (figure := count(cell)) is not None]
        box = Box(*figures) if len(figures) == len(cells) == len(Box.__struct_fields__) else None
        if box is None or not box.is_possible or box.points != count(scores[side]["score"].cell()):
            return None
        boxes.append(box)
    return BoxScore(*boxes)


def _odds(game: Listing, answer: Response) -> ParseResult:
    providers, batch = Node.parse(answer.body)["items"], ParsedBatch()
    if not providers.is_list:
        raise Unreadable("it is not a list of odds")
    if books := core_books(providers, batch, _where(game)):
        batch.reports.append(_report(game, [(Closing(books), game.start)]))
    return ParseResult(batch)


def _report(game: Listing, facts: list[tuple[Fact, datetime]]) -> EventReport:
    about, priority = (NBA, game.home, game.away, espn_day(game.start)), COMPETITIONS[NBA].priority_of(OTHER_SPORTS)
    return EventReport(OTHER_SPORTS, SourceRank.RECORD, *about, facts, game.key, priority=priority)


def _where(game: Listing) -> str:
    return f"{game.home} v {game.away}, {espn_day(game.start)}"
