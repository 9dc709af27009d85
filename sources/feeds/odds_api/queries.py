"""What the service calls our competitions, markets and bookmakers, and how each sport is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

from betting.competitions.afl import AFL, MELBOURNE
from betting.competitions.nba import EASTERN, NBA
from betting.prices.bookmakers import BETFAIR_EXCHANGE
from betting.prices.markets import MarketCode
from sources.football.football_data.leagues import LONDON

NAME = "the-odds-api"
REGIONS = "uk", "eu", "se", "fr", "us", "us2", "au"

# By key, where the title is not the name that other sources use, or is shared by two firms.
FIRMS = {
    "betfair_ex_uk": BETFAIR_EXCHANGE, "betfair_ex_eu": BETFAIR_EXCHANGE, "betfair_ex_au": BETFAIR_EXCHANGE,
    "betfred_uk": "Betfred", "betvictor": "BetVictor", "ladbrokes_au": "Ladbrokes (AU)", "unibet": "Unibet (AU)",
}  # fmt: skip
FOOTBALL = {
    "E0": "epl", "E1": "efl_champ", "E2": "england_league1", "E3": "england_league2", "SC0": "spl",
    "D1": "germany_bundesliga", "D2": "germany_bundesliga2", "I1": "italy_serie_a", "I2": "italy_serie_b",
    "SP1": "spain_la_liga", "SP2": "spain_segunda_division", "F1": "france_ligue_one", "F2": "france_ligue_two",
    "N1": "netherlands_eredivisie", "B1": "belgium_first_div", "P1": "portugal_primeira_liga",
    "T1": "turkey_super_league", "G1": "greece_super_league", "ARG": "argentina_primera_division",
    "AUT": "austria_bundesliga", "BRA": "brazil_campeonato", "CHN": "china_superleague", "DNK": "denmark_superliga",
    "FIN": "finland_veikkausliiga", "IRL": "league_of_ireland", "JPN": "japan_j_league", "MEX": "mexico_ligamx",
    "NOR": "norway_eliteserien", "POL": "poland_ekstraklasa", "RUS": "russia_premier_league",
    "SWE": "sweden_allsvenskan", "SWZ": "switzerland_superleague", "USA": "usa_mls",
}  # fmt: skip
LINES = {"h2h": MarketCode.WINNER, "spreads": MarketCode.HANDICAP, "totals": MarketCode.TOTAL}


@dataclass(frozen=True, kw_only=True)
class SportQuery:
    keys: Mapping[str, str]  # by competition
    markets: Mapping[str, MarketCode]  # each costs a credit a region
    optional: tuple[str, ...] = ()  # the markets that only a large plan buys
    region: str  # unless the operator names others
    zone: ZoneInfo  # of the primary source's dates
    slack: int  # days by which its date of an event can differ
    replays: bool = False  # a postponed match is the same event, whenever in the season it is played
    either_way: bool = False  # sources disagree on who is at home in finals
    extra_time: bool = False  # the service's score can include it, and bets do not
    scores_after: timedelta  # from the start; where the primary source is quick, only once it is late
    weight: float = 1.0  # of one event, when credits are shared out

    def asked_for(self, with_lines: bool) -> list[str]:
        return [market for market in self.markets if with_lines or market not in self.optional]


QUERIES = {
    "football": SportQuery(
        keys={league: f"soccer_{key}" for league, key in FOOTBALL.items()},
        markets=LINES | {"h2h": MarketCode.RESULT},
        optional=("spreads", "totals"),
        region="uk",
        zone=LONDON,
        slack=3,
        replays=True,
        extra_time=True,
        scores_after=timedelta(hours=2, minutes=20),
    ),
    "nba": SportQuery(
        keys={NBA: "basketball_nba"},
        markets=LINES,
        region="us",
        zone=EASTERN,
        slack=0,  # two teams can meet on successive nights
        scores_after=timedelta(hours=12),
        weight=0.5,  # it plays every night, and each call costs three credits
    ),
    "afl": SportQuery(
        keys={AFL: "aussierules_afl"},
        markets=LINES,
        region="au",
        zone=MELBOURNE,
        slack=1,
        either_way=True,
        scores_after=timedelta(hours=12),
        weight=2.0,  # it has few games a day, and no keyless prices that can be relied on
    ),
}
