"""Fixtures, rounds and results from Squiggle, a season at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from betting.errors import Unreadable
from betting.facts import Fact
from betting.reports import Reading, Report, SourceRank
from betting.sources import Again, Answer, ParseResult, PlanContext, Request
from betting.sports.afl import AFL, MELBOURNE, ground
from sources.afl.rows import FINALS, Game, Row, are_teams, at, filled, json_at, json_rows
from sources.tables import count

NAME = "squiggle"
GAMES = "https://api.squiggle.com.au/?q=games;year="
SEASONS = 5
PLAYING_TIME, AWAITED, IDLE = timedelta(hours=3), timedelta(hours=1), timedelta(hours=12)
LAST_SECOND = 2**32


@dataclass(frozen=True)
class Squiggle:
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        current = context.now.astimezone(MELBOURNE).year
        for year in range(current, current - SEASONS, -1):
            yield Request(
                f"{GAMES}{year}",
                partial(_season, year),
                _when_changed(context, year),
                backfill=year < current,
                results_of=(AFL,) if year == current else (),
            )


def parse(data: bytes) -> Reading:
    reading = Reading()
    return filled(reading, _reports(json_rows(json_at(data, "games"), "game", reading)))


def _season(year: int, answer: Answer) -> ParseResult:
    reading = parse(answer.body)
    if reading.reports and all(report.day.year != year for report in reading.reports):
        raise Unreadable(f"asked for the season of {year} and got another")
    return ParseResult(reading)


def _reports(rows: Sequence[Row]) -> Iterator[Report]:
    for row in rows:
        home, away, final = row.text("hteam"), row.text("ateam"), bool(row.value("is_final", count))
        seconds = count(row.text("unixtime"))  # `date` is Melbourne's time and `localtime` the ground's, with one `tz`
        if final and not (home and away):
            continue  # not drawn yet
        if not are_teams(home, away):
            row.skip("games with no two teams")
        elif not seconds or seconds > LAST_SECOND:
            row.skip("games with no valid time", row.text("unixtime"))
        else:
            yield _report(row, Game(home, away, datetime.fromtimestamp(seconds, UTC), ground(row.text("venue"))), final)


def _report(row: Row, game: Game, final: bool) -> Report:
    number = row.value("round", count)
    stage = FINALS if final else "" if number is None else str(number)
    drawn = game.monday_before if final else at(date(game.day.year, 1, 1), time())
    facts: list[tuple[Fact, datetime]] = [(game.schedule(stage), drawn)]
    if row.value("complete", count) == 100 and (score := row.score("hscore", "ascore")):
        facts.append((score, game.morning_after))
    # A final's id belongs to its place in the draw, whoever turns out to play in it.
    key = "/".join([row.text("id"), *sorted([game.home, game.away])]) if row.text("id") else ""
    return game.report(NAME, SourceRank.RECORD, facts, key=key)


def _when_changed(context: PlanContext, year: int) -> Again:
    """Hourly while a result is awaited, twice a day otherwise, and never once the season is over."""
    awaited = [event.start + PLAYING_TIME for event in context.events if not event.confirmed]

    def again(read_at: datetime) -> datetime | None:
        if read_at >= at(date(year, 12, 1), time()):
            return None
        return min([read_at + IDLE, *(max(read_at + AWAITED, end) for end in awaited)])

    return again
