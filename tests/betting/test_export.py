import csv

from msgspec.structs import replace

from betting.export import bets_csv
from betting.outcomes import Outcome
from betting.wagers import Bet
from tests.kit.builders import FRIDAY, leg, wager


def rows(*bets):
    return list(csv.DictReader(bets_csv(bets).splitlines()))


def test_the_money_stands_on_the_first_leg_alone():
    double = Bet(5, "football/x", FRIDAY, wager(leg(), leg(event=2, odds=1.5)), 10_01, Outcome((3, 1), ()))

    found = [(row["bet"], row["odds"], row["stake"], row["payout"]) for row in rows(double)]

    assert found == [("5", "2.00", "10.01", "30.03"), ("5", "1.50", "", "")]


def test_a_name_is_never_a_formula_but_a_negative_line_stays_a_number():
    nasty = replace(leg(market="handicap", line=-0.75), home="=HYPERLINK(1)", away="@SUM(A1)")

    (row,) = rows(Bet(1, "football/x", FRIDAY, wager(nasty), 10_00))

    assert (row["home"], row["away"], row["line"], row["payout"]) == ("'=HYPERLINK(1)", "'@SUM(A1)", "-0.75", "")
