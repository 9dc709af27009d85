"""The oracles' slip, from the simulated source to a subscriber."""

from dataclasses import replace

from betting.forecasts.oracles import Gate
from bot.core.routing import CommandContext, pressed
from storage.tips import journal, open_tips
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import utc
from tipster.simulation import Simulation


def test_a_new_chat_gets_the_slip_and_the_stored_results_move_the_gate(tmp_path, every_sport):
    football = every_sport["football"]
    slip = replace(football.strategy("oracle-slip"), gate=Gate(1, 1))  # a loss switches
    world = Simulation(tmp_path, [replace(football, strategies=[slip])], utc("2026-04-17T16:05"))
    world.at(world.clock.now)
    with bot_running(world.bot_context) as api:
        api.subscribe(7)
        eventually(lambda: "Treble: " in api.heard(7))
        brief = api.ask(7, "/slip").text
        days = [pressed(f"tips:slip:{day}").answer(CommandContext(world.bot_context, 7, 7)) for day in range(1, 5)]
        first = "\n".join(line for day in days for lines in day.paragraphs for line in lines)

        world.at(utc("2026-04-20T09:00"))
        world.at(utc("2026-04-24T16:05"))
    with world.database.read() as session:
        settled = [bet for bet in journal.record(session) if bet.outcome and len(bet.wager.legs) == 1]
        second = {stored.tip.preface[0] for stored in open_tips.read(session)}
    losses = sum(bet.profit < 0 for bet in settled)

    assert all(part in first for part in ("Five oracles are consulted:", "Votes: ", "back per 100", "No treble"))
    assert "oracle" not in brief
    (who,) = second
    assert losses and who.alone
