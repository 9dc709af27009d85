"""Which columns hold whose prices. `Max` is left unread: it is nobody's offer, and is at times false."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from betting.prices.bookmakers import AVERAGE, BETFAIR_EXCHANGE, PINNACLE
from betting.prices.markets import MarketCode

FIRMS = {
    "b365": "Bet365", "bw": "bwin", "iw": "Interwetten", "ps": PINNACLE, "p": PINNACLE, "wh": "William Hill",
    "vc": "BetVictor", "bv": "BetVictor", "bf": "Betfair Sportsbook", "1xb": "1xBet", "bfd": "Betfred",
    "bmgm": "BetMGM", "cl": "Coral", "lb": "Ladbrokes", "pp": "Paddy Power", "skb": "Sky Bet", "gb": "Gamebookers",
    "sb": "Sportingbet", "sj": "Stan James", "bs": "Blue Square", "so": "Sporting Odds", "sy": "Stanleybet",
    "bfe": BETFAIR_EXCHANGE, "avg": AVERAGE, "bbav": AVERAGE,
}  # fmt: skip
SUFFIXES = {MarketCode.RESULT: ("h", "d", "a"), MarketCode.TOTAL: (">2.5", "<2.5"), MarketCode.HANDICAP: ("ahh", "aha")}


class BookColumns(NamedTuple):
    bookmaker: str
    market: str
    odds: Callable[[Sequence[str]], tuple[str, ...]]  # picks them from a row
    line: int | None  # the place of a handicap's


def book_columns(columns: Mapping[str, int], *, closing: bool) -> Iterator[BookColumns]:
    for prefix, firm in FIRMS.items():
        for market, suffixes in SUFFIXES.items():
            names = [f"{prefix}{'c' * closing}{suffix}" for suffix in suffixes]
            # Before 2005 each bookmaker had a line of its own.
            lines = ("ahch",) if closing else (f"{prefix}ah", "ahh", "bbahh")
            line = next((columns[name] for name in lines if name in columns), None)
            if all(name in columns for name in names) and (market != MarketCode.HANDICAP or line is not None):
                odds = itemgetter(*(columns[name] for name in names))
                yield BookColumns(firm, market.value, odds, line if market == MarketCode.HANDICAP else None)
