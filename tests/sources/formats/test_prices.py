"""No importer takes prices of one style for those of another."""

import pytest

from betting.prices.quotes import Closing, Prices
from sources.afl import archives
from sources.football.football_data import parser
from sources.formats.prices import AMERICAN, FRACTIONAL, refuse_fractions
from sources.nba import lines
from tests.kit import afl


def season(*prices):
    rows = [f"E0,{day}/10/2022,Ashwick,Dunmere,3,1,{','.join(each)}\n" for day, each in enumerate(prices, 15)]
    return parser.parse("".join(["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A\n", *rows]).encode())


READERS = {
    "football-data": lambda home, away: season((home, away, away)),
    "afl-workbook": lambda home, away: afl.from_workbook({"Home Odds Open": home, "Away Odds Open": away}),
    "footywire": lambda home, away: archives.parse_footywire(
        afl.footywire({"home_win_odds": home, "away_win_odds": away})
    ),
}


def stored(reading):
    facts = (fact for report in reading.reports for fact, _ in report.facts if isinstance(fact, Prices | Closing))
    return [price for fact in facts for book in fact.books for price in book.odds]


@pytest.mark.parametrize("importer", READERS)
@pytest.mark.parametrize(
    ("home", "away", "fault"), [("+100", "105", AMERICAN), ("-150", "130", AMERICAN), ("Evs", "4/5", FRACTIONAL)]
)
def test_other_styles_are_set_aside_by_name(importer, home, away, fault):
    reading = READERS[importer](home, away)

    assert reading.set_aside[fault] == 1 and max(stored(reading), default=0) < 100


def test_decimal_odds_with_three_places_are_not_taken_for_moneylines():
    header = "date,home,away,whos_favored,spread,total,moneyline_home,moneyline_away\n"
    reading = lines.parse(f"{header}2022-11-05,BOS,MIA,home,1.5,220,1.870,1.950\n".encode(), "")

    assert reading.set_aside == {"impossible moneylines": 1} and max(stored(reading)) < 2


def test_one_thin_market_does_not_make_a_file_fractional():
    reading = season(("1.5", "2.4", "1.8"), ("1.02", "21", "101"))

    refuse_fractions(reading.reports)

    assert len(stored(reading)) == 6
