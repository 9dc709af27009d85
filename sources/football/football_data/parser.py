"""Season files and fixture lists, of the main leagues and the extra ones."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache, partial
from statistics import median_high
from typing import TypeVar

from betting.competitions.competition import competition_of
from betting.competitions.rules import LONDON, instant_at
from betting.errors import Unreadable, UserError
from betting.events.facts import ExpectedGoals, Fact, Schedule, Score, Shots
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.bookmakers import AVERAGE
from betting.prices.odds import overround
from betting.prices.quotes import Closing, Feed, MarketOdds, Prices
from betting.sources import Importer
from sources.football.football_data.awards import Awards
from sources.football.football_data.columns import BookColumns, book_columns
from sources.football.football_data.dates import MatchDays
from sources.football.football_data.leagues import EXTRA, MAIN, NAME, codes_of, edition, morning_after
from sources.football.xg import one_side
from sources.formats import plausible
from sources.formats.cells import Row
from sources.formats.dates import days, time_of_day
from sources.formats.files import expecting
from sources.formats.prices import AMERICAN, FRACTIONAL, IMPOSSIBLE, decimal_odds, price_fault
from sources.formats.spreadsheets import Table, count, number, read_tables, squeezed

T = TypeVar("T")
Match = tuple[date, str, str]

SYNONYMS = {
    "home": "hometeam", "away": "awayteam", "ht": "hometeam", "at": "awayteam",
    "hg": "fthg", "ag": "ftag", "country": "div", "res": "ftr",
}  # fmt: skip
MATCH_COLUMNS = "Date", "HomeTeam", "AwayTeam"
NAME_THE_LEAGUE = "give its code, as in `tipster import football-data --league E0 FILE`"
ROWS_NAMED = 5
UNTIMED = time(12)  # early, so that no match is tipped after it has started
ONE_EDITION = timedelta(days=60)
TOO_MANY_GOALS, TOO_MANY_SHOTS = 20, 100
WIDEST_AVERAGE = 1.2  # an overround; one beyond it has counted missing prices as zeros
PRICE_FAULTS = {"averages that no market has", "handicaps with no line", AMERICAN, FRACTIONAL, IMPOSSIBLE}
FIXTURES = "football-data/fixtures"
EDITION = Feed(shelf_life=timedelta(days=4))  # prices are as old as their edition, which lasts from Friday to Monday


def tables_of(data: bytes, required: Sequence[str] = ("Div", *MATCH_COLUMNS)) -> list[Table]:
    """Return a file's tables. The publisher's workbooks have a sheet for each league."""
    with expecting("a football-data file"):
        tables = list(read_tables(data, required, SYNONYMS))
    return [
        replace(table, columns={squeezed(name): place for name, place in table.columns.items()}) for table in tables
    ]


def read(tables: Sequence[Table], league: str = "") -> ParsedBatch:
    """Return the matches in these tables. `league` is the league of the rows that name none."""
    reading = ParsedBatch()
    for table in tables:
        _File(table, reading).read(league)
    return reading


def parse(data: bytes, _path: str = "", league: str = "") -> ParsedBatch:
    tables = tables_of(data, MATCH_COLUMNS)
    named = [table for table in tables if "div" in table.columns and (any(table.column("div")) or not table.rows)]
    if not (named or league):
        raise Unreadable(f"no column Div names its league; {NAME_THE_LEAGUE}")
    if league and not named and any(len(table.column("league") - {""}) > 1 for table in tables):
        raise Unreadable("its column League names several leagues; add a column Div with their codes, such as E0")
    return read(tables if league else named, league).unless_empty("row")


def _parser_for(league: str) -> Callable[[bytes, str], ParsedBatch]:
    code = _code(league)
    if code not in codes_of(MAIN, EXTRA):
        raise UserError(f"There is no league {league!r}. Choose from: {', '.join(codes_of(MAIN, EXTRA))}.")
    return partial(parse, league=code)


IMPORTER = Importer("football-data", (".csv", ".xlsx"), parse, parser_for_league=_parser_for)


class _Row(Row):
    """A row of a season file or a fixture list holds one match."""

    __slots__ = ()

    def match(self, day: date) -> Match:
        return day, self["hometeam"], self["awayteam"]

    def results(self, day: date, awards: Awards) -> Iterator[Fact]:
        goals = self.pair("fthg", "ftag", _goals)
        if goals is None:
            return
        if column := self.contradiction(*goals):
            self.skip(
                "results that their own row contradicts", f"{goals[0]}-{goals[1]}, {column.upper()} {self[column]}"
            )
            return
        awarded = awards.is_awarded(day, goals, has_half_time=self.has("hthg", "htag"), has_shots=self.has("hs", "as"))
        yield Score(*goals, awarded=awarded)
        if shots := self.pair("hs", "as", _shots):
            yield Shots(*shots, self.on_target("hst", shots[0]), self.on_target("ast", shots[1]))
        if xg := self.pair("hxg", "axg", one_side):
            yield ExpectedGoals(*xg)

    def contradiction(self, home: int, away: int) -> str | None:
        """Return the column that cannot be right if this score is."""
        winner = "H" if home > away else "A" if away > home else "D"
        if self["ftr"].upper() in {"H", "D", "A"} - {winner}:
            return "ftr"
        for column, goals in (("hthg", home), ("htag", away)):
            if (count(self[column]) or 0) > goals:
                return column
        return None

    def on_target(self, column: str, shots: int) -> int | None:
        on_target = self.value(column, _shots)
        if on_target is not None and on_target > shots:
            self.skip("more shots on target than shots", f"{on_target} of {shots}")
            return None
        return on_target

    def books(self, columns: Sequence[BookColumns]) -> tuple[MarketOdds, ...]:
        """Return the row's odds. A book with a bad cell is left out whole, as its margin cannot be told."""
        books = []
        for firm, market, cells_of, line_at in columns:
            written = cells_of(self.cells)
            odds = _odds(written)
            line = 2.5 if market == "total" else None if line_at is None else _handicap(self.cells[line_at])
            if odds and firm == AVERAGE and overround(odds) > WIDEST_AVERAGE:
                self.skip("averages that no market has", "/".join(written))
            elif odds and (line is not None or line_at is None):
                books.append(MarketOdds(firm, market, line, odds))
            elif "".join(written).strip():
                what = "handicaps with no line" if odds else price_fault(written)
                self.skip(what, f"{firm} {'/'.join(written)}")
        return tuple(books)

    def pair(self, home: str, away: str, convert: Callable[[str], T | None]) -> tuple[T, T] | None:
        first, second = self.value(home, convert), self.value(away, convert)
        if first is not None and second is not None:
            return first, second
        if bool(self[home]) != bool(self[away]):
            self.skip("figures for one team only", home.upper())
        return None

    def has(self, home: str, away: str) -> bool:
        return count(self[home]) is not None or count(self[away]) is not None

    def heading(self, column: str) -> str:
        return column.upper()


Dated = Sequence[tuple[date, _Row]]


class _File:
    def __init__(self, table: Table, reading: ParsedBatch) -> None:
        self.table, self.reading = table, reading
        self.is_season = any(table.column("fthg")) or any(table.column("ftag"))
        self.prices, self.closing = (list(book_columns(table.columns, closing=closing)) for closing in (False, True))

    def read(self, default_league: str) -> None:
        leagues, dates = defaultdict(list), days(self.table.column("date"))
        for line, cells in self.table.rows:
            row = _Row(self.table.columns, cells, f"line {line}", self.reading)
            league, home, away = _code(row["div"]) or default_league, row["hometeam"], row["awayteam"]
            if not (league and home and away):
                row.skip("rows with no league or teams")
            elif _is_garbled(names := f"{home} v {away}"):
                row.skip("rows with a garbled team name", names)
            elif home.casefold() == away.casefold():
                row.skip("rows in which a team meets itself", home)
            elif day := dates[row["date"]]:
                leagues[league].append((day, row))
            else:
                row.skip("rows with no valid date", row["date"])
        if self.is_season:
            for league, rows in leagues.items():
                self.read_season(league, rows)
        elif leagues:
            self.read_fixtures(leagues)
        self.table.note_cut(self.reading)

    def read_fixtures(self, leagues: Mapping[str, Dated]) -> None:
        typical = median_high(day for rows in leagues.values() for day, _ in rows)
        for league, rows in leagues.items():
            for day, row in rows:
                if abs(day - typical) > ONE_EDITION:
                    row.skip("fixtures dated far from the rest", row["date"])
                else:
                    self.reading.reports.append(self.report(row, league, day, []))

    def read_season(self, league: str, rows: Dated) -> None:
        mistyped, disputed, awards = _mistyped_dates(rows), _disputed_matches(rows), Awards()
        for day, row in rows:
            if row["fthg"]:
                awards.add_result(day, has_half_time=row.has("hthg", "htag"), has_shots=row.has("hs", "as"))
        for day, row in rows:
            if day in mistyped:
                row.skip("rows dated far from the rest", row["date"])
            elif disputed and row.match(day) in disputed:
                row.skip("rows that give one match different results", row["hometeam"])
            else:
                self.reading.reports.append(self.report(row, league, day, list(row.results(day, awards))))

    def report(self, row: _Row, league: str, day: date, results: Sequence[Fact]) -> EventReport:
        start = instant_at(day, row.value("time", time_of_day) or UNTIMED, LONDON)
        listed = min(edition(day), start - timedelta(hours=1))
        facts: list[tuple[Fact, datetime]] = [(Schedule(day, start), listed)]
        prices, closing = row.books(self.prices), row.books(self.closing)
        # An extra league's seasons hold only closing prices, which older copies do not mark with C.
        if self.is_season and competition_of(league).ids.get(NAME) == EXTRA:
            prices, closing = (), tuple({(book.bookmaker, book.market): book for book in prices + closing}.values())
        if prices:
            facts.append((Prices(prices), listed))
        if closing:
            facts.append((Closing(closing), start))
        facts += [(fact, morning_after(day)) for fact in results]
        return EventReport(
            origin=NAME if self.is_season else FIXTURES,
            rank=SourceRank.RECORD if results else SourceRank.LISTING,
            competition=league,
            home=_team(row["hometeam"]),
            away=_team(row["awayteam"]),
            day=day,
            facts=facts,
            feed=EDITION,
        )


def _mistyped_dates(rows: Dated) -> set[date]:
    match_days = MatchDays(day for day, _ in rows)
    if swapped := match_days.mixed_up():
        found = [f"{row.where} ({row['date'][:20]})" for day, row in rows if day in swapped]
        more = f" and {len(found) - ROWS_NAMED:,} more" if len(found) > ROWS_NAMED else ""
        raise Unreadable(
            f"day and month seem swapped on {', '.join(found[:ROWS_NAMED])}{more}; "
            "import the original file, or correct its dates up to the 12th"
        )
    return match_days.mistyped()


def _disputed_matches(rows: Dated) -> set[Match]:
    scores: dict[Match, tuple[int | None, int | None]] = {}
    disputed = set()
    for day, row in rows:
        match, goals = row.match(day), (_goals(row["fthg"]), _goals(row["ftag"]))
        if None not in goals and scores.setdefault(match, goals) != goals:
            disputed.add(match)
    return disputed


_odds = lru_cache(maxsize=2**16)(decimal_odds)  # bookmakers use few prices, and history has millions


@lru_cache(maxsize=2**8)
def _handicap(cell: str) -> float | None:
    widest = TOO_MANY_GOALS - 0.25
    return plausible.line(number(cell), -widest, widest)


@lru_cache(maxsize=2**8)
def _code(league: str) -> str:
    countries = {competition_of(code).name.upper(): code for code in codes_of(EXTRA)}
    name = plausible.tidied(league).rstrip(".").upper()
    return countries.get(name, name)


def _team(cell: str) -> str:
    return plausible.tidied(cell).replace("’", "'")


def _is_garbled(names: str) -> bool:
    """Return whether a name is wrapped in markup or holds unreadable characters. Any other name is kept as text."""
    marks = "</", "*", "\N{REPLACEMENT CHARACTER}"
    return any(mark in names for mark in marks) or not "".join(names.split()).isprintable()


def _goals(cell: str) -> int | None:
    return count(cell, TOO_MANY_GOALS)


def _shots(cell: str) -> int | None:
    return count(cell, TOO_MANY_SHOTS)
