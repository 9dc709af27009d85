"""Fixtures, rounds and results from Squiggle, a season at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from betting.competitions.afl import AFL, ground
from betting.competitions.rules import MELBOURNE, instant_at
from betting.errors import Unreadable
from betting.events.facts import Fact, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.sources import Again, ParseResult, PlanContext, Request, Response, while_awaited
from sources.afl.rows import FINALS, Game, GameRow, filled, json_rows
from sources.formats.flags import flag
from sources.formats.lenient_json import Node
from sources.formats.plausible import are_teams
from sources.formats.spreadsheets import count

NAME = "squiggle"
GAMES = "https://api.squiggle.com.au/?q=games;year="
SEASONS = 5
PLAYING_TIME, AWAITED, IDLE = timedelta(hours=3), timedelta(hours=1), timedelta(hours=12)
LAST_SECOND = 2**32
EMAIL = re.compile(r"(?:^|[\s,;:<(])[\w.+'-]+@[\w-]+\.[\w.-]+")
NO_CONTACT = "the AFL lacks TIPSTER_CONTACT: set it to your e-mail address, which Squiggle requires"


@dataclass(frozen=True)
class Squiggle:
    contact: str = ""  # the client sends it, in the User-Agent
    name: str = NAME

    @property
    def lacks(self) -> str:
        """Return the reason why Squiggle is not asked, or "" if it is."""
        return "" if EMAIL.search(self.contact) else NO_CONTACT

    def plan(self, context: PlanContext) -> Iterator[Request]:
        if self.lacks:
            return
        current = context.now.astimezone(MELBOURNE).year
        for year in range(current, current - SEASONS, -1):
            yield Request(
                f"{GAMES}{year}",
                partial(_season, year),
                _when_changed(context, year),
                backfill=year < current,
                results_of=(AFL,) if year == current else (),
            )


def parse(data: bytes, read_at: datetime | None = None) -> ParsedBatch:
    reading = ParsedBatch()
    return filled(reading, _reports(json_rows(Node.parse(data)["games"], "game", reading), read_at))


def _season(year: int, answer: Response) -> ParseResult:
    reading = parse(answer.body, answer.at)
    own = [report for report in reading.reports if report.day.year == year]
    if reading.reports and not own:
        raise Unreadable(f"asked for the season of {year} and got another")
    for report in reading.reports:
        if report.day.year != year:
            reading.skip("games with no valid time", f"{report.home} v {report.away}, {report.day}")
    reading.reports = own
    return ParseResult(reading)


def _reports(rows: Sequence[GameRow], read_at: datetime | None) -> Iterator[EventReport]:
    for row in rows:
        home, away, final = row["hteam"], row["ateam"], bool(row.value("is_final", _final))
        seconds = count(row["unixtime"])  # `date` is Melbourne's time and `localtime` the ground's, with one `tz`
        start = datetime.fromtimestamp(seconds, UTC) if seconds and seconds <= LAST_SECOND else None
        if final and not (home and away):
            continue  # not drawn yet
        if not are_teams(home, away):
            row.skip("games with no two teams")
        elif not (start and row.is_in_season(start.astimezone(MELBOURNE).date())):
            row.skip("games with no valid time", row["unixtime"])
        else:
            yield _report(row, Game(home, away, start, ground(row["venue"])), final, read_at)


def _final(cell: str) -> int | None:
    """Return a number that is not 0 if the cell marks a final. Each kind of final has a number of its own."""
    return count(cell) or flag(cell)


def _result(row: GameRow, game: Game, read_at: datetime | None) -> Score | None:
    if row.value("complete", count) != 100:
        return None
    if not all(row.adds_up(f"{side}score", f"{side}goals", f"{side}behinds") for side in "ha"):
        return None
    score = row.score("hscore", "ascore")
    if score and not score.awarded and read_at and read_at < game.start:
        row.skip("results of games that have not started")
        return None
    return score


def _report(row: GameRow, game: Game, final: bool, read_at: datetime | None) -> EventReport:
    number = row.value("round", count)
    stage = FINALS if final else "" if number is None else str(number)
    drawn = game.monday_before if final else instant_at(date(game.day.year, 1, 1), time(), MELBOURNE)
    facts: list[tuple[Fact, datetime]] = [(game.schedule(stage), drawn)]
    if score := _result(row, game, read_at):
        facts.append((score, game.morning_after))
    # A final's id belongs to its place in the draw, whoever turns out to play in it.
    key = "/".join([row["id"], *sorted([game.home, game.away])]) if row["id"] else ""
    return game.report(NAME, SourceRank.RECORD, facts, key=key)


def _when_changed(context: PlanContext, year: int) -> Again:
    """Return when to reread a season: hourly while a result is awaited, else twice a day, and never once it is over."""
    awaited = [event.start + PLAYING_TIME for event in context.events if not event.confirmed]
    return while_awaited(awaited, AWAITED, IDLE, until=instant_at(date(year, 12, 1), time(), MELBOURNE))
