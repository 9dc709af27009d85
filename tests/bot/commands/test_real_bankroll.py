"""A stated bankroll brings advised stakes, and leaves the play money alone."""

import pytest

from tests.kit.moving_prices import CUT, move
from tests.kit.stage import VALUE


def stakes_offered(stage, button):
    return [key.label for key in stage.press(button.data).buttons[0]]


@pytest.fixture
def tipped(stage):
    """Chat 7 has stated a bankroll, and chat 8 has not. Both have yet to be sent a value tip."""
    stage.subscribe(7)
    stage.subscribe(8)
    assert stage.text("/settings bankroll 20 000 kr") == "Real bankroll: 20,000."
    stage.fixture(odds=VALUE)
    stage.publish()
    return stage


def test_a_value_tip_advises_a_stake_and_the_play_money_is_as_without(tipped):
    tipped.deliver()

    told = {batch.chat: text for batch, text in tipped.pushed}
    assert "or better · stake 227.00 (play money 113.63)" in told[7] and "or better · stake 113.63" in told[8]
    assert "stake 227.00 (play money 113.63)" in tipped.text("/value")
    assert tipped.balance(7) == tipped.balance(8) == 10_000_00 - 113_63


def test_i_bet_this_offers_the_advised_stake_first_while_the_tip_is_value(tipped):
    button = tipped.ask("/value").buttons[0][0]
    assert stakes_offered(tipped, button) == ["227.00", "10.00", "25.00", "50.00"]

    move(tipped, CUT)

    assert stakes_offered(tipped, button) == ["10.00", "25.00", "50.00", "100.00"]


def test_a_flat_stake_is_advised_up_to_two_percent_of_the_real_bankroll(tipped):
    tipped.ask("/settings staking flat 100")
    assert "stake 100.00" in tipped.text("/value")

    tipped.ask("/settings bankroll 470")
    assert "stake 9.40" in tipped.text("/value")


def test_a_wrong_amount_changes_nothing_and_off_ends_the_advice(tipped):
    assert "no amount" in tipped.text("/settings bankroll plenty")
    assert "from 100.00" in tipped.text("/settings bankroll 5")
    assert tipped.chat().preferences.real_bankroll == 20_000_00

    tipped.ask("/settings bankroll £1,500")
    assert tipped.chat().preferences.real_bankroll == 1_500_00
    tipped.ask("/settings bankroll off")
    assert tipped.chat().preferences == tipped.chat(8).preferences
