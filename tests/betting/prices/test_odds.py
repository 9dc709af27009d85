from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.prices.odds import break_even, exact, without_margin, written, written_at_least

prices = st.lists(st.integers(101, 100_000).map(lambda hundredths: hundredths / 100), min_size=2, max_size=3)


@given(prices)
def test_margin_free_chances_sum_to_one_and_keep_the_order_of_the_odds(odds):
    chances = without_margin(odds)

    assert sum(chances) == pytest.approx(1)
    assert [chance for _, chance in sorted(zip(odds, chances, strict=True))] == sorted(chances, reverse=True)


def test_a_fair_book_is_left_as_it_is():
    assert without_margin([2, 4, 4]) == pytest.approx([0.5, 0.25, 0.25])


def test_the_long_shot_gives_up_more_of_the_margin():
    favourite, outsider = without_margin([1.2, 4.5])

    assert outsider * 4.5 < favourite * 1.2 < 1


@given(st.floats(0.01, 0.99))
def test_the_break_even_price_is_the_lowest_that_loses_nothing(chance):
    price = break_even(chance)

    assert (price - 0.01) * chance < 1 <= price * chance + 1e-7


@pytest.mark.parametrize(
    ("odds", "decimal", "fractional", "american"),
    [
        (4.2, "4.20", "16/5", "+320"),
        (1.91, "1.91", "10/11", "-110"),
        (2, "2.00", "1/1", "+100"),
        (1.5, "1.50", "1/2", "-200"),
        (2.5, "2.50", "6/4", "+150"),
        (1.66, "1.66", "4/6", "-152"),
        (4.34, "4.34", "10/3 (4.34)", "+334"),
    ],
)
def test_odds_are_written_in_each_style(odds, decimal, fractional, american):
    assert [written(odds, style) for style in ("decimal", "fractional", "american")] == [decimal, fractional, american]


def test_the_lowest_price_worth_taking_is_never_rounded_down():
    for lowest in (hundredths / 100 for hundredths in range(101, 800)):
        assert 1 + Fraction(written_at_least(lowest, "fractional")) >= exact(lowest)
        american = int(written_at_least(lowest, "american"))
        assert 1 + (Fraction(american, 100) if american > 0 else Fraction(100, -american)) >= exact(lowest)


def test_the_lowest_price_worth_taking_is_not_rounded_up_past_the_offer():
    assert [written_at_least(4.27, "fractional", offered) for offered in (4.5, 4.3)] == ["10/3", "4.27"]
