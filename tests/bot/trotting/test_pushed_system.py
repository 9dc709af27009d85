"""A V75 Saturday: from the simulated ATG, through the real jobs, to a subscriber."""

import re
import shutil
from datetime import timedelta

import pytest

from bot.core.routing import CommandContext, pressed, typed
from services.membership import subscribe
from sources.simulated.trotting import round_on
from storage.money import bets
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import utc
from tests.kit.cli import tipster
from tipster.simulation import Simulation

FRIDAY = utc("2026-04-17T12:00")


@pytest.fixture(scope="module")
def friday(tmp_path_factory, every_sport):
    """With its history collected, its model trained, and one subscriber. Tests book nothing in it."""
    world = Simulation(tmp_path_factory.mktemp("friday"), [every_sport["trotting"]], FRIDAY)
    world.at(FRIDAY)
    subscribe(CommandContext(world.bot_context, 7, 7))
    yield world
    world.database.close()


def text_of(reply):
    return "\n".join(line for paragraph in reply.paragraphs for line in paragraph)


def ask(world, words):
    return typed(words).answer(CommandContext(world.bot_context, 7, 7))


def test_a_subscriber_gets_the_system_then_a_scratching_and_then_the_dividends(friday, tmp_path):
    shutil.copytree(friday.job_context.home, tmp_path, dirs_exist_ok=True)
    world, saturday = Simulation(tmp_path, friday.job_context.sports, FRIDAY), round_on(FRIDAY.date() + timedelta(1))
    leg, number = saturday.late
    with bot_running(world.bot_context) as api:
        assert "5,000" in api.ask(7, "/settings budget 5000").text
        world.at(saturday.start - timedelta(hours=2, minutes=50))
        eventually(lambda: "All seven right" in api.heard(7))
        with world.database.read() as session:
            (held,) = bets.of_chat(session, 7)
        assert 124_00 < held.bet.stake <= 5000_00 and number in held.bet.wager.legs[leg].picks

        world.at(saturday.start - timedelta(hours=1))
        eventually(
            lambda: re.search(rf"leg {leg + 1}: {number} .* is scratched.\n.*play money: Reserve \d", api.heard(7))
        )

        world.at(saturday.start + timedelta(minutes=5))
        (following,) = eventually(lambda: [message for message in api.to(7) if "after leg 1" in message.text])
        world.at(saturday.start + timedelta(hours=4))
        eventually(lambda: "all legs run" in following.text)
        eventually(lambda: re.search(r"\d of 7 right.*\n +7 right: .*\n +6 right: .*\n +5 right: ", api.heard(7)))


@pytest.mark.parametrize(
    ("words", "game", "budget"),
    [("/v75", "V75", 124), ("/V75 1 000 kr likeliest", "V75", 1000), ("/gs75 30", "GS75", 30)],
)
def test_a_system_that_is_asked_for_early_is_provisional_and_not_booked(friday, words, game, budget):
    text = text_of(ask(friday, words))

    assert text.startswith(game) and "Provisional" in text
    assert budget / 2 < float(re.search(r"rows · ([\d,.]+) kr", text)[1].replace(",", "")) <= budget
    with friday.database.read() as session:
        assert not bets.of_chat(session, 7)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("/v75 0.49", "costs 0.50 kr"),
        ("/v75 lots", "understand “lots”"),
        ("/v75 100001", "100,000 kr"),
        ("/v85", "No V85 round"),
    ],
)
def test_a_system_that_cannot_be_had_gets_the_reason(friday, words, cause):
    assert cause in text_of(ask(friday, words))


@pytest.mark.parametrize("data", ["system:", "system:99999:12400:likeliest:1", "system:1:x:y:z"])
def test_a_stale_button_says_so(friday, data):
    assert "out of date" in pressed(data).answer(CommandContext(friday.bot_context, 7, 7)).toast


def test_the_command_line_prints_the_system_that_the_chat_shows(friday):
    done = tipster(friday.job_context.home, "--now", FRIDAY.isoformat(), "system", "V75", "--budget", "300")

    assert (done.stdout.strip(), done.stderr) == (text_of(ask(friday, "/v75 300 value")).split("\nTo change")[0], "")
