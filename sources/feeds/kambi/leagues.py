"""What Kambi calls our competitions and markets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from betting.competitions.nba import EASTERN, NBA
from betting.prices.markets import MarketCode
from sources.football.football_data.leagues import LONDON

CONFIRMED = {
    "E0": "england/premier_league", "D1": "germany/bundesliga", "I1": "italy/serie_a", "SP1": "spain/la_liga",
    "F1": "france/ligue_1", "B1": "belgium/jupiler_pro_league", "P1": "portugal/primeira_liga",
    "SWE": "sweden/allsvenskan",
}  # fmt: skip
UNCONFIRMED = {  # no answer has been seen, so it is no fault if there is none
    "E1": "england/the_championship", "E2": "england/league_one", "E3": "england/league_two",
    "EC": "england/national_league",
    "SC0": "scotland/scottish_premiership", "SC1": "scotland/championship", "SC2": "scotland/league_one",
    "SC3": "scotland/league_two", "D2": "germany/2__bundesliga", "I2": "italy/serie_b", "SP2": "spain/la_liga_2",
    "F2": "france/ligue_2", "N1": "netherlands/eredivisie", "T1": "turkey/super_lig", "G1": "greece/super_league",
    "ARG": "argentina/liga_profesional_argentina", "BRA": "brazil/brasileirao_serie_a", "DNK": "denmark/superligaen",
    "FIN": "finland/veikkausliiga", "MEX": "mexico/liga_mx", "NOR": "norway/eliteserien", "ROU": "romania/liga_i",
    "USA": "usa/mls",
}  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class SportFormat:
    paths: Mapping[str, str]  # by competition
    confirmed: Collection[str]  # the competitions whose paths are known to answer
    zone: ZoneInfo  # of the primary source's dates
    criteria: Mapping[MarketCode, str]  # each market's by its id, or else by its English label; the main market first
    listed: Collection[MarketCode]  # the markets that are taken from a league's list
    list_query: str = ""


FORMATS = {
    "football": SportFormat(
        paths={league: f"football/{path}" for league, path in (CONFIRMED | UNCONFIRMED).items()},
        confirmed=CONFIRMED.keys(),
        zone=LONDON,
        criteria={MarketCode.RESULT: "1001159858", MarketCode.HANDICAP: "1002275572", MarketCode.TOTAL: "1001159926"},
        listed=[MarketCode.RESULT],
    ),
    "nba": SportFormat(
        paths={NBA: "basketball/nba"},
        confirmed=[NBA],
        zone=EASTERN,
        criteria={
            MarketCode.WINNER: "Moneyline - Including Overtime",
            MarketCode.HANDICAP: "Point Spread - Including Overtime",
            MarketCode.TOTAL: "Total Points - Including Overtime",
        },
        listed=[MarketCode.WINNER, MarketCode.HANDICAP, MarketCode.TOTAL],
        list_query="&useCombined=true",
    ),
}
