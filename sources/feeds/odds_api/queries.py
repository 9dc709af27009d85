"""What the service calls our markets and bookmakers, and how each sport is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from betting.prices.bookmakers import BETFAIR_EXCHANGE
from betting.prices.markets import MarketCode

NAME = "the-odds-api"
REGIONS = "uk", "eu", "se", "fr", "us", "us2", "au"

# By key, where the title is not the name that other sources use, or is shared by two firms.
FIRMS = {
    "betfair_ex_uk": BETFAIR_EXCHANGE, "betfair_ex_eu": BETFAIR_EXCHANGE, "betfair_ex_au": BETFAIR_EXCHANGE,
    "betfred_uk": "Betfred", "betvictor": "BetVictor", "ladbrokes_au": "Ladbrokes (AU)", "unibet": "Unibet (AU)",
}  # fmt: skip
LINES = {"h2h": MarketCode.WINNER, "spreads": MarketCode.HANDICAP, "totals": MarketCode.TOTAL}


@dataclass(frozen=True, kw_only=True)
class SportQuery:
    markets: Mapping[str, MarketCode]  # each costs a credit a region
    optional: tuple[str, ...] = ()  # the markets that only a large plan buys
    region: str  # unless the operator names others
    scores_after: timedelta  # from the start; where the primary source is quick, only once it is late
    weight: float = 1.0  # of one event, when credits are shared out

    def asked_for(self, with_lines: bool) -> list[str]:
        return [market for market in self.markets if with_lines or market not in self.optional]


QUERIES = {
    "football": SportQuery(
        markets=LINES | {"h2h": MarketCode.RESULT},
        optional=("spreads", "totals"),
        region="uk",
        scores_after=timedelta(hours=2, minutes=20),
    ),
    "nba": SportQuery(
        markets=LINES,
        region="us",
        scores_after=timedelta(hours=12),
        weight=0.5,  # it plays every night, and each call costs three credits
    ),
    "afl": SportQuery(
        markets=LINES,
        region="au",
        scores_after=timedelta(hours=12),
        weight=2.0,  # it has few games a day, and no keyless prices that can be relied on
    ),
}
