"""V75 as it is played: the player's own system, ATG's file, shares, and the round leg by leg."""

import re
from datetime import timedelta
from math import prod
from xml.etree import ElementTree

import pytest

from betting.pools.atg_file import checksum
from storage.chats import chats, held_systems
from storage.db.tables import SystemDraftRow, SystemShareRow
from storage.money import own_bets
from tests.kit.bot_api import bot_running, eventually
from tests.kit.race_day import GROUP, MORNING, ROUND, data_of, stored, text_of

LATE_LEG, LATE_NUMBER = ROUND.late[0] + 1, ROUND.late[1]  # it is scratched an hour or two before the start


def picks_in(text, leg):
    line = re.search(rf"^{leg}: ([\d, ]+)", text, re.MULTILINE)[1]
    return [int(number) for number in re.findall(r"\d+", line)]


def rows_in(file):
    coupons = ElementTree.fromstring(file.content).find("betcoupons")
    return sum(prod(leg.get("marks").count("1") for leg in coupon) for coupon in coupons)


def to(day, chat):
    return [text for batch, text in day.pushed if batch.chat == chat]


@pytest.mark.parametrize("words", ["500 spik 1:7 utan 3:3, 7", "500 kr lock 1:7, exclude 3:3 3:7"])
def test_typed_locks_and_exclusions_shape_the_system_and_survive_a_restart(start, words):
    text = start().text(f"/v75 {words}")

    assert picks_in(text, 1) == [7] and not {3, 7} & set(picks_in(text, 3))
    assert start().text("/v75") == text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("lock 9:1", "no leg 9"),
        ("lock 1:19", "Number 19 does not run in leg 1"),
        ("key 1:19", "Number 19 does not run in leg 1"),
        ("exclude 3:1,2,3,4,5,6,7,8", "Every horse in leg 3"),
        ("lock", "understand “lock”"),
        ("1:7", "understand “1:7”"),
        ("A 4-2", "ends before it begins"),
    ],
)
def test_choices_that_cannot_be_had_get_the_reason_and_cost_no_earlier_one(day, words, cause):
    before = day.text("/v75 lock 2:4")

    assert cause in day.text(f"/v75 {words}")
    assert day.text("/v75") == before


def test_the_condition_that_leaves_no_row_is_named(day):
    assert "100 rows" not in day.text("/v75 50 A 7")
    assert "Loosen or remove this one: B horses: at least 1" in day.text("/v75 B 1")
    assert "100 rows · 50.00 kr" in day.text("/v75 free A")


def test_the_file_and_the_booked_bet_are_the_system_that_was_shown_though_the_shares_have_moved(day):
    shown = day.ask("/v75 100 reduced")
    day.at(hours=-4)

    sent = day.tap(shown, "ATG's file")
    day.tap(shown, "I bet this")
    day.clock.now += timedelta(minutes=5)
    day.tap(shown, "I bet this")

    (system,), file = day.held(), sent.attachment
    assert system.priced_at <= MORNING and rows_in(file) == system.rows == 200
    assert file.name.endswith(f"{checksum(file.content):04X}.xml")
    assert "atg.se/spel/reducerat" in text_of(sent) and "no upload has been tried" in text_of(sent)
    with day.database.read() as session:
        assert len(own_bets.of_chat(session, 7)) == 1


def test_a_button_gives_no_other_system_than_its_own_nor_another_chat_s(day):
    old = day.ask("/v75 100")
    assert "replaced" in day.tap(old, "ATG's file", chat=GROUP).toast

    day.ask("/v75 200")
    assert "replaced" in day.tap(old, "I bet this").toast


def test_a_member_who_presses_on_another_s_system_goes_on_from_it_and_leaves_it_alone(day):
    theirs = day.ask("/v75 lock 1:7", GROUP)

    own = day.tap(theirs, "Best chance", GROUP, user=2)
    day.tap(own, "Clear my choices", GROUP, user=2)

    assert not own.edit and picks_in(text_of(own), 1) == [7]
    assert day.ask("/v75", GROUP) == theirs


def test_the_pushed_system_is_one_coupon_unless_the_chat_wants_it_reduced(day):
    day.ask("/settings reduced on", GROUP)
    day.at(hours=-2.8)
    day.deliver()

    (plain,), (reduced,) = day.held(), day.held(GROUP)
    assert len(plain.coupons) == 1 < len(reduced.coupons)
    assert re.search(r"Likely dividend for 7 right: .*\nExpected back: .*\nShares read Sat", to(day, 7)[0])
    offer = next(key for keys in day.buttons for key in keys if key.label == "Reduced system")
    answer = day.press(offer.data)
    assert not answer.edit and "Reduced: " in text_of(answer)
    assert "Booked with play money" in day.text("/v75", GROUP)
    assert rows_in(day.tap(day.ask("/v75", GROUP), "ATG's file", GROUP).attachment) == reduced.rows


def test_a_round_that_no_chat_plays_is_not_followed_though_the_record_has_it(day):
    for chat in (7, GROUP):
        day.ask("/settings jackpots on", chat)
    day.at(hours=-2.8)

    assert day.deliver() == []
    with day.database.read() as session:
        assert held_systems.held_events(session, "trotting") == set()
    day.at(minutes=1)
    day.after_leg(1)
    assert "no winner yet" in day.text("/v75")


def test_after_a_scratching_the_coupon_has_the_reserve_and_a_lock_is_dropped(day):
    day.ask(f"/v75 lock {LATE_LEG}:{LATE_NUMBER}")
    day.at(hours=-2.8)
    day.deliver()
    ((coupon,),) = (system.coupons for system in day.held())
    assert LATE_NUMBER in picks_in(day.text("/tips"), LATE_LEG)

    day.at(hours=-1)

    expected = {*coupon.picks[LATE_LEG - 1], coupon.reserves[LATE_LEG - 1][0]} - {LATE_NUMBER}
    assert set(picks_in(day.text("/tips"), LATE_LEG)) == set(picks_in(day.text("/v75"), LATE_LEG)) == expected
    assert "scratched, so its lock is gone" in day.text("/v75 200")
    assert "does not run" in day.text(f"/v75 lock {LATE_LEG}:{LATE_NUMBER}")


def test_each_of_two_systems_has_its_legs_marked_under_its_own_heading(day):
    first, other, second = (entry.number for entry in (*ROUND.order(0)[:2], ROUND.order(1)[0]))
    for number in first, other:
        day.tap(day.ask(f"/v75 20 lock 1:{number} 2:{second}"), "I bet this")
    day.after_leg(2)

    legs, right, wrong = day.ask("/v75").paragraphs[:3]

    assert not {"✓", "✗"} & set("".join(legs))
    assert "#1" in right[0] and "Leg by leg: 1✓ 2✓" in right
    assert "#2" in wrong[0] and "Leg by leg: 1✗ 2✓" in wrong


def test_a_holder_gets_one_message_that_is_edited_once_for_each_leg_also_after_a_restart(start):
    day = start()
    day.ask("/stop", GROUP)
    day.tap(day.ask("/v75 5000 reduced"), "I bet this")
    day.at(minutes=1)
    day.after_leg(1)
    (first,) = [text for text in day.deliver() if "after leg" in text]
    sent_as = next(place for place, (_, text) in enumerate(day.pushed, 1) if text == first)
    day.at(minutes=7)
    assert (day.deliver(), day.edited) == ([], []) and re.search(r"1: \d+ \w+ \w+ ✓", first)

    day.after_leg(6)
    day = start()
    (alive,) = day.deliver()
    assert "alive for 7 right" in alive
    ((chat, message, text),) = day.edited
    assert (chat, message) == (7, sent_as) and re.search(r"If it wins leg 7:\n\d+ [\w ]+: 7 right pays about", text)
    assert "after leg 6 of 7" in day.text("/v75") and "Reduced: " in day.text("/v75")


def test_shares_and_choices_follow_a_group_and_are_erased_with_it_or_with_their_member(day):
    booked = day.tap(day.tap(day.ask("/v75 lock 1:7", GROUP), "Best chance", GROUP, 7), "I bet this", GROUP)
    day.tap(booked, "1", GROUP, 7, "Åsa")
    day.tap(booked, "3", GROUP, 2, "Bo")
    with day.database.write() as session:
        chats.renumber(session, GROUP, -99)

    day.tap(day.ask("/forget"), "Erase it all")
    assert [(row["user_id"], row["name"]) for row in stored(day, SystemShareRow)] == [(None, ""), (2, "Bo")]
    assert [(row["chat_id"], row["user_id"]) for row in stored(day, SystemDraftRow)] == [(-99, GROUP)]

    day.tap(day.ask("/forget", -99), "Erase it all", -99)
    assert stored(day, SystemShareRow) == stored(day, SystemDraftRow) == []


def test_through_telegram_only_an_admin_books_and_any_member_takes_shares_under_his_name(day):
    with bot_running(day.bot_context) as api:
        api.admins[GROUP] = [1]
        system = api.ask(GROUP, "/v75 100 reduced", user=2)
        assert "admins" in api.press(system, "I bet this", user=2)
        api.press(system, "I bet this", user=1)
        (bet,) = eventually(lambda: [message for message in api.to(GROUP) if "Your bet" in message.text])
        api.press(bet, "3", user=2)
        api.press(system, "ATG's file", user=2)

        eventually(lambda: "Tester · 3 shares · 30.00 kr" in bet.text)
        eventually(lambda: b"v75Coupon" in api.to(GROUP)[-1].file)


@pytest.mark.parametrize("action", ["leg:1:lock:7:on", "conditions:", "aim:x"])
def test_a_button_that_is_gone_or_forged_changes_nothing(day, action):
    address = data_of(day.ask("/v75 lock 1:7"), "Clear my choices").removesuffix("clear")
    before = stored(day, SystemDraftRow)

    assert "out of date" in day.press(address + action).toast
    assert stored(day, SystemDraftRow) == before


def test_a_swedish_player_reads_no_english(day):
    day.ask("/settings language sv")
    system = day.ask("/v75 100 spik 1:7 utgång 1 2:4 3:7 utdelning 1000")
    replies = [system, *(day.tap(system, label) for label in ("ATG-fil", "Jag har lämnat in"))]
    day.after_leg(6)

    said = "\n".join([*map(text_of, replies), *day.deliver()])
    assert "efter avdelning 6" in said and "Utgångshästar (2:4 3:7): minst 1" in said
    assert not re.search(r"\b(the|and|your|rows?|right|leg|of|is)\b", said, re.IGNORECASE)


def test_a_pasted_frame_shows_its_rows_at_each_step_and_keeps_its_budget_for_the_next_change(day):
    said = day.text("/v75 500\n" + "1 2 3 4\n" * 7 + "key 1-1 1:1,2")

    assert "16,384 → 8,192 → 1,000 rows" in said and "The whole frame costs 8,192 kr" in said
    assert sum(map(int, re.findall(r"\((\d+)\)", re.search("^1: .*", said, re.MULTILINE)[0]))) == 1000
    assert "1,000 rows" in day.text("/v75 spik 2:3")
