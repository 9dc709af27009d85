"""Settings, follows and one's own picks, through python-telegram-bot and the stand-in for the Bot API."""

import csv
from dataclasses import replace
from datetime import time, timedelta

import pytest
from sqlalchemy import text

from betting.bets.staking import Staking
from betting.preferences import Preferences
from bot.charts import bankroll as charts
from bot.core import routing
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import KICK_OFF
from tests.kit.stage import VALUE, visitors


@pytest.fixture
def api(stage):
    with bot_running(stage.bot_context) as api:
        api.welcome = api.subscribe(7)
        yield api


def tap(api, message, *labels):
    """Each press must edit the message in place."""
    for label in labels:
        edits = message.edits
        api.press(message, label)
        eventually(lambda edits=edits: message.edits > edits)


def test_the_welcome_offers_a_country_and_sports_in_a_tap_each(stage, api):
    stage.fixture(odds=VALUE | {"Paf": (1.9, 3.6, 3.6)})
    tap(api, api.welcome, "Sweden", "✅ Football")

    assert (stage.chat().preferences.zone, stage.chat().follows) == ("Europe/Stockholm", set())
    assert {"✅ Sweden", "Football"} <= api.welcome.buttons.keys()


def test_every_setting_is_changed_in_one_message(stage, api):
    stage.fixture(odds=VALUE)
    menu = api.ask(7, "/settings")

    tap(
        api, menu, "Time zone", "Melbourne", "Digest", "07:00", "Quiet", "off", "Staking", "flat 25", "Odds", "american"
    )
    tap(api, menu, "Leagues", "Bundesliga", "Settings", "Bookmakers", "United Kingdom", "Coral", "Settings")
    tap(api, menu, "Strategies", "Football value tips", "Settings")

    assert stage.chat().preferences == Preferences(
        "Australia/Melbourne", time(7), None, ("D1",), ("Coral",), staking=Staking(flat=25_00), odds_format="american"
    )
    assert "Following: Football daily picks, Football value tips" in menu.text and api.to(7)[-1] is menu


def test_a_value_is_typed_with_the_command_or_after_its_screen(stage, api):
    assert api.ask(7, "/settings Time Zone stockholm").text == "Time zone: Europe/Stockholm."
    tap(api, api.ask(7, "/settings"), "Digest")

    assert "no time of day" in api.ask(7, "early").text
    assert api.ask(7, "8am").text == "Digest: 08:00."
    assert "no command" in api.ask(7, "9am").text


def test_the_v75_budget_is_offered_where_trotting_runs(stage):
    trotting = replace(stage.sport, name="trotting")
    with bot_running(replace(stage.bot_context, sports=[trotting])) as api:
        api.subscribe(7)
        assert api.ask(7, "/settings budget 1 024kr").text == "V75 budget: 1,024 kr."
        assert "100,000" in api.ask(7, "/settings budget 5000000").text
    assert stage.chat().preferences.budget == 1024_00


def test_a_tip_comes_at_my_bookmaker_in_my_odds_and_zone(stage, api):
    stage.fixture(odds=VALUE)
    stage.fixture("Elsewhere", odds=VALUE | {"Coral": (1.9, 3.6, 3.6)})
    stage.fixture("Muted", odds=VALUE, competition="D1")
    for data in ("book:on:GB:Coral", "league:off:D1", "set:odds:fractional", "set:zone:Stockholm"):
        api.press(api.welcome, "", data=data)

    stage.publish()

    eventually(lambda: "Premier League · Sat 16:00\nAshwick at 21/20 (2.06), Coral" in api.heard(7))
    assert [(bet.wager.legs[0].home, bet.wager.odds) for bet in stage.bets()] == [("Ashwick", 2.06)]


def test_bookmakers_can_be_typed_and_a_wrong_one_alone_changes_nothing(stage, api):
    stage.fixture(odds=VALUE)
    assert api.ask(7, "/settings bookmakers cor, Bet365").text.startswith("Bookmakers: Bet365, Coral")
    assert "“b” was left out, as it could be: Bet365" in api.ask(7, "/settings bookmakers b").text
    assert stage.chat().preferences.bookmakers == ("Bet365", "Coral")
    assert api.ask(7, "/settings bookmakers any").text.startswith("Bookmakers: any")


def test_i_am_warned_when_my_bookmakers_leave_a_sport_without_tips(stage, api):
    stage.fixture(odds=VALUE)
    assert "no tips" not in api.ask(7, "/settings bookmakers coral").text

    stage.clock.now += timedelta(hours=4)
    stage.fixture()

    assert "no prices from yours for Football" in api.ask(7, "/settings bookmakers").text


def test_forged_button_data_changes_nothing_and_never_fails(stage, caplog):
    stage.subscribe()
    before = stage.chat()
    junk = ["", "on", "on:", "on:nothing", "-1", "9" * 50, "²", "zone:Mars", "staking:flat 9999", "1:1x2:home:None:99"]

    for name in routing.BUTTONS:
        for argument in junk:
            reply = stage.press(f"{name}:{argument}")
            assert reply.toast or reply.paragraphs

    assert stage.chat() == before and not stage.bets() and not caplog.records


def test_reset_starts_one_new_bankroll_however_often_it_is_pressed(stage, api):
    stage.fixture()
    stage.publish()
    eventually(lambda: "Ashwick" in api.heard(7))
    question = api.ask(7, "/reset")
    data, first = question.buttons["Start anew"], stage.chat().bankroll

    toasts = [api.press(question, "", data=data) for _ in range(2)]

    assert toasts == ["", "That button is out of date."] and stage.chat().bankroll == first + 1
    standing = api.ask(7, "/bankroll").text
    assert "10,000.00" in standing and "Before /reset: no result yet, 1 bet open" in standing
    (row,) = csv.DictReader(api.ask(7, "/export").file.decode("utf-8-sig").splitlines())
    assert (row["home"], row["stake"]) == ("Ashwick", "10.00")


def test_forget_erases_the_chat_alone_and_an_old_button_erases_nothing(stage, api):
    api.subscribe(8)
    stage.fixture()
    stage.publish()
    eventually(lambda: all("Ashwick" in api.heard(chat) for chat in (7, 8)))
    old = api.ask(7, "/forget")
    stage.clock.now += timedelta(hours=1)
    assert "out of date" in api.press(old, "Erase")

    tap(api, api.ask(7, "/forget"), "Erase")

    with stage.database.read() as session:
        tables = "chat", "follow", "bankroll", "bet", "ledger"
        rows = [session.connection().scalar(text(f"SELECT count(*) FROM {table}")) for table in tables]
    assert stage.chat() is None and rows == [1, 1, 1, 1, 2]


def test_match_asks_when_several_fit(stage, api):
    stage.press("follow:off:football/daily")
    stage.fixture("Man United", "Leeds", odds=VALUE)
    stage.fixture("Man City", "Malmö")
    stage.publish()
    assert api.ask(7, "/match malmo").text.startswith("Man City v Malmö")
    assert api.ask(7, "/match man utd vs leeds").text.startswith("Man United v Leeds")
    card = api.ask(7, "/match man")

    tap(api, card, "Man United")
    assert "Draw 25.0% · fair odds 4.00\n   best 3.60, Bet365 · expected -10.0%" in card.text


def test_an_empty_answer_says_why_and_when(stage, api):
    assert "Fridays" in api.ask(7, "/tips").text
    assert "No coming match is listed for Old Town" in api.ask(7, "/match old town").text
    assert "no team called “<Nobody> & Co”" in api.ask(7, "/match <Nobody> & Co").text
    stage.fixture(odds={})
    stage.publish()
    assert "Ashwick v Dunmere · Sat 15:00 · Ashwick to win: 45%" in api.ask(7, "/tips").text


def test_bets_come_in_pages_and_each_record_has_a_chart(stage, api):
    for n in range(12):
        stage.fixture(f"Team {n}", start=KICK_OFF + timedelta(minutes=n), odds=VALUE)
    stage.publish()
    eventually(lambda: "Team 11" in api.heard(7))
    page = api.ask(7, "/bets")
    assert page.text.count("⏳") == 10

    tap(api, page, "Older")

    assert page.text.count("⏳") == 2 and list(page.buttons) == ["‹ Newer"]
    for n in range(3):
        stage.result(f"Team {n}", visitors(f"Team {n}"), n, 1, start=KICK_OFF + timedelta(minutes=n))
    stage.settle()
    eventually(lambda: "Results" in api.heard(7))
    record = api.ask(7, "/record value")
    assert "too early to tell" in record.text and record.file.startswith(b"\x89PNG")
    standing = api.ask(7, "/bankroll")
    assert "from 3 bets, 9 open" in standing.text and standing.file.startswith(b"\x89PNG")


def test_the_export_holds_no_formula(stage, api):
    stage.fixture("=1+1")
    stage.publish()
    eventually(lambda: "=1+1" in api.heard(7))

    (row,) = csv.DictReader(api.ask(7, "/export").file.decode("utf-8-sig").splitlines())

    assert row["home"] == "'=1+1"


def test_a_chart_that_is_being_drawn_holds_up_no_other_chat(stage, api):
    for home in ("Ashwick", "Calder"):
        stage.fixture(home)
    stage.publish()
    eventually(lambda: "Calder" in api.heard(7))
    for home in ("Ashwick", "Calder"):
        stage.result(home, visitors(home), 1, 0)
    stage.settle()
    eventually(lambda: "Results" in api.heard(7))

    with charts.drawing:
        api.say(7, "/bankroll")
        assert all("id is 8" in api.ask(8, "/id").text for _ in range(5)) and not api.to(7)[-1].file

    eventually(lambda: api.to(7)[-1].file)
