"""The service's three answers: events, odds and scores. Each is a list of games."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct
from msgspec.structs import replace

from betting.competitions.competition import Competition, competition_of
from betting.errors import Unreadable
from betting.events.listings import LISTED_WITHIN, Links, Listing, Status
from betting.events.reports import Coverage, Listings, ParsedBatch
from betting.prices.markets import MarketCode, market_of
from betting.prices.quotes import Feed, MarketOdds
from sources.feeds.odds_api.queries import FIRMS, LINES, NAME
from sources.formats import plausible
from sources.formats.lenient_json import typed_rows
from sources.formats.limits import check_json
from sources.formats.links import https_link
from sources.formats.prices import are_odds
from sources.formats.spreadsheets import count

LONGEST_LINE = 400  # points, in any sport
SUSPENDED = timedelta(minutes=8)  # a market that is no longer offered stays listed for a while, without updates
TERMS = Feed(shelf_life=timedelta(days=1), is_live=True)  # the free plan reads some leagues only once a day
UPDATE = re.compile(rb'"last_update"\s*:\s*("[^"]*")')
_ENTRIES = msgspec.json.Decoder(list[Raw])

Instant = Annotated[datetime, Meta(tz=True)]
Name = Annotated[str, Meta(min_length=1, max_length=80)]


class Outcome(Struct, frozen=True):
    name: str
    price: float
    point: float | None = None


class MarketEntry(Struct, gc=False):
    key: str
    outcomes: Raw
    is_stale: bool = False  # `_without_times` puts this in place of its time


class BookmakerEntry(Struct, gc=False):
    key: str
    title: Name
    markets: list[MarketEntry]
    link: object = None  # of any type, so that a bad one costs no price


class TeamScore(Struct):
    name: str
    score: str | int


class Game(Struct):
    sport_key: str
    commence_time: Instant
    home_team: Name
    away_team: Name
    id: str = ""
    bookmakers: Raw = Raw(b"[]")
    completed: bool = False
    scores: list[TeamScore] | None = None

    def __post_init__(self) -> None:
        if not 2000 < self.commence_time.year < 2200 or self.home_team == self.away_team:
            raise ValueError("no real game")
        self.commence_time = self.commence_time.astimezone(UTC).replace(second=0)


class Reader:
    """A reader of one answer about one competition."""

    def __init__(self, competition: Competition, body: bytes, now: datetime) -> None:
        self._competition, self._now, self._batch = competition, now, ParsedBatch()
        check_json(body)
        body, self._newest = _without_times(body, now)
        self._games = [game for _, game in typed_rows(body, Game, self._batch, "games that cannot be read", "number")]
        if self._batch.set_aside and not self._games:
            raise Unreadable("no game in the answer can be read")
        if any(game.sport_key != competition.ids[NAME] for game in self._games):
            raise Unreadable(f"asked for {competition.code} and got another competition")
        self._ahead = [game for game in self._games if now < game.commence_time <= now + LISTED_WITHIN]

    @property
    def starts(self) -> list[datetime]:
        return [game.commence_time for game in self._ahead]

    def fixtures(self) -> ParsedBatch:
        return self._with([self._listing(game) for game in self._ahead], self._now)

    def odds(self) -> ParsedBatch:
        """Return the odds of the coming games.

        A game in play is listed with live prices, so none counts that has started by the answer's own time.
        """
        listings = [self._priced(game) for game in self._ahead if self._newest < game.commence_time]
        self._batch.covers = Coverage(NAME, [self._competition.code])
        return self._with(listings, min(self._newest, self._now))

    def scores(self) -> ParsedBatch:
        listings = []
        for game in (game for game in self._games if game.completed and game.commence_time < self._now):
            points = {score.name: count(str(score.score)) for score in game.scores or ()}
            home, away = points.get(game.home_team), points.get(game.away_team)
            if home is None or away is None or not self._competition.rules.can_end(home, away):
                self._skip("results with no score", game)
            elif home + away and self._competition.can_go_to_extra_time(game.commence_time):  # the answer does not say
                self._skip("results that may include extra time", game)
            else:  # a played game carries a time of its own, which is no fixture's
                listings.append(replace(self._listing(game), status=Status.BEGUN, score=(home, away), is_timed=False))
        return self._with(listings, self._now)

    def _listing(self, game: Game) -> Listing:
        return Listing(game.id, self._competition.code, game.home_team, game.away_team, game.commence_time)

    def _with(self, listings: Sequence[Listing], seen_at: datetime) -> ParsedBatch:
        self._batch.listings = Listings(NAME, TERMS, seen_at, listings)
        return self._batch

    def _priced(self, game: Game) -> Listing:
        code = self._competition.code
        books, links, faults = _bookmakers(code, game.home_team, game.away_team, bytes(game.bookmakers))
        for fault in faults:
            self._skip(fault, game)
        return replace(self._listing(game), books=books, links=links)

    def _skip(self, what: str, game: Game) -> None:
        self._batch.skip(what, f"{game.home_team} v {game.away_team}")


def _without_times(body: bytes, now: datetime) -> tuple[bytes, datetime]:
    """Return an answer that says only whether each market is stale, and the newest of its times.

    The times change with every poll. Without them, a bookmaker's unchanged prices are the same bytes as last time.
    """
    parts, times = UPDATE.split(body), {}
    marks = dict.fromkeys(parts[1::2], b'"is_stale":"unreadable"')
    for text in marks:
        with suppress(ValueError):
            times[text] = msgspec.json.decode(text, type=Instant)
    newest = max(times.values(), default=now)
    stale_before = min(newest, now) - SUSPENDED
    marks |= {text: b'"is_stale":' + msgspec.json.encode(at < stale_before) for text, at in times.items()}
    parts[1::2] = map(marks.__getitem__, parts[1::2])
    return b"".join(parts), newest


@lru_cache(maxsize=2**10)  # from one poll to the next, many games do not change
def _bookmakers(code: str, home: str, away: str, entries: bytes) -> tuple[tuple[MarketOdds, ...], Links, list[str]]:
    """Return all the books and links for a game, and what had to be set aside."""
    try:
        listed = _ENTRIES.decode(entries)
    except (ValueError, RecursionError):
        return (), (), ["bookmakers that cannot be read"]
    books, links, faults = {}, list[tuple[str, str]](), []
    for entry in listed:
        own, link, own_faults = _bookmaker(code, home, away, bytes(entry))
        books.update(own)  # the exchange is listed once for each region
        links += link
        faults += own_faults
    return tuple(books.values()), tuple(links), faults


@lru_cache(maxsize=2**13)  # and in the others, most bookmakers do not
def _bookmaker(
    code: str, home: str, away: str, entry: bytes
) -> tuple[dict[tuple[str, str], MarketOdds], Links, list[str]]:
    """Return one bookmaker's books for a game, by its name and the market, any link, and what had to be set aside."""
    try:
        firm = msgspec.json.decode(entry, type=BookmakerEntry)
    except (ValueError, RecursionError):
        return {}, (), ["bookmakers that cannot be read"]
    name, books, faults = FIRMS.get(firm.key, firm.title), {}, []
    for quote in firm.markets:
        if (market := markets_of(code).get(quote.key)) and not quote.is_stale:
            try:
                if book := book_of(home, away, name, market, msgspec.json.decode(quote.outcomes, type=list[Outcome])):
                    books[name, quote.key] = book
            except ValueError:
                faults.append("impossible or incomplete prices")
    link = https_link(firm.link)
    return books, ((name, link),) if link else (), faults


@cache
def markets_of(competition: str) -> Mapping[str, MarketCode]:
    """Return the markets that can be read, by the service's keys."""
    return {**LINES, "h2h": competition_of(competition).rules.main_market}


def book_of(home: str, away: str, firm: str, market: MarketCode, outcomes: Sequence[Outcome]) -> MarketOdds | None:
    """Return one market's odds, or raise ValueError if they are wrong.

    Return None for another bet under the same name: a winner's market with a draw.
    """
    sides = {home: "home", away: "away"}
    named = {sides.get(outcome.name, outcome.name.lower()): outcome for outcome in outcomes}  # they come in any order
    if market is MarketCode.WINNER and "draw" in named:
        return None
    if len(outcomes) != len(named) or named.keys() != set(market_of(market).selections):
        raise ValueError("other selections")
    ordered = [named[selection] for selection in market_of(market).selections]
    if not are_odds([outcome.price for outcome in ordered]):
        raise ValueError("no price")
    line = None
    if market_of(market).has_line:
        first, other = (outcome.point for outcome in ordered)
        is_total = market is MarketCode.TOTAL
        line = plausible.line(first, 0.5 if is_total else -LONGEST_LINE, LONGEST_LINE)
        if line is None or other != (line if is_total else -line):
            raise ValueError("no line")
    return MarketOdds(firm, market.value, line, tuple(outcome.price for outcome in ordered))
