"""Season files and fixture lists, of the main leagues and the extra ones."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from statistics import median_high
from typing import TypeVar
from unicodedata import normalize

from betting.bookmakers import AVERAGE
from betting.errors import Unreadable
from betting.facts import ExpectedGoals, Fact, Schedule, Score, Shots
from betting.odds import is_price, overround
from betting.quotes import Book, Closing, Feed, Prices
from betting.reports import Reading, Report, SourceRank
from betting.sources import Importer
from sources.football_data.columns import BookColumns, book_columns
from sources.football_data.leagues import EXTRA, edition, in_london, morning_after, season_of
from sources.tables import Table, count, days, number, read_tables, squeezed, time_of_day

T = TypeVar("T")

SYNONYMS = {
    "home": "hometeam", "away": "awayteam", "ht": "hometeam", "at": "awayteam",
    "hg": "fthg", "ag": "ftag", "country": "div",
}  # fmt: skip
CODES = {country.upper(): code for code, country in EXTRA.items()}
UNTIMED = time(12)  # early, so that no match is tipped after it has started
ONE_EDITION = timedelta(days=60)
TOO_MANY_GOALS = 20
WIDEST_AVERAGE = 1.2  # an overround; one beyond it has counted missing prices as zeros
FIXTURES = "football-data/fixtures"
EDITION = Feed(shelf_life=timedelta(days=4))  # prices are as old as their edition, which lasts from Friday to Monday
LONG_WEEKEND = 3  # days by which a match is often moved


def tables_of(data: bytes) -> list[Table]:
    """The publisher's workbooks have a sheet for each league."""
    try:
        return list(read_tables(data, ["Div", "Date", "HomeTeam", "AwayTeam"], SYNONYMS))
    except Unreadable as why:
        raise Unreadable(f"not a football-data file: {why}") from why


def read(tables: Sequence[Table]) -> Reading:
    reading = Reading()
    for table in tables:
        _File(table, reading).read()
    return reading


def parse(data: bytes, _path: str = "") -> Reading:
    return read(tables_of(data)).unless_empty("row")


IMPORTER = Importer("football-data", (".csv", ".xlsx"), parse)


class _File:
    def __init__(self, table: Table, reading: Reading) -> None:
        self.table, self.reading = table, reading
        self.columns = {squeezed(name): place for name, place in table.columns.items()}
        self.is_season, self.has_half_times = self.is_filled("fthg"), self.is_filled("hthg")
        self.prices, self.closing = (list(book_columns(self.columns, closing=closing)) for closing in (False, True))
        self.line, self.cells = 0, list[str]()

    def is_filled(self, column: str) -> bool:
        place = self.columns.get(column)
        return place is not None and any(cells[place].strip() for _, cells in self.table.rows)

    def read(self) -> None:
        place = self.columns["date"]
        dates = days(cells[place] for _, cells in self.table.rows)
        valid = [day for _, cells in self.table.rows if (day := dates[cells[place]])]
        typical = median_high(valid) if valid else date.min
        for row in self.table.rows:
            self.line, self.cells = row
            day = dates[self.cells[place]]
            if not (self.cell("div") and self.cell("hometeam") and self.cell("awayteam")):
                self.skip("rows with no league or teams")
            elif self.cell("hometeam") == self.cell("awayteam"):
                self.skip("rows in which a team meets itself", self.cell("hometeam"))
            elif day is None:
                self.skip("rows with no valid date", self.cell("date"))
            elif not self.is_season and abs(day - typical) > ONE_EDITION:
                self.skip("fixtures dated far from the rest", self.cell("date"))
            else:
                self.reading.reports.append(self.report(day))
        self.table.note_cut(self.reading)

    def report(self, day: date) -> Report:
        start = in_london(day, self.value("time", time_of_day) or UNTIMED)
        listed = min(edition(day), start - timedelta(hours=1))
        facts: list[tuple[Fact, datetime]] = [(Schedule(day, start), listed)]
        if books := self.books(self.prices):
            facts.append((Prices(books), listed))
        if books := self.books(self.closing):
            facts.append((Closing(books), start))
        results = list(self.results())
        facts += [(fact, morning_after(day)) for fact in results]
        league = self.cell("div").upper()
        return Report(
            origin="football-data" if self.is_season else FIXTURES,
            rank=SourceRank.RECORD if results else SourceRank.LISTING,
            competition=CODES.get(league, league),
            home=_team(self.cell("hometeam")),
            away=_team(self.cell("awayteam")),
            day=day,
            facts=facts,
            slack=LONG_WEEKEND,
            postponed_from=date(season_of(day), 7, 1),
            feed=EDITION,
        )

    def results(self) -> Iterator[Fact]:
        goals = self.pair("fthg", "ftag", _goals)
        if goals is None:
            return
        yield Score(*goals, awarded=self.has_half_times and not (self.cell("hthg") or self.cell("htag")))
        if shots := self.pair("hs", "as", count):
            yield Shots(*shots, self.value("hst", count), self.value("ast", count))
        if xg := self.pair("hxg", "axg", _expected_goals):
            yield ExpectedGoals(*xg)

    def books(self, columns: Sequence[BookColumns]) -> tuple[Book, ...]:
        """A book with a bad cell is left out whole, as its margin cannot be told."""
        books = []
        for firm, market, cells_of, line_at in columns:
            written = cells_of(self.cells)
            odds = _odds(written)
            line = 2.5 if market == "total" else None if line_at is None else _handicap(self.cells[line_at])
            if odds and firm == AVERAGE and overround(odds) > WIDEST_AVERAGE:
                self.skip("averages that no market has", "/".join(written))
            elif odds and (line is not None or line_at is None):
                books.append(Book(firm, market, line, odds))
            elif "".join(written).strip():
                what = "handicaps with no line" if odds else "impossible or incomplete prices"
                self.skip(what, f"{firm} {'/'.join(written)}")
        return tuple(books)

    def pair(self, home: str, away: str, convert: Callable[[str], T | None]) -> tuple[T, T] | None:
        first, second = self.value(home, convert), self.value(away, convert)
        if bool(self.cell(home)) != bool(self.cell(away)):
            self.skip("figures for one team only", home.upper())
        return None if first is None or second is None else (first, second)

    def value(self, column: str, convert: Callable[[str], T | None]) -> T | None:
        cell = self.cell(column)
        value = convert(cell) if cell else None
        if cell and value is None:
            self.skip("cells that cannot be read", f"{column.upper()} {cell}")
        return value

    def cell(self, column: str) -> str:
        place = self.columns.get(column)
        return "" if place is None else self.cells[place].strip()

    def skip(self, what: str, found: str = "") -> None:
        self.reading.skip(what, f"line {self.line}" + (f", {found[:40]!r}" if found else ""))


@lru_cache(maxsize=2**16)  # bookmakers use few prices, and history has millions
def _odds(cells: tuple[str, ...]) -> tuple[float, ...] | None:
    odds = tuple(map(_price, cells))
    return odds if all(odds) else None


@lru_cache(maxsize=2**12)
def _price(cell: str) -> float:
    price = number(cell)
    return price if price and is_price(price) else 0.0


@lru_cache(maxsize=2**8)
def _handicap(cell: str) -> float | None:
    line = number(cell)
    return line + 0.0 if line is not None and (line * 4).is_integer() else None  # adding 0 turns -0 into 0


def _team(cell: str) -> str:
    return " ".join(normalize("NFC", cell).replace("’", "'").split())


def _goals(cell: str) -> int | None:
    goals = count(cell)
    return goals if goals is not None and goals < TOO_MANY_GOALS else None


def _expected_goals(cell: str) -> float | None:
    goals = number(cell)
    return goals if goals is not None and 0 <= goals < TOO_MANY_GOALS else None
