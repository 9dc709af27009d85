"""The oracles' slip, from the simulated source to a subscriber."""

from dataclasses import replace

from betting.forecasts.oracles import Gate
from betting.tips.notes import Consulted
from bot.core.routing import CommandContext, pressed
from storage.tips import journal, open_tips
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import KICK_OFF, utc
from tests.kit.moving_prices import HOUR, move
from tests.kit.slip import with_slip
from tests.kit.stage import NO_EDGE, VALUE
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
    assert all(part in brief for part in ("🔮 The oracles' slip", "of 5 votes", "Treble: ", "Five oracles are"))
    (who,) = second
    assert losses and who.alone


def four_matches(stage, **settings):
    """Daily picks take the first three, so the last is the slip's alone."""
    with_slip(stage, **settings)
    stage.subscribe()
    for home in ("Ashwick", "Calder", "Fenwick"):
        stage.fixture(home)
    stage.fixture("Harlow", "Ilford", start=KICK_OFF + HOUR, odds=NO_EDGE | {"Bet365": (1.94, 3.6, 3.6)})
    stage.publish()


def test_the_slip_is_one_message_with_the_votes_who_decides_and_the_seal(stage):
    four_matches(stage)

    picks, slip = stage.deliver()

    title, day, *calls, _blank, who, seal = slip.splitlines()
    assert (title, day) == ("🔮 The oracles' slip", "Saturday · no edge, 10.00 each")
    assert [call.endswith("5 of 5 votes · already booked") for call in calls] == [True, True, True, False]
    assert calls[-1] == "16:00 Harlow v Ilford: Harlow 1.94, Bet365 · 5 of 5 votes"
    assert who.startswith("Five oracles are consulted") and seal.startswith("🔏") and "🔏" not in picks
    assert len(stage.bets()) == 4 and "Votes: Harlow 5" in str(stage.press(stage.buttons[1][0].data).paragraphs)
    stage.press("follow:on:football/daily")
    assert stage.deliver() == []


def test_the_slip_says_when_one_oracle_decides(stage):
    four_matches(stage, consulted=Consulted(True, True, 13, 20))

    assert "One oracle is consulted, since the five had 13 losses in 20." in stage.deliver()[1]


def test_a_call_that_is_value_is_not_pushed_against_a_value_tip_that_the_chat_holds(told):
    with_slip(told, side="away")
    told.job_context = replace(told.job_context)
    told.press("follow:on:football/oracle-slip")

    move(told, VALUE | {"bwin": (1.9, 3.6, 4.3)})

    assert told.deliver() == [] and "1 of the oracles' bets is left out" in told.text("/slip")
