"""Polls of The Odds API that someone has saved, with a row for each price, and files of their games' results.

One file can hold several sports.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from betting.competitions.competition import Competition, competition_of, with_id
from betting.errors import Unreadable
from betting.events.facts import Fact, Schedule, Score
from betting.events.listings import LISTED_WITHIN
from betting.events.reports import HISTORY, EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import MarketOdds, Prices
from betting.sources import Importer
from sources.feeds.odds_api.parser import TERMS, Outcome, book_of, markets_of
from sources.feeds.odds_api.queries import FIRMS, NAME
from sources.formats.cells import Row
from sources.formats.dates import instants
from sources.formats.files import expecting
from sources.formats.limits import POLL_ROWS
from sources.formats.plausible import are_teams, tidied
from sources.formats.prices import price_fault
from sources.formats.spreadsheets import Table, count, number, read_table, squeezed

GAME_COLUMNS = "sport_key", "commence_time", "home_team", "away_team"
POLL_COLUMNS = "taken_at", *GAME_COLUMNS, "bookmaker", "market", "outcome", "price"
SCORE_COLUMNS = "home_score", "away_score"
RESULTS = f"{NAME}/results"
MOST_POINTS = 300  # of a team, in any sport


class Pair(NamedTuple):
    competition: str
    home: str
    away: str


class Sighting(NamedTuple):
    """One appearance of a game in a poll: when the poll was taken, and the start that it gave."""

    taken_at: datetime
    start: datetime


Times = Mapping[str, datetime | None]  # by cell
# By the service's keys for the bookmaker and the market: each outcome, and its price as it is written.
Markets = dict[tuple[str, str], dict[Outcome, str]]


def parse(data: bytes, _path: str = "") -> ParsedBatch:
    with expecting("a file of polled odds or of results"):
        table = _table(data)
    reading = ParsedBatch()
    table.note_cut(reading)
    if set(POLL_COLUMNS) <= table.columns.keys():
        reading.reports += _polled_games(table, reading)
        return reading.unless_empty("poll")
    reading.reports += _results(table, reading)
    return reading.unless_empty("result")


IMPORTER = Importer("odds-history", (".csv", ".xlsx"), parse)


def _table(data: bytes) -> Table:
    spellings = {squeezed(name): name for name in (*POLL_COLUMNS, *SCORE_COLUMNS)}
    table = read_table(data, GAME_COLUMNS, spellings, POLL_ROWS)
    is_of_polls = "taken_at" in table.columns or table.columns.keys().isdisjoint(SCORE_COLUMNS)
    if missing := [name for name in (POLL_COLUMNS if is_of_polls else SCORE_COLUMNS) if name not in table.columns]:
        raise Unreadable(f"it has no column {', '.join(missing)}")
    return table


def _rows(table: Table, times: Times, reading: ParsedBatch) -> Iterator[tuple[Row, Pair, datetime]]:
    """Yield each row that names a game, with the game's teams and start."""
    competitions = with_id(NAME)
    for row in table.records(reading):
        competition, start = competitions.get(row["sport_key"].lower()), times[row["commence_time"]]
        home, away = tidied(row["home_team"]), tidied(row["away_team"])
        if competition is None:
            reading.skip("rows of competitions that are not tipped", row["sport_key"].lower()[:60])
        elif not (start and are_teams(home, away)):
            row.skip("rows with no valid start or teams")
        else:
            yield row, Pair(competition.code, home, away), start


def _results(table: Table, reading: ParsedBatch) -> Iterator[EventReport]:
    """Yield a report of each result in the table.

    A result's start is known only from then on, or it would tell the polls before it how the start would drift.
    """
    scores: dict[tuple[Pair, datetime], set[tuple[int, int]]] = defaultdict(set)
    for row, pair, start in _rows(table, instants(table.column("commence_time")), reading):
        home, away = (count(row[column], MOST_POINTS) for column in SCORE_COLUMNS)
        if home is None or away is None or not competition_of(pair.competition).rules.can_end(home, away):
            row.skip("results with no possible score")
        else:
            scores[pair, _to_the_minute(start)].add((home, away))
    for (pair, start), said in sorted(scores.items()):
        competition = competition_of(pair.competition)
        if len(said) > 1:
            reading.skip("games with two different scores", f"{pair.home} v {pair.away}")
            continue
        day, score = competition.day_of(start), Score(*said.pop(), provisional=competition.has_models)
        facts = [(Schedule(day, start), start), (score, competition.morning_after(day))]
        yield EventReport(RESULTS, _rank(competition), *pair, day, facts)


def _polled_games(table: Table, reading: ParsedBatch) -> Iterator[EventReport]:
    pairs = _pairs(table, reading)
    polls: dict[str, set[datetime]] = defaultdict(set)
    for pair, listings in pairs.items():
        polls[pair.competition] |= {listing.taken_at for listing in listings}
    for pair, listings in sorted(pairs.items()):
        for game in _games(pair, sorted(listings)):
            books = {listing: tuple(_books(pair, listings[listing], reading)) for listing in game}
            if any(books.values()):
                yield _report(pair, books, polls[pair.competition])


def _pairs(table: Table, reading: ParsedBatch) -> dict[Pair, dict[Sighting, Markets]]:
    times = instants(table.column("taken_at") | table.column("commence_time"))
    found: dict[Pair, dict[Sighting, Markets]] = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
    for row, pair, start in _rows(table, times, reading):
        taken_at = times[row["taken_at"]]
        if not (taken_at and row["bookmaker"]):
            row.skip("rows with no valid time or bookmaker")
        elif taken_at >= start:
            row.skip("prices from play")
        elif start - taken_at <= LISTED_WITHIN:
            outcome = Outcome(tidied(row["outcome"]), number(row["price"]) or 0, number(row["point"]))
            listing = Sighting(taken_at, _to_the_minute(start))
            found[pair][listing][tidied(row["bookmaker"]).lower(), row["market"].lower()][outcome] = row["price"]
    return found


def _to_the_minute(start: datetime) -> datetime:
    return start.astimezone(UTC).replace(second=0, microsecond=0)


def _rank(competition: Competition) -> SourceRank:
    """Return this source's rank in a competition.

    Where there is no archive of names, as in a cup, a new name is a new team.
    """
    return SourceRank.SECONDARY if competition.has_models else SourceRank.LISTING


def _games(pair: Pair, listings: Sequence[Sighting]) -> list[list[Sighting]]:
    """Group two teams' listings into games by their starts. The file has no ids, and a start drifts between polls."""
    competition = competition_of(pair.competition)
    games: list[list[Sighting]] = []
    for listing in listings:
        gaps = [_gap(competition, game[-1].start, listing.start) for game in games]
        if gaps and competition.rules.is_same_game(*min(gaps)):
            games[gaps.index(min(gaps))].append(listing)
        else:
            games.append([listing])
    return games


def _gap(competition: Competition, one: datetime, other: datetime) -> tuple[int, timedelta]:
    return abs(competition.day_of(one) - competition.day_of(other)).days, abs(one - other)


def _books(pair: Pair, markets: Markets, reading: ParsedBatch) -> Iterator[MarketOdds]:
    known, seen = markets_of(pair.competition), set()
    for (key, market), outcomes in sorted(markets.items()):
        firm = FIRMS.get(key, key[:80])
        if market.endswith("_lay"):  # an exchange's other side comes unasked
            continue
        if market not in known:
            reading.skip("markets that are not read", repr(market[:40]))
        elif (firm, market) not in seen:  # the exchange is listed once for each region
            try:
                if book := book_of(pair.home, pair.away, firm, known[market], list(outcomes)):
                    seen.add((firm, market))
                    yield book
            except ValueError:
                reading.skip(price_fault(list(outcomes.values())), f"{pair.home} v {pair.away}")


def _report(pair: Pair, books: Mapping[Sighting, tuple[MarketOdds, ...]], polls: set[datetime]) -> EventReport:
    """Return a game's report, with its start and prices poll by poll.

    A poll of its competition that leaves the game out withdraws its prices.
    """
    competition, listed = competition_of(pair.competition), {listing.taken_at: listing for listing in books}
    facts: list[tuple[Fact, datetime]] = []
    schedule = None
    for at in sorted(at for at in polls if at >= min(listed)):
        listing = listed.get(at)
        if listing and (schedule is None or listing.start != schedule.start):
            schedule = Schedule(competition.day_of(listing.start), listing.start)
            facts.append((schedule, at))
        if schedule and at < schedule.start:
            facts.append((Prices(books[listing] if listing else ()), at))
    assert schedule
    return EventReport(NAME + HISTORY, _rank(competition), *pair, schedule.day, facts, feed=TERMS)
