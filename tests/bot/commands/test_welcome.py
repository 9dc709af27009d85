"""The country that a new chat is asked for."""

from zoneinfo import ZoneInfo

import pytest
from babel.core import get_global

from betting.countries import COUNTRIES
from bot.core import routing
from tests.kit.stage import VALUE

WITH_SWEDISH = VALUE | {"Paf": (2.05, 3.6, 3.6)}


def said(reply):
    return "\n".join(line for paragraph in reply.paragraphs for line in paragraph)


def ticked(reply):
    return [key.label for row in reply.buttons for key in row if "✅" in key.label]


@pytest.mark.parametrize("code", COUNTRIES)
def test_each_country_s_zone_lies_in_it(code):
    assert get_global("zone_territories")[ZoneInfo(COUNTRIES[code].zone).key] == code


def test_the_open_tips_come_at_any_bookmaker_before_the_country_is_answered(stage):
    stage.fixture(odds=WITH_SWEDISH)
    stage.publish()
    welcome = stage.press("join:")

    assert "Where do you bet?" in said(welcome) and ticked(welcome) == ["✅ Football"]
    assert "Sat 15:00\nAshwick at 2.10, Bet365" in "\n".join(stage.deliver())


def test_a_country_brings_tips_at_its_bookmakers_and_in_its_time(stage):
    stage.subscribe()
    stage.fixture(odds=WITH_SWEDISH)
    answer = stage.press("country:SE")
    stage.publish()

    assert said(answer).endswith("Time zone: Europe/Stockholm\nBookmakers: Sweden, all 9")
    assert "Sat 16:00\nAshwick at 2.05, Paf" in "\n".join(stage.deliver())
    assert "no prices lately" not in stage.text("/settings bookmakers")


@pytest.mark.parametrize(("code", "zone"), [("SE", "Europe/Stockholm"), ("NO", "Europe/Oslo")])
def test_a_country_with_no_prices_gives_its_zone_and_silences_no_tip(stage, code, zone):
    stage.subscribe()
    stage.fixture(odds=VALUE)
    stage.press("country:GB")
    answer = stage.press(f"country:{code}")
    stage.publish()

    assert f"{zone}\nBookmakers: any\nWe have no prices from that country's" in said(answer)
    assert "Ashwick at 2.10, Bet365" in "\n".join(stage.deliver())


def test_elsewhere_takes_back_a_country_s_bookmakers_and_asks_for_the_zone(stage):
    stage.subscribe()
    stage.fixture(odds=VALUE)
    stage.press("country:GB")
    assert "Coral" in stage.chat().preferences.bookmakers

    assert stage.press("elsewhere").expects == "/settings zone"
    assert stage.chat().preferences.bookmakers == ()


@pytest.mark.parametrize(("language", "zone"), [("sv", "Europe/Stockholm"), ("en", "Europe/London")])
def test_a_chat_that_skips_the_question_has_its_language_s_zone_and_every_bookmaker(stage, language, zone):
    routing.pressed("join:").answer(routing.CommandContext(stage.bot_context, 7, 7, language=language))
    assert (stage.chat().preferences.zone, stage.chat().preferences.bookmakers) == (zone, ())


def test_the_welcome_warns_of_a_followed_sport_that_the_chosen_bookmakers_do_not_price(stage):
    stage.subscribe()
    stage.fixture(odds=VALUE)
    stage.ask("/settings bookmakers paf")

    assert "no prices from yours for Football" in said(stage.press("sport:on:football"))
    assert "⚠️" not in said(stage.press("sport:off:football"))
