"""Which bets a bankroll can hold together."""

import pytest

from betting.bets.wagers import opposed_leg, rules_out
from tests.kit.builders import leg, wager

VALUE = 2.2  # odds; at a leg's usual 2.0 it is a filler
TREBLE = wager(leg(event=1), leg(event=2), leg(event=3))


def test_singles_on_one_measure_of_a_match_rule_each_other_out():
    home = wager()

    assert rules_out(home, wager(selection="draw")) and rules_out(home, wager(market="handicap", line=-0.5))
    assert not rules_out(home, wager(market="total", selection="over", line=2.5))
    assert not rules_out(home, wager(event=2))


def test_a_multiple_is_held_once_whatever_its_order_and_prices():
    assert rules_out(TREBLE, wager(leg(event=3, odds=3.0), leg(event=1), leg(event=2)))


@pytest.mark.parametrize("single", [wager(), wager(market="handicap", line=-0.5)], ids=["the pick", "its handicap"])
def test_a_treble_goes_with_a_single_on_its_own_side(single):
    assert not rules_out(single, TREBLE) and not rules_out(TREBLE, single)


def test_a_treble_and_a_single_against_one_of_its_legs_rule_each_other_out():
    single = wager(selection="away", event=2)

    assert rules_out(single, TREBLE) and rules_out(TREBLE, single)
    assert (opposed_leg(single, TREBLE), opposed_leg(TREBLE, single)) == (single.legs[0], TREBLE.legs[1])


@pytest.mark.parametrize("filler", [wager(), TREBLE], ids=["a single", "a treble"])
def test_value_is_booked_against_a_filler_but_no_filler_against_value(filler):
    value = wager(selection="away", odds=VALUE)

    assert opposed_leg(filler, value) == filler.legs[0]
    assert not rules_out(filler, value) and rules_out(value, filler)


def test_value_is_not_booked_against_value():
    assert rules_out(wager(odds=VALUE), wager(selection="away", odds=VALUE))


def test_a_filler_that_has_become_value_is_not_booked_twice():
    assert rules_out(wager(), wager(odds=VALUE)) and opposed_leg(wager(), wager(odds=VALUE)) is None
