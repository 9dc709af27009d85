"""ESPN's names for our leagues, and its days."""

from datetime import date, datetime, time, timedelta

from betting.competitions.nba import day_of, in_new_york

NAME = "espn-soccer"
SLUGS = {
    "E0": "eng.1", "E1": "eng.2", "E2": "eng.3", "E3": "eng.4", "EC": "eng.5", "SC0": "sco.1", "SC1": "sco.2",
    "SC2": "sco.3", "SC3": "sco.4", "D1": "ger.1", "D2": "ger.2", "I1": "ita.1", "I2": "ita.2", "SP1": "esp.1",
    "SP2": "esp.2", "F1": "fra.1", "F2": "fra.2", "N1": "ned.1", "B1": "bel.1", "P1": "por.1", "T1": "tur.1",
    "G1": "gre.1", "ARG": "arg.1", "AUT": "aut.1", "BRA": "bra.1", "CHN": "chn.1", "DNK": "den.1", "IRL": "irl.1",
    "JPN": "jpn.1", "MEX": "mex.1", "NOR": "nor.1", "RUS": "rus.1", "SWE": "swe.1", "USA": "usa.1",
}  # fmt: skip


def espn_day(instant: datetime) -> date:
    """A scoreboard's day is New York's, whatever the league. An event's own day is London's."""
    return day_of(instant)


def end_of(day: date) -> datetime:
    return in_new_york(day + timedelta(1), time())
