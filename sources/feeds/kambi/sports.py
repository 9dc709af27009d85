"""What Kambi calls each sport's markets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from betting.prices.markets import MarketCode

NAME = "kambi"


@dataclass(frozen=True, kw_only=True)
class SportFormat:
    criteria: Mapping[MarketCode, str]  # each market's by its id, or else by its English label; the main market first
    listed: Collection[MarketCode]  # the markets that are taken from a league's list
    list_query: str = ""


FORMATS = {
    "football": SportFormat(
        criteria={MarketCode.RESULT: "1001159858", MarketCode.HANDICAP: "1002275572", MarketCode.TOTAL: "1001159926"},
        listed=[MarketCode.RESULT],
    ),
    "nba": SportFormat(
        criteria={
            MarketCode.WINNER: "Moneyline - Including Overtime",
            MarketCode.HANDICAP: "Point Spread - Including Overtime",
            MarketCode.TOTAL: "Total Points - Including Overtime",
        },
        listed=[MarketCode.WINNER, MarketCode.HANDICAP, MarketCode.TOTAL],
        list_query="&useCombined=true",
    ),
}
