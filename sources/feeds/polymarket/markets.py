"""From an event's markets to books. Odds are 1/ask with no fee, so a book's overround is its spread."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from betting.errors import Unreadable
from betting.prices.markets import MarketCode
from betting.prices.odds import is_price
from betting.prices.quotes import MarketOdds
from sources.formats.lenient_json import Node

BOOKMAKER = "Polymarket"
WIDEST = 0.05  # between bid and ask; a traded market has 0.01 to 0.03
# `line` has changed its sign, so the question is read. Only a half point rules out a push, which is not paid back.
SPREAD = re.compile(r"Spread: (.+) \(([+-][0-9]{1,2}\.5)\)")
TOTAL = re.compile(r".+ vs\. .+: O/U ([0-9]{1,3}\.5)")


class Asks(NamedTuple):
    """What a share of each of a market's two outcomes costs."""

    first: float
    second: float
    liquidity: float


def football_books(event: Node, home: str, away: str) -> tuple[MarketOdds, ...]:
    """The result, which is three markets of Yes and No."""
    own = [market for market in event["markets"].items() if market["sportsMarketType"].word() in ("", "moneyline")]
    markets = sorted(own, key=lambda market: market["groupItemThreshold"].cell())
    if not _is_result(markets, home, away):
        event.skip("matches whose markets are not home, draw and away")
        return ()
    asks = [found for market in markets if (found := _asks(market))]
    if len(asks) < len(markets):
        return ()
    return (_book(MarketCode.RESULT, None, [ask.first for ask in asks], min(ask.liquidity for ask in asks)),)


def nba_books(event: Node, home: str, away: str) -> tuple[MarketOdds, ...]:
    """The winner, and each spread and total of the whole game."""
    books = {}
    for market in event["markets"].items():
        if market["sportsMarketType"].word() in ("moneyline", "spreads", "totals") and (asks := _asks(market)):
            if book := _nba_book(market, asks, home, away):
                books[book.market, book.line] = book
            else:
                market.skip("markets whose line or sides cannot be read")
    return tuple(sorted(books.values(), key=lambda book: (book.market, book.line)))


def _is_result(markets: Sequence[Node], home: str, away: str) -> bool:
    if [market["groupItemThreshold"].cell() for market in markets] != ["0", "1", "2"]:
        return False
    first, middle, last = (market["groupItemTitle"].text() for market in markets)
    in_order = middle.startswith("Draw") and first != away and last != home  # a title can have a club's other name
    return in_order and all(_outcomes(market) == ["Yes", "No"] for market in markets)


def _nba_book(market: Node, asks: Asks, home: str, away: str) -> MarketOdds | None:
    kind, question, outcomes = market["sportsMarketType"].word(), market["question"].text(), _outcomes(market)
    if kind == "totals":
        total = TOTAL.fullmatch(question)
        if not total or outcomes != ["Over", "Under"]:
            return None
        return _book(MarketCode.TOTAL, float(total[1]), (asks.first, asks.second), asks.liquidity)
    if outcomes not in ([home, away], [away, home]):
        return None
    home_first = outcomes[0] == home
    sides = (asks.first, asks.second) if home_first else (asks.second, asks.first)
    if kind == "moneyline":
        return _book(MarketCode.WINNER, None, sides, asks.liquidity)
    spread = SPREAD.fullmatch(question)
    if not spread or spread[1] != outcomes[0]:
        return None
    return _book(MarketCode.HANDICAP, float(spread[2]) * (1 if home_first else -1), sides, asks.liquidity)


def _asks(market: Node) -> Asks | None:
    """None if it is shut, empty on either side, or wide. `outcomePrices` is no use: an empty book shows 0.495."""
    if market["closed"].flag() or False in (market["active"].flag(), market["acceptingOrders"].flag()):
        return None
    bid, ask = market["bestBid"].number(most=1), market["bestAsk"].number(most=1)
    if not (bid and ask and 0 <= round(ask - bid, 6) <= WIDEST):
        return None
    if not (is_price(_odds(ask)) and is_price(_odds(1 - bid))):
        return None
    return Asks(ask, 1 - bid, market["liquidityNum"].number() or 0)


def _outcomes(market: Node) -> list[str]:
    """They are JSON inside a string."""
    try:
        return [outcome.text() for outcome in Node.parse(market["outcomes"].text()).items()]
    except Unreadable:
        return []


def _book(market: MarketCode, line: float | None, asks: Sequence[float], liquidity: float) -> MarketOdds:
    depth = 10 ** (len(str(int(liquidity))) - 1) if liquidity >= 1 else 0
    return MarketOdds(BOOKMAKER, market.value, line, tuple(map(_odds, asks)), depth)


def _odds(ask: float) -> float:
    return round(1 / ask, 4)
