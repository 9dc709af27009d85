"""What the service calls our markets and bookmakers, and how each sport is asked for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta

from betting.competitions.competition import with_id
from betting.prices.bookmakers import POLYMARKET, bookmaker, is_sharp, known
from betting.prices.markets import MarketCode

NAME = "the-odds-api"
REGIONS = "uk", "eu", "se", "fr", "us", "us2", "au"

FIRMS = {key: firm.name for firm in known().values() for key in firm.odds_api} | {"polymarket": POLYMARKET}
LINES = {"h2h": MarketCode.WINNER, "spreads": MarketCode.HANDICAP, "totals": MarketCode.TOTAL}
MOST_NAMED = 10  # so many bookmakers, from any regions, cost as one region
# The sharp ones come first. No two of the others share their prices.
BRITISH = (
    "pinnacle", "betfair_ex_uk",
    "williamhill", "paddypower", "skybet", "unibet_uk", "betfred_uk", "coral", "betvictor", "betway",
)  # fmt: skip
AMERICAN = (
    "pinnacle", "lowvig",
    "draftkings", "fanduel", "betmgm", "williamhill_us", "betrivers", "espnbet", "bovada", "betus",
)  # fmt: skip
AUSTRALIAN = (
    "pinnacle", "betfair_ex_au",
    "sportsbet", "tab", "ladbrokes_au", "pointsbetau", "betr_au", "betright", "playup", "tabtouch",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class SportQuery:
    offered: Collection[str] = tuple(LINES)  # the markets that a sharp book and the usual bookmakers both quote
    bookmakers: tuple[str, ...]  # unless subscribers use others
    scores_after: timedelta = timedelta(hours=12)  # from the start; where the primary source is quick, once it is late
    weight: float = 1.0  # of one event, when credits are shared out

    def bookmakers_to_ask(self, named: Mapping[str, int]) -> list[str]:
        """Return the keys of the sharp bookmakers, and then of the most `named`. Among equals, the usual come first."""
        sharp = [key for key in self.bookmakers if is_sharp(FIRMS[key])]
        firms = [firm for firm in map(bookmaker, named) if firm.odds_api and firm.can_be_tipped]
        users = {firm.odds_api[0]: named[firm.name] for firm in firms}
        others = sorted([*self.bookmakers, *users], key=lambda key: -users.get(key, 0))
        return list(dict.fromkeys([*sharp, *others]))[:MOST_NAMED]


_MANY_GAMES = SportQuery(bookmakers=AMERICAN, weight=0.5)  # every night, or dozens on one day
QUERIES = {row.sport: _MANY_GAMES for row in with_id(NAME).values()} | {
    # European bookmakers hardly have the other markets.
    "football": SportQuery(offered=["h2h"], bookmakers=BRITISH, scores_after=timedelta(hours=2, minutes=20)),
    "nfl": SportQuery(bookmakers=AMERICAN),
    "afl": SportQuery(bookmakers=AUSTRALIAN, weight=2.0),  # it has few games a day, and no keyless sharp price
}
