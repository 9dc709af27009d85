"""The Australia Sports Betting workbook: every game since 2009, with opening and closing prices from 2013."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from betting.competitions.afl import SCATTER
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.bookmakers import AVERAGE, PINNACLE
from betting.prices.lines import implied
from betting.prices.market_view import consensus
from betting.prices.markets import MarketCode
from betting.prices.quotes import Closing, MarketOdds, Prices
from betting.sources import Importer, ParseResult, PlanContext, Request, Response, every
from sources.afl.rows import FINALS, Game, GameRow, books, filled, games, table_rows
from sources.formats.files import expecting
from sources.formats.flags import flag

NAME = "afl-workbook"
URL = "https://www.aussportsbetting.com/historical_data/afl.xlsx"
REQUIRED = "Date", "Home Team", "Away Team", "Home Score", "Away Score"
KICK_OFF, FINAL = "kick off (local)", "play off game?"
PRIORITY = 2  # above AFL Tables and Footywire
BET365, LAST_OF_PINNACLE = "Bet365", date(2018, 4, 2)
LAG = timedelta(days=3)  # of the file, behind the games
A_ROUND_AHEAD = timedelta(days=5)  # from a Monday, back to the eve of the round before
REFUSED = timedelta(weeks=1)
CLEAR_FAVOURITE = 6  # points
IN_PLAY = 0.15  # a closing chance this far from the market's average was taken after the start


@dataclass(frozen=True)
class Workbook:
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        yield Request(URL, _parsed, every(LAG), backfill=True, rest=REFUSED)


def parse(data: bytes, _path: str = "") -> ParsedBatch:
    reading = ParsedBatch()
    with expecting("the AFL workbook"):
        rows = table_rows(data, REQUIRED, reading, (KICK_OFF, FINAL))
    return filled(reading, _reports(rows))


IMPORTER = Importer(NAME, (".xlsx",), parse)


def _parsed(answer: Response) -> ParseResult:
    return ParseResult(parse(answer.body))


def _reports(rows: Sequence[GameRow]) -> Iterator[EventReport]:
    last_result: dict[str, datetime] = {}
    for row, game in sorted(games(rows, "home team", "away team", KICK_OFF), key=lambda pair: pair[1].start):
        stage = FINALS if row.value(FINAL, flag) else ""
        facts = game.history(stage, row.score("home score", "away score"))
        teams = game.home.casefold(), game.away.casefold()
        if opening := _books(row, game, "open"):
            facts.append((Prices(tuple(opening)), _opened(game, stage, [last_result.get(team) for team in teams])))
        if closing := _closing(row, game):
            facts.append((Closing(tuple(closing)), game.start))
        last_result |= dict.fromkeys(teams, game.morning_after)
        yield game.report(NAME, SourceRank.LISTING, facts, priority=PRIORITY)


def _opened(game: Game, stage: str, last_results: Sequence[datetime | None]) -> datetime:
    """Estimate when a game's opening prices were offered.

    The opening prices have no time, and one that is too late would let a backtest bet on news that they lack.

    Pinnacle's know both teams' last results. Bet365's do not, finals aside: they go on to move with those results.
    """
    if game.day > LAST_OF_PINNACLE and stage != FINALS:
        return game.monday_before - A_ROUND_AHEAD
    played = [known + timedelta(minutes=1) for known in last_results if known]
    return min(max([game.monday_before, *played]), game.start - timedelta(hours=1))


def _closing(row: GameRow, game: Game) -> list[MarketOdds]:
    """Return the closing odds.

    Where they are missing or unreliable, Odds Portal's average stands in, as it is close.
    """
    average = books(AVERAGE, row.odds("home odds", "away odds"), None, None)
    if "closing figures aren" in row["notes"].lower():
        row.skip("closing prices that the workbook calls unreliable")
    elif closing := _books(row, game, "close"):
        own, usual = (consensus(each, MarketCode.WINNER) for each in (closing, average))
        if not (own and usual) or abs(own[0] - usual[0]) <= IN_PLAY:
            return closing
        row.skip("closing prices that seem to have been taken in play")
    return average


def _books(row: GameRow, game: Game, when: str) -> list[MarketOdds]:
    firm, notes = PINNACLE if game.day <= LAST_OF_PINNACLE else BET365, row["notes"].lower()
    winner = row.odds(f"home odds {when}", f"away odds {when}")
    if winner and "arbitrary odds" in notes:
        row.skip("head-to-head prices that the workbook made up")
        winner = None
    line = row.line(f"home line {when}", f"away line {when}")
    found = books(BET365 if "bet365" in notes and "h2h" in notes else firm, winner, None, None)
    found += books(firm, None, line, row.odds(f"home line odds {when}", f"away line odds {when}"))
    by_line, by_price = (implied(found, market, SCATTER) or 0 for market in (MarketCode.HANDICAP, MarketCode.WINNER))
    if by_line * by_price < 0 and abs(line or 0) > CLEAR_FAVOURITE:  # one has the wrong sign, and would pass for value
        row.skip("lines and prices with different favourites", f"{line:+} at {winner}")
        return []
    return found
