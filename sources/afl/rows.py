"""What the AFL's parsers share: reading a row cell by cell, and reporting a game."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from unicodedata import normalize
from zoneinfo import ZoneInfo

from betting.competitions.afl import AFL, CITIES, ground
from betting.competitions.competition import COMPETITIONS
from betting.competitions.rules import MELBOURNE, instant_at
from betting.events.facts import Fact, Schedule, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.markets import MarketCode
from betting.prices.quotes import MarketOdds
from sources.formats import plausible
from sources.formats.cells import Row
from sources.formats.dates import days, time_of_day
from sources.formats.lenient_json import Node
from sources.formats.limits import TEXT_LENGTH
from sources.formats.plausible import are_teams
from sources.formats.prices import decimal_odds, price_fault
from sources.formats.spreadsheets import count, number, read_table

FINALS = "finals"
UNTIMED = time(12)  # early, so that no game is tipped after it has started
MOST_POINTS = 300
FIRST_SEASON = 1897
KICK_OFFS = time(10), time(22)  # at the ground; anything else is a filler, or in another zone, or has lost its "PM"


class GameRow(Row):
    """A row about one game, which comes from a table or from a JSON object."""

    def raw(self, column: str) -> object:
        place = self.columns.get(column)
        return None if place is None else self.cells[place]

    def __getitem__(self, column: str) -> str:
        cell = self.raw(column)
        return "" if cell is None else " ".join(normalize("NFKC", str(cell)[:TEXT_LENGTH]).replace("\0", " ").split())

    def score(self, home: str, away: str) -> Score | None:
        """Return the score, if the row has a possible one.

        No side has played a whole game for no score, so 0-0 stands for a game that was not played.
        """
        ours, theirs = self.value(home, _points), self.value(away, _points)
        if bool(self[home]) != bool(self[away]) or (ours != theirs and 0 in (ours, theirs)):
            self.skip("impossible or incomplete scores", f"{self[home]}-{self[away]}")
            return None
        return None if ours is None or theirs is None else Score(ours, theirs, awarded=not ours + theirs)

    def adds_up(self, points: str, goals: str, behinds: str) -> bool:
        """Say whether the points match the goals and behinds.

        A goal is six points. A row that does not give all three is believed.
        """
        whole, sixes, ones = (count(self[name]) for name in (points, goals, behinds))
        if whole is None or sixes is None or ones is None or whole == 6 * sixes + ones:
            return True
        self.skip("scores that differ from their goals and behinds", f"{sixes}.{ones} ({whole})")
        return False

    def is_in_season(self, day: date) -> bool:
        """Say whether the day is in one of the AFL's seasons, and in the row's own season if it names one."""
        season = count(self["year"] or self["season"])
        return day.year >= FIRST_SEASON and season in (None, day.year)

    def odds(self, home: str, away: str) -> tuple[float, float] | None:
        """Return the home and away odds, or None if they are missing or wrong. A price of 0 stands for none."""
        cells = self[home], self[away]
        if odds := decimal_odds(cells):
            return odds[0], odds[1]
        if any(cell and number(cell) != 0 for cell in cells):
            self.skip(price_fault(cells), "/".join(cells))
        return None

    def line(self, home: str, away: str) -> float | None:
        """Return the points that are added to the home side's score, which are less than 0 for a favourite."""
        ours, theirs = self.value(home, _line), self.value(away, _line)
        if ours is not None and theirs is not None and ours != -theirs:
            self.skip("lines that differ between the two sides", f"{ours:+}/{theirs:+}")
            return None
        return ours


@dataclass(frozen=True, slots=True)
class Game:
    home: str
    away: str
    start: datetime
    venue: str = ""

    @property
    def day(self) -> date:
        return self.start.astimezone(MELBOURNE).date()

    @property
    def monday_before(self) -> datetime:
        """Return when the week of the game's round begins, by when even a final has been drawn."""
        days_back = self.day.weekday() if self.day.weekday() > 1 else self.day.weekday() + 7
        return instant_at(self.day - timedelta(days_back), UNTIMED, MELBOURNE)

    @property
    def morning_after(self) -> datetime:
        return COMPETITIONS[AFL].morning_after(self.day)

    def schedule(self, stage: str) -> Schedule:
        return Schedule(self.day, self.start, self.venue, stage)

    def report(self, origin: str, rank: SourceRank, facts: list[tuple[Fact, datetime]], **more: Any) -> EventReport:
        return EventReport(origin, rank, AFL, self.home, self.away, self.day, facts, **more)

    def history(self, stage: str, score: Score | None) -> list[tuple[Fact, datetime]]:
        drawn = self.monday_before - (timedelta(minutes=1) if stage == FINALS else timedelta(weeks=1))
        listed = self.schedule(stage), drawn
        return [listed, (score, self.morning_after)] if score else [listed]


def books(
    firm: str, winner: Sequence[float] | None, line: float | None, odds: Sequence[float] | None
) -> list[MarketOdds]:
    head_to_head = [MarketOdds(firm, MarketCode.WINNER, None, tuple(winner))] if winner else []
    return head_to_head + (
        [MarketOdds(firm, MarketCode.HANDICAP, line, tuple(odds))] if odds and line is not None else []
    )


def table_rows(
    data: bytes, required: Sequence[str], reading: ParsedBatch, optional: Sequence[str] = ()
) -> list[GameRow]:
    """Return the rows of a table that has the `required` columns.

    The `optional` columns are found whatever their spaces and punctuation, as their loss would go unnoticed.
    """
    table, wanted = read_table(data, required), {re.sub(r"[\W_]", "", name): name for name in optional}
    columns = {wanted.get(re.sub(r"[\W_]", "", name), name): place for name, place in table.columns.items()}
    table.note_cut(reading)
    return [GameRow(columns, cells, f"line {line}", reading) for line, cells in table.rows]


def json_rows(entries: Node, noun: str, reading: ParsedBatch) -> list[GameRow]:
    """Read a list of objects as a table's rows."""
    objects = (entry.value if isinstance(entry.value, dict) else {} for entry in entries.required_items(f"{noun}s"))
    return [row_of(members, f"{noun} {place}", reading) for place, members in enumerate(objects, 1)]


def row_of(members: Mapping[str, Any], where: str, reading: ParsedBatch) -> GameRow:
    columns = {name.lower(): place for place, name in enumerate(members)}
    return GameRow(columns, list(members.values()), where, reading)


def games(rows: Sequence[GameRow], home: str, away: str, clock: str = "time") -> Iterator[tuple[GameRow, Game]]:
    """Yield each row that names a game by its `date` and `venue`, with that game.

    Files give the time at the ground, and no zone.
    """
    dates = days(row["date"] for row in rows)
    for row in rows:
        day, venue = dates[row["date"]], ground(row["venue"])
        if not are_teams(row[home], row[away]):
            row.skip("rows with no two teams")
        elif day is None or not row.is_in_season(day):
            row.skip("rows with no valid date", row["date"])
        else:
            zone = ZoneInfo(CITIES[venue].zone) if venue in CITIES else MELBOURNE
            start = instant_at(day, row.value(clock, _kick_off) or UNTIMED, zone)
            yield row, Game(row[home], row[away], start, venue)


def filled(reading: ParsedBatch, reports: Iterable[EventReport]) -> ParsedBatch:
    reading.reports.extend(reports)
    return reading.unless_empty("game")


def _kick_off(cell: str) -> time | None:
    """Return the kick-off time, or None if it is not a believable one.

    It is the ground's time even where an export adds a date and an offset: 1899-12-30T19:25:00+00:00.
    """
    if re.fullmatch(r"0[.,]\d+", cell):  # a spreadsheet's own form: a share of the day
        hour, minute = divmod(round((number(cell) or 0) * 24 * 60), 60)
        cell = f"{hour}:{minute:02}"
    clock = time_of_day(re.sub(r"(:\d\d)(?:[.,]\d+)?\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?$", r"\1", cell))
    return clock if clock and KICK_OFFS[0] <= clock <= KICK_OFFS[1] else None


def _points(cell: str) -> int | None:
    return count(cell, below=MOST_POINTS + 1)


def _line(cell: str) -> float | None:
    widest = MOST_POINTS - 0.5
    return plausible.line(number(cell), -widest, widest, step=0.5)
