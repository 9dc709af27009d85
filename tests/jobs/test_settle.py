from datetime import timedelta

import pytest

from storage.status import source_states
from tests.kit.builders import KICK_OFF


@pytest.fixture
def holder(stage):
    """A chat that has been told of 10.00 on Ashwick at 1.96."""
    stage.subscribe()
    stage.fixture()
    stage.publish()
    stage.deliver()
    return stage


def test_a_win_is_paid_and_told_once(holder):
    holder.result("Ashwick", "Dunmere", 2, 1)
    holder.settle()
    holder.settle()

    assert holder.deliver() == [
        "Results: +9.60\n✅ Ashwick 2-1 Dunmere · Ashwick at 1.96 · +9.60\nBankroll 10,009.60 (play money)"
    ]


def test_a_corrected_result_takes_the_payout_back_and_says_so(holder):
    for away in (1, 2):
        holder.result("Ashwick", "Dunmere", 2, away)
        holder.settle()
        (message,) = holder.deliver()

    assert message.startswith("Results: -19.60") and "(corrected from +9.60)" in message
    assert holder.balance() == 9_990_00


def test_a_closing_price_that_comes_later_adds_clv_and_no_message(holder):
    holder.result("Ashwick", "Dunmere", 2, 1)
    holder.settle()
    holder.deliver()
    holder.result("Ashwick", "Dunmere", 2, 1, closing=(2.0, 4.0, 4.0))
    holder.settle()

    assert holder.bets()[0].outcome.clv == pytest.approx(-0.02)
    assert holder.deliver() == []


def test_a_match_moved_by_days_gives_the_stake_back(holder):
    holder.fixture(start=KICK_OFF + timedelta(days=3))
    holder.settle()
    assert holder.deliver() == []

    holder.clock.now = KICK_OFF + timedelta(hours=49)
    holder.settle()

    assert "(void: moved)" in holder.deliver()[0]
    assert holder.balance() == 10_000_00


def test_a_result_that_never_comes_voids_the_bet_once_the_source_has_been_read(holder):
    holder.result("Calder", "Eastmoor", 0, 0, start=KICK_OFF + timedelta(days=20))
    holder.settle()
    assert holder.bets()[0].outcome is None

    with holder.database.write() as session:
        source_states.mark_results_read(session, "football", "E0", holder.clock.now)
    holder.settle()

    assert holder.bets()[0].outcome.void and holder.balance() == 10_000_00


def test_after_stop_bets_settle_in_silence_for_good(holder):
    holder.ask("/stop")
    holder.result("Ashwick", "Dunmere", 2, 1)
    holder.settle()
    holder.subscribe()

    assert holder.deliver() == [] and holder.balance() == 10_009_60


def test_after_reset_a_bet_settles_into_the_old_bankroll(holder):
    holder.press(holder.ask("/reset").buttons[0][0].data)
    holder.result("Ashwick", "Dunmere", 2, 1)
    holder.settle()

    assert "+9.60 (earlier bankroll)" in holder.deliver()[0]
    assert holder.balance() == 10_000_00
