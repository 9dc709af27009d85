"""Polls of The Odds API that someone has saved, as CSV with a row for each price. One file can hold several sports."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from unicodedata import normalize

from betting.competitions.competition import competition_of, with_id
from betting.events.facts import Fact, Schedule
from betting.events.listings import LISTED_WITHIN
from betting.events.reports import HISTORY, EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import MarketOdds, Prices
from betting.sources import Importer
from sources.feeds.odds_api.parser import TERMS, Outcome, book_of
from sources.feeds.odds_api.queries import FIRMS, NAME, QUERIES
from sources.formats.dates import instants
from sources.formats.files import expecting
from sources.formats.spreadsheets import number, read_table

COLUMNS = (
    "taken_at", "sport_key", "commence_time", "home_team", "away_team", "bookmaker", "market", "outcome", "price",
)  # fmt: skip


class Pair(NamedTuple):
    competition: str
    home: str
    away: str


class Sighting(NamedTuple):
    """A game was in the poll of this instant, with this start."""

    taken_at: datetime
    start: datetime


Markets = dict[tuple[str, str], list[Outcome]]  # by the service's keys for the bookmaker and the market


def parse(data: bytes, _path: str = "") -> ParsedBatch:
    reading = ParsedBatch()
    pairs = _pairs(data, reading)
    polls: dict[str, set[datetime]] = defaultdict(set)
    for pair, listings in pairs.items():
        polls[pair.competition] |= {listing.taken_at for listing in listings}
    for pair, listings in sorted(pairs.items()):
        for game in _games(pair, sorted(listings)):
            books = {listing: tuple(_books(pair, listings[listing], reading)) for listing in game}
            if any(books.values()):
                reading.reports.append(_report(pair, books, polls[pair.competition]))
    return reading.unless_empty("poll")


IMPORTER = Importer("odds-history", (".csv", ".xlsx"), parse)


def _pairs(data: bytes, reading: ParsedBatch) -> dict[Pair, dict[Sighting, Markets]]:
    with expecting("a file of polled odds"):
        table = read_table(data, COLUMNS)
    table.note_cut(reading)
    times = instants(table.column("taken_at") | table.column("commence_time"))
    found: dict[Pair, dict[Sighting, Markets]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    competitions = with_id(NAME)
    for row in table.records(reading):
        competition = competitions.get(row["sport_key"].lower())
        pair = Pair(competition.code if competition else "", _name(row["home_team"]), _name(row["away_team"]))
        taken_at, start = times[row["taken_at"]], times[row["commence_time"]]
        if competition is None:
            reading.skip("rows of competitions that are not tipped", row["sport_key"].lower()[:60])
        elif not (taken_at and start and pair.home and pair.away and row["bookmaker"]) or pair.home == pair.away:
            row.skip("rows with no valid times, teams or bookmaker")
        elif taken_at >= start:
            row.skip("prices from play")
        elif start - taken_at <= LISTED_WITHIN:
            outcome = Outcome(_name(row["outcome"]), number(row["price"]) or 0, number(row["point"]))
            listing = Sighting(taken_at, start.replace(second=0, microsecond=0))
            outcomes = found[pair][listing][_name(row["bookmaker"]).lower(), row["market"].lower()]
            if outcome not in outcomes:
                outcomes.append(outcome)
    return found


def _name(cell: str) -> str:
    return " ".join(normalize("NFC", cell).split())


def _games(pair: Pair, listings: Sequence[Sighting]) -> list[list[Sighting]]:
    """The file has no ids, and a start drifts between polls. So two teams' listings are told apart by their days."""
    competition = competition_of(pair.competition)
    games: list[list[Sighting]] = []
    for listing in listings:
        day = competition.day_of(listing.start)
        near = (game for game in games if abs(competition.day_of(game[-1].start) - day).days <= competition.rules.slack)
        if game := next(near, None):
            game.append(listing)
        else:
            games.append([listing])
    return games


def _books(pair: Pair, markets: Markets, reading: ParsedBatch) -> Iterator[MarketOdds]:
    known, seen = QUERIES[competition_of(pair.competition).sport].markets, set()
    for (key, market), outcomes in sorted(markets.items()):
        firm = FIRMS.get(key, key[:80])
        if market.endswith("_lay"):  # an exchange's other side comes unasked
            continue
        if market not in known:
            reading.skip("markets that are not read", repr(market[:40]))
        elif (firm, market) not in seen:  # the exchange is listed once for each region
            try:
                if book := book_of(pair.home, pair.away, firm, known[market], outcomes):
                    seen.add((firm, market))
                    yield book
            except ValueError:
                reading.skip("impossible or incomplete prices", f"{pair.home} v {pair.away}")


def _report(pair: Pair, books: Mapping[Sighting, tuple[MarketOdds, ...]], polls: set[datetime]) -> EventReport:
    """A poll of its competition that leaves the game out withdraws its prices."""
    competition, listed = competition_of(pair.competition), {listing.taken_at: listing for listing in books}
    facts: list[tuple[Fact, datetime]] = []
    schedule = None
    for at in sorted(at for at in polls if at >= min(listed)):
        listing = listed.get(at)
        if listing and (schedule is None or listing.start != schedule.start):
            schedule = Schedule(competition.day_of(listing.start), listing.start.astimezone(UTC))
            facts.append((schedule, at))
        if schedule and at < schedule.start:
            facts.append((Prices(books[listing] if listing else ()), at))
    assert schedule
    rank = SourceRank.SECONDARY if competition.has_models else SourceRank.LISTING  # a cup has no archive of names
    return EventReport(NAME + HISTORY, rank, *pair, schedule.day, facts, feed=TERMS)
