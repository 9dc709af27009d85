"""The service's three answers: events, odds and scores. Each is a list of games."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct
from msgspec.structs import replace

from betting.errors import Unreadable
from betting.events.events import Event
from betting.events.facts import Fact, Schedule, Score
from betting.events.reports import Coverage, EventReport, ParsedBatch, SourceRank
from betting.prices.markets import MarketCode, market_of
from betting.prices.odds import is_price
from betting.prices.quotes import Feed, MarketOdds, Prices
from betting.sources import PlanContext
from sources.feeds.odds_api import extra_time
from sources.feeds.odds_api.queries import FIRMS, NAME, SportQuery
from sources.football.football_data.leagues import season_of
from sources.formats import plausible
from sources.formats.lenient_json import typed_rows
from sources.formats.spreadsheets import count

LONGEST_LINE = 400  # points, in any sport
LISTED_WITHIN = timedelta(days=8)  # a later match may yet be moved so far that it would look like another
SUSPENDED = timedelta(minutes=8)  # a market that is no longer offered stays listed for a while, without updates
SAME_START = timedelta(minutes=2)
TERMS = Feed(shelf_life=timedelta(days=1), polled=True)  # the free plan reads some leagues only once a day

Instant = Annotated[datetime, Meta(tz=True)]
Name = Annotated[str, Meta(min_length=1, max_length=80)]


class Outcome(Struct):
    name: str
    price: float
    point: float | None = None


class MarketEntry(Struct):
    key: str
    outcomes: Raw
    last_update: Instant | None = None


class BookmakerEntry(Struct):
    key: str
    title: Name
    markets: list[MarketEntry]


class TeamScore(Struct):
    name: str
    score: str | int


class Game(Struct):
    sport_key: str
    commence_time: Instant
    home_team: Name
    away_team: Name
    bookmakers: list[Raw] = []
    completed: bool = False
    scores: list[TeamScore] | None = None

    def __post_init__(self) -> None:
        if not 2000 < self.commence_time.year < 2200 or self.home_team == self.away_team:
            raise ValueError("no real game")


class Reader:
    """One answer about one competition."""

    def __init__(self, query: SportQuery, competition: str, context: PlanContext, body: bytes, now: datetime) -> None:
        self._query, self._competition, self._team, self._now = query, competition, context.team, now
        self._stored: dict[tuple[str | None, str | None], list[Event]] = defaultdict(list)
        for event in context.events:
            self._stored[event.home, event.away].append(event)
        self.reading = ParsedBatch()
        self._games = [(game, self._event(game)) for game in self._decode(body)]

    @property
    def starts(self) -> list[datetime]:
        return [game.commence_time for game, _ in self._games if self._is_ahead(game)]

    def listing(self) -> ParsedBatch:
        for game, event in self._games:
            if self._is_ahead(game):
                self._report(game, self._schedule(game, event))
        return self.reading

    def odds(self) -> ParsedBatch:
        firms = [self._bookmakers(game) for game, _ in self._games]
        updates = [q.last_update for own in firms for firm in own for q in firm.markets if q.last_update]
        newest = max(updates, default=self._now)
        taken = min(newest, self._now)
        for (game, event), own in zip(self._games, firms, strict=True):
            start = min(game.commence_time, event.start) if event else game.commence_time
            if newest < start and self._now < start and self._is_ahead(game):  # a game in play has live prices
                facts = self._schedule(game, event)
                if books := self._books(game, own, taken - SUSPENDED):
                    facts.append((Prices(books), taken))
                self._report(game, facts)
        self.reading.covers = Coverage(NAME, [self._competition])
        return self.reading

    def scores(self) -> ParsedBatch:
        for game, event in self._games:
            unknown = not (self._team(game.home_team) and self._team(game.away_team))
            if game.completed and game.commence_time < self._now and (unknown or (event and not event.confirmed)):
                points = {score.name: count(str(score.score)) for score in game.scores or ()}
                home, away = points.get(game.home_team), points.get(game.away_team)
                if home is None or away is None:
                    self._skip("results with no score", game)
                elif self._may_include_extra_time(game, event, home + away):
                    self._skip("results that may include extra time", game)
                else:
                    known = game.commence_time + self._query.scores_after
                    self._report(game, [(Score(home, away, provisional=True), known)])
        return self.reading

    def _may_include_extra_time(self, game: Game, event: Event | None, goals: int) -> bool:
        start = min(game.commence_time, event.start) if event else game.commence_time
        return self._query.extra_time and not extra_time.is_ruled_out(self._competition, start, goals, self._now)

    def _decode(self, body: bytes) -> list[Game]:
        try:
            rows = msgspec.json.decode(body, type=list[Raw])
        except (ValueError, RecursionError):
            raise Unreadable("the answer is not a list of games") from None
        games = [
            replace(game, commence_time=game.commence_time.astimezone(UTC).replace(second=0))
            for _, game in typed_rows(rows, Game, self.reading, "games that cannot be read", "number")
        ]
        if rows and not games:
            raise Unreadable("no game in the answer can be read")
        if any(game.sport_key != self._query.keys[self._competition] for game in games):
            raise Unreadable(f"asked for {self._competition} and got another competition")
        return games

    def _event(self, game: Game) -> Event | None:
        teams, day = (self._team(game.home_team), self._team(game.away_team)), self._day(game)
        pair = self._stored[teams] + (self._stored[teams[::-1]] if self._query.either_way else [])
        near = (event for event in pair if abs(event.day - day).days <= self._query.slack)
        return min(near, key=lambda event: abs(event.start - game.commence_time), default=None)

    def _schedule(self, game: Game, event: Event | None) -> list[tuple[Fact, datetime]]:
        """Another source's time stands, unless this one is earlier: no tip may come after the start."""
        day, start = self._day(game), game.commence_time
        if event is None:
            return [(Schedule(day, start), self._now)]
        held = event.versions(Schedule)[-1]
        moved = start < event.start - SAME_START or (held.origin == NAME and start > event.start + SAME_START)
        return [(replace(held.fact, day=day, start=start), self._now)] if moved and not held.official else []

    def _bookmakers(self, game: Game) -> list[BookmakerEntry]:
        where = f"{game.home_team} v {game.away_team}, number"
        entries = typed_rows(game.bookmakers, BookmakerEntry, self.reading, "bookmakers that cannot be read", where)
        return [entry for _, entry in entries]

    def _books(self, game: Game, firms: Sequence[BookmakerEntry], since: datetime) -> tuple[MarketOdds, ...]:
        books: dict[tuple[str, str], MarketOdds] = {}  # the exchange is listed once for each region
        for firm in firms:
            name = FIRMS.get(firm.key, firm.title)
            for quote in firm.markets:
                if (market := self._query.markets.get(quote.key)) and (quote.last_update or since) >= since:
                    try:
                        outcomes = msgspec.json.decode(quote.outcomes, type=list[Outcome])
                        if book := book_of(game.home_team, game.away_team, name, market, outcomes):
                            books.setdefault((name, market), book)
                    except ValueError:
                        self._skip("impossible or incomplete prices", game)
        return tuple(books.values())

    def _report(self, game: Game, facts: list[tuple[Fact, datetime]]) -> None:
        if facts:
            query, day = self._query, self._day(game)
            self.reading.reports.append(
                EventReport(
                    origin=NAME,
                    rank=SourceRank.SECONDARY,
                    competition=self._competition,
                    home=game.home_team,
                    away=game.away_team,
                    day=day,
                    facts=facts,
                    slack=query.slack,
                    postponed_from=date(season_of(day), 7, 1) if query.replays else None,
                    either_way=query.either_way,
                    feed=TERMS,
                )
            )

    def _is_ahead(self, game: Game) -> bool:
        return self._now < game.commence_time <= self._now + LISTED_WITHIN

    def _day(self, game: Game) -> date:
        return game.commence_time.astimezone(self._query.zone).date()

    def _skip(self, what: str, game: Game) -> None:
        self.reading.skip(what, f"{game.home_team} v {game.away_team}")


def book_of(home: str, away: str, firm: str, market: MarketCode, outcomes: Sequence[Outcome]) -> MarketOdds | None:
    """None for another bet under the same name: a winner's market with a draw. Raises ValueError if it is wrong."""
    sides = {home: "home", away: "away"}
    named = {sides.get(outcome.name, outcome.name.lower()): outcome for outcome in outcomes}  # they come in any order
    if market is MarketCode.WINNER and "draw" in named:
        return None
    if len(outcomes) != len(named) or named.keys() != set(market_of(market).selections):
        raise ValueError("other selections")
    ordered = [named[selection] for selection in market_of(market).selections]
    if not all(is_price(outcome.price) for outcome in ordered):
        raise ValueError("no price")
    line = None
    if market_of(market).has_line:
        first, other = (outcome.point for outcome in ordered)
        is_total = market is MarketCode.TOTAL
        line = plausible.line(first, 0.5 if is_total else -LONGEST_LINE, LONGEST_LINE)
        if line is None or other != (line if is_total else -line):
            raise ValueError("no line")
    return MarketOdds(firm, market.value, line, tuple(outcome.price for outcome in ordered))
