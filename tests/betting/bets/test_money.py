from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.bets import money
from betting.errors import UserError
from betting.prices.odds import exact


@pytest.mark.parametrize(
    ("typed", "hundredths"),
    [
        ("200", 200_00), ("200kr", 200_00), ("200 KR", 200_00), ("1 024", 1024_00), ("1\u00a0024", 1024_00),
        ("1,024", 1024_00), ("12,5", 12_50), ("12.50", 12_50), ("1.024,50", 1024_50), ("300:-", 300_00),
    ],
)  # fmt: skip
def test_amounts_are_read_as_people_type_them(typed, hundredths):
    assert money.parse(typed) == hundredths


@pytest.mark.parametrize("typed", ["", "lots", "-5", "1e9", "nan", "12 34", "0.001", "9" * 50])
def test_what_is_no_amount_is_refused(typed):
    with pytest.raises(UserError, match="is no amount"):
        money.parse(typed)


@given(st.integers(0, 10**10))
def test_a_shown_amount_reads_back_the_same(amount):
    assert money.parse(money.shown(amount)) == money.parse(money.plain(amount)) == amount


def test_small_losses_keep_their_sign():
    assert [money.signed(amount) for amount in (-5, 0, 123_456)] == ["-0.05", "0.00", "+1,234.56"]


def test_payouts_are_exact_and_rounded_down():
    assert money.payout(100, exact(4.35)) == 435  # 100 * 4.35 is 434.99... as a float
    assert money.payout(1001, Fraction(3, 2)) == 1501
