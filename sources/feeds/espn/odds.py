"""ESPN's two shapes of odds. Only the American prices are read, as the decimal ones are cut short."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from betting.events.listings import Links
from betting.events.reports import ParsedBatch
from betting.prices.markets import MarketCode, market_of
from betting.prices.quotes import MarketOdds
from sources.formats.lenient_json import Node
from sources.formats.links import https_link
from sources.nba.games import decimal, spread, total

SIDES, TOTALS = ("home", "away"), ("over", "under")
SPELLINGS = {"Draft Kings": "DraftKings"}
NOT_BEFORE_THE_GAME = re.compile(r"\blive\b", re.IGNORECASE)
GATEWAY = re.compile(r"[?&]preurl=([^&]+)")
FORECASTERS = {"accuscore", "consensus", "numberfire", "teamrankings"}

Odds = tuple[MarketCode, str, Sequence[str]]  # with its line (the home side's) and its American prices
Markets = Mapping[MarketCode, Callable[[str], float | None] | None]  # a sport's, each with what reads its line

NBA_MARKETS: Markets = {MarketCode.HANDICAP: spread, MarketCode.TOTAL: total, MarketCode.WINNER: None}
NAMES = {
    MarketCode.HANDICAP: "pointSpread",
    MarketCode.TOTAL: "total",
    MarketCode.WINNER: "moneyline",
    MarketCode.RESULT: "moneyline",
}


def site_books(
    providers: Node, reading: ParsedBatch, where: str, markets: Markets = NBA_MARKETS
) -> tuple[MarketOdds, ...]:
    """Return the odds in a scoreboard's `odds` or a summary's `pickcenter`.

    Before the game, `close` means the current line.
    """

    def quotes(odds: Node) -> Iterator[Odds]:
        for market in markets:
            closes = [odds[NAMES[market]][side]["close"] for side in market_of(market).selections]
            yield market, closes[0]["line"].cell().lstrip("o"), [close["odds"].cell() for close in closes]

    return _books(providers, quotes, markets, reading, where)


def site_links(providers: Node) -> Links:
    """Return the bookmakers' own pages for a match.

    ESPN links to a gateway that tracks the click, and has the page in `preurl`. That page's query would fill a slip.
    """
    links = {}
    for odds in providers.items():
        for link in (odds["link"], odds["moneyline"]["home"]["close"]["link"]):
            inner = GATEWAY.search(link["href"].cell())
            if inner and (page := https_link(unquote(inner[1]).partition("?")[0])):
                links[_firm(odds)] = page
                break
    return tuple(links.items())


def core_books(providers: Node, reading: ParsedBatch, where: str) -> tuple[MarketOdds, ...]:
    """Return the closing odds. `current` is never read, as it can have been taken in play."""

    def quotes(odds: Node) -> Iterator[Odds]:
        teams, close = [odds[f"{side}TeamOdds"]["close"] for side in SIDES], odds["close"]
        line = teams[0]["pointSpread"]["american"].cell()
        yield MarketCode.HANDICAP, line, [team["spread"]["american"].cell() for team in teams]
        yield MarketCode.TOTAL, close["total"]["american"].cell(), [close[side]["american"].cell() for side in TOTALS]
        yield MarketCode.WINNER, "", [team["moneyLine"]["american"].cell() for team in teams]

    return _books(providers, quotes, NBA_MARKETS, reading, where)


def _books(
    providers: Node, quotes: Callable[[Node], Iterator[Odds]], markets: Markets, reading: ParsedBatch, where: str
) -> tuple[MarketOdds, ...]:
    books: dict[tuple[str, str], MarketOdds] = {}
    for odds in providers.items():
        if not (firm := _firm(odds)):
            continue
        for market, written, american in quotes(odds):
            read_line = markets[market]
            line = read_line(written) if read_line else None
            prices = tuple(filter(None, map(decimal, american)))
            if len(prices) == len(american) and (line is not None or not read_line):
                books.setdefault((firm, market), MarketOdds(firm, market, line, prices))
            elif all(price.upper() not in ("", "OFF", "0") for price in american):
                reading.skip("impossible lines or prices", where)
    return tuple(books.values())


def _firm(odds: Node) -> str:
    """Return the provider's name as a bookmaker, or "" unless it is a bookmaker with prices from before the game."""
    name = odds["provider"]["name"].cell()
    if NOT_BEFORE_THE_GAME.search(name) or name.lower() in FORECASTERS:
        return ""
    return SPELLINGS.get(name, name.partition(" (")[0])  # one firm can be listed for several states
