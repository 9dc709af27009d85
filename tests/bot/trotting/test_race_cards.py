"""A leg's race card, as data and as a picture."""

import struct
from datetime import date, timedelta

import pytest
from msgspec.structs import replace

from betting.pools.cards import Gear, notable_equipment
from betting.pools.choices import NO_CHOICES, Horse
from betting.pools.facts import PastStart, Starter
from bot.charts.race_card import card_picture
from services.access import Caller
from services.race_cards import race_card
from services.systems import coming_rounds
from services.wording.language import speaking
from services.wording.trotting import card_words
from tests.kit.race_day import ROUND, text_of

START = PastStart(date(2026, 4, 4), "Granåsen", 2160, False, True, 2, 69.8, False, 4.5)


def card_of(day, leg, choices=NO_CHOICES):
    caller = Caller(day.bot_context, 7, 7)
    (event,) = (each.id for each in coming_rounds(caller).events.values() if each.start == ROUND.start)
    return race_card(caller, event, leg, choices)


def test_a_card_has_each_runner_s_odds_and_earlier_starts_and_the_player_s_choices(day):
    card = card_of(day, 3, NO_CHOICES.lock(Horse(3, 2)))

    assert {e.starter.number: e.odds for e in card.entries} == {each.number: each.odds for each in ROUND.fields[2]}
    assert card.race.start == ROUND.start + timedelta(minutes=44) and card.race.terms
    assert [entry.starter.number for entry in card.entries if entry.locked] == [2]
    assert max(card.entries, key=lambda entry: entry.chance).rank == "A"
    days = [[start.day for start in entry.recent] for entry in card.entries]
    assert any(days) and all(its == sorted(its, reverse=True)[:5] and ROUND.start.date() not in its for its in days)


@pytest.mark.parametrize(
    ("facts", "shown"),
    [
        ({}, []),
        ({"shoes_changed": True, "sulky_changed": True}, [(Gear.SHOD, True), (Gear.REGULAR_SULKY, True)]),
        ({"barefoot": (True, False)}, [(Gear.BAREFOOT_FRONT, False)]),
        ({"american_sulky": True}, [(Gear.AMERICAN_SULKY, False)]),
        ({"barefoot": (True, True), "shoes_reported": False}, []),
    ],
)
def test_equipment_is_shown_only_if_it_is_unusual_or_has_changed(facts, shown):
    starter = Starter(1, "Fjord", **{"shoes_reported": True, "sulky_reported": True} | facts)

    assert list(notable_equipment(starter)) == shown


@pytest.mark.parametrize(
    ("facts", "written"),
    [
        ({}, "2 09,8a 2160"),
        ({"place": None, "time": 75.0, "galloped": True, "volte": True}, "0 15,0g 2160"),
        ({"has_result": False, "place": None, "time": None}, "? odds 4,5"),
    ],
)
def test_a_start_is_written_as_in_a_programme(facts, written):
    start = START._replace(**facts)

    with speaking("sv"):
        assert f"{card_words.placing(start)} {card_words.performance(start)}" == written


def test_a_typed_leg_is_a_picture_in_either_language_and_while_the_round_is_run(day):
    english = day.ask("/v75 leg 3")
    day.ask("/settings language sv")
    day.after_leg(1)
    swedish = day.ask("/v75 Avd.3")

    assert "V75 leg 3 · Sat 16:04" in text_of(english) and "2,140 m · volte start\n3-åriga" in text_of(english)
    assert "V75-3 · lör 16:04" in text_of(swedish) and not english.buttons
    assert all(reply.attachment.content.startswith(b"\x89PNG") for reply in (english, swedish))


def test_a_leg_that_the_game_lacks_is_refused(day):
    assert day.text("/v75 leg 8") == day.text("/v75 leg 0") == "V75 has legs 1 to 7."


def test_fifteen_horses_of_which_little_is_known_fit_a_phone_s_screen(day):
    card = card_of(day, 1)
    unknown = {"starter": Starter(15, "$x^$ " * 40), "chance": None, "rank": None, "share": None, "odds": None}
    entries = (card.entries[0]._replace(**unknown, recent=()),) * 15
    crowded = card._replace(race=replace(card.race, name="Long " * 90), entries=entries)

    width, height = struct.unpack(">II", card_picture(crowded, "V75", START.day, "en")[16:24])

    assert height / width < 19.5 / 9
