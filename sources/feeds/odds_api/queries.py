"""What the service calls our markets and bookmakers, and how each sport is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from betting.competitions.competition import with_id
from betting.prices.bookmakers import known
from betting.prices.markets import MarketCode

NAME = "the-odds-api"
REGIONS = "uk", "eu", "se", "fr", "us", "us2", "au"

FIRMS = {key: firm.name for firm in known().values() for key in firm.odds_api}
LINES = {"h2h": MarketCode.WINNER, "spreads": MarketCode.HANDICAP, "totals": MarketCode.TOTAL}


@dataclass(frozen=True, kw_only=True)
class SportQuery:
    markets: Mapping[str, MarketCode]  # that can be read
    bought: tuple[str, ...] = tuple(LINES)  # each costs a credit a region
    region: str  # unless the operator names others
    scores_after: timedelta  # from the start; where the primary source is quick, only once it is late
    weight: float = 1.0  # of one event, when credits are shared out


AMERICAN = SportQuery(markets=LINES, bought=("h2h",), region="us", scores_after=timedelta(hours=12), weight=0.5)
QUERIES = {row.sport: AMERICAN for row in with_id(NAME).values()} | {
    "football": SportQuery(
        markets=LINES | {"h2h": MarketCode.RESULT},
        bought=("h2h",),  # European bookmakers hardly have the others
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
