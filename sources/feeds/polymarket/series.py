"""What Polymarket calls our competitions, and how each sport's events are written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from betting.competitions.nba import EASTERN, NBA
from betting.prices.quotes import MarketOdds
from sources.feeds.polymarket.markets import football_books, nba_books
from sources.football.football_data.leagues import LONDON
from sources.formats.lenient_json import Node

FOOTBALL = {
    "E0": 10188, "E1": 10355, "SC0": 10674, "D1": 10194, "D2": 10670, "I1": 10203, "I2": 10676, "SP1": 10193,
    "SP2": 10672, "F1": 10195, "F2": 10675, "N1": 10286, "P1": 10330, "T1": 10292, "ARG": 10312, "BRA": 10359,
    "DNK": 10363, "JPN": 10360, "MEX": 10290, "NOR": 10362, "RUS": 10313, "USA": 10189,
}  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class SportFormat:
    series: Mapping[str, int]  # by competition
    zone: ZoneInfo  # of the primary source's dates
    home_first: bool  # in an event's title
    books: Callable[[Node, str, str], tuple[MarketOdds, ...]]  # from an event, its home team and its away team


FORMATS = {
    "football": SportFormat(series=FOOTBALL, zone=LONDON, home_first=True, books=football_books),
    "nba": SportFormat(series={NBA: 10345}, zone=EASTERN, home_first=False, books=nba_books),
}
