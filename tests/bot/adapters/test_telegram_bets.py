"""Bets that come as an edited message, a caption or a file."""

import pytest

from tests.bot.commands.test_own_bets import book
from tests.kit.bot_api import bot_running

PHOTO = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]


@pytest.fixture
def api(stage):
    stage.subscribe()
    stage.fixture()
    with bot_running(stage.bot_context) as api:
        yield api


def test_an_edit_corrects_its_own_bet_and_a_caption_counts(stage, api):
    api.ask(7, "/bet ashwick 2 800", message_id=500)
    api.ask(7, None, caption="/bet dunmere 4 10", photo=PHOTO, message_id=501)
    api.ask(7, "/bet ashwik2 10", message_id=502)

    assert "Corrected: your bet #1" in api.ask(7, "/bet ashwick 2 80", kind="edited_message", message_id=500).text
    api.ask(7, "/bet #1 @2.2")
    api.say(7, "/bet ashwick 2 80", kind="edited_message", message_id=500)  # as a reaction to it can cause
    api.say(7, "thanks", kind="edited_message", message_id=400)
    assert "Your bet #3" in api.ask(7, "/bet ashwick 2 10", kind="edited_message", message_id=502).text
    assert "changed nothing" in api.ask(7, "/bet ashwick 9 9", kind="edited_message", message_id=401).text

    assert [(bet.wager.odds, bet.stake) for bet in book(stage)] == [(2.2, 80_00), (4, 10_00), (2, 10_00)]


def test_a_spreadsheet_is_fetched_unless_it_is_too_large(stage, api):
    api.files["f"] = b"date,selection,odds,stake,payout\n2025-01-20,Saka to score,3,5,15\n"
    sent = {"file_id": "f", "file_unique_id": "u", "mime_type": "text/csv"}

    assert "4 MB at most" in api.ask(7, None, document=sent | {"file_size": 5 * 2**20}).text
    assert "send it again" in api.ask(7, None, document=sent | {"file_id": "gone"}).text
    assert "1 bet is added" in api.ask(7, None, document=sent).text

    assert [bet.profit for bet in book(stage)] == [10_00] and api.calls.count("getFile") == 2
