"""From the simulated source, through the real jobs and python-telegram-bot, to a subscriber."""

from dataclasses import replace

from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import utc
from tipster.simulation import Simulation


def test_a_subscriber_gets_tips_then_results_and_can_ask_for_the_bankroll(tmp_path, every_sport):
    football = replace(every_sport["football"], strategies=every_sport["football"].strategies[:2])
    world = Simulation(tmp_path, [football], utc("2026-04-16T12:00"))
    world.at(world.clock.now)
    with bot_running(world.bot_context) as api:
        api.subscribe(7)
        assert "Fridays" in api.ask(7, "/tips").text

        world.at(utc("2026-04-17T16:05"))
        eventually(lambda: "Saturday's picks" in api.heard(7))

        world.at(utc("2026-04-20T09:00"))
        results = eventually(lambda: [message for message in api.to(7) if "Results: " in message.text])
        balance = results[-1].text.splitlines()[-1]
        answer = api.ask(7, "/bankroll")

    assert len(results) == 1
    assert balance.startswith("Bankroll ") and "10,000.00" not in balance
    assert answer.text.startswith(balance)
    assert answer.file.startswith(b"\x89PNG")
