import pytest

from services import bankroll
from services.access import Caller, OutOfDate


def test_two_resets_at_once_open_one_bankroll(stage):
    stage.subscribe()
    first, second = Caller(stage.bot_context, 7, 7), Caller(stage.bot_context, 7, 7)
    endings = first.chat.bankroll, second.chat.bankroll

    bankroll.reset(first, endings[0], 500_00)
    with pytest.raises(OutOfDate):
        bankroll.reset(second, endings[1], 900_00)

    assert bankroll.current(first).balance == 500_00


def test_the_limits_of_a_new_bankroll_are_written_in_the_chat_s_language(stage):
    stage.subscribe()
    stage.ask("/settings language svenska")

    assert "100,00" in stage.text("/reset 1")
