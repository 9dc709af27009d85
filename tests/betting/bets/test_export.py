import csv
import io

import pytest
from msgspec.structs import replace

from betting.bets.export import bets_csv, csv_text
from betting.bets.outcomes import Outcome
from betting.bets.wagers import Bet
from tests.kit.builders import FRIDAY, leg, wager
from tests.kit.rounds import system_of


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


def test_a_reduced_system_is_one_bet_with_a_row_for_each_leg_of_each_coupon():
    system = replace(system_of([[1, 2]] * 7, [[3]] * 7), edge=-0.16)

    found = rows(Bet(1, "trotting/v75", FRIDAY, system, system.cost))

    assert [(row["coupon"], row["selection"]) for row in found] == [("1", "1 2")] * 7 + [("2", "3")] * 7
    assert [row["expected"] for row in found] == ["0.8400", *[""] * 13]


def test_a_bet_at_fixed_odds_says_what_was_expected_too():
    (row,) = rows(Bet(1, "football/x", FRIDAY, replace(wager(), edge=0.033), 10_00))

    assert (row["expected"], row["coupon"]) == ("1.0330", "1")


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("typed", ["x;=1+1;", "x\t=1+1\t", "x; @A1", 'x;"=1+1";', "x\n=1+1", "x\r+1+1", "x,-1+1"])
def test_a_bookmaker_stays_text_whichever_separator_a_spreadsheet_expects(typed, separator):
    text = bets_csv([Bet(1, "football/x", FRIDAY, replace(wager(), bookmaker=typed), 10_00)])

    cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row]

    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_harmless_text_and_numbers_come_back_as_they_were():
    cells = ['Smith; Sons, "Ltd"', "two\nlines", "Saint-Denis", "-0.75", "-1e-05", ""]

    assert list(csv.reader(io.StringIO(csv_text([cells]), newline=""))) == [cells]
