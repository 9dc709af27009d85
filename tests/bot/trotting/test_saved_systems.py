"""A saved system never changes, and one that was handed in elsewhere is followed and scored."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import text

from betting.pools import atg_file_reader
from betting.pools.games import rules_of
from bot.core.routing import CommandContext
from bot.trotting.handed_in import sent_file
from storage.chats import chats
from storage.db.tables import SavedSystemRow, WagerRow
from storage.money import own_bets
from storage.upkeep import audit
from storage.upkeep.pruning import prune
from tests.kit.bot_api import bot_running
from tests.kit.race_day import GROUP, ROUND, stored, text_of

LATE_LEG, LATE_NUMBER = ROUND.late
WINNERS = [ROUND.order(leg)[0].number for leg in range(7)]
ROW = rules_of("V75", ROUND.start.date()).row


def pasted(numbers):
    return " / ".join(map(str, numbers))


def book(day, chat=7):
    with day.database.read() as session:
        return own_bets.of_chat(session, chat)


def coupons_in(reply):
    return tuple(atg_file_reader.read(reply.attachment.content)[1])


def test_the_screen_the_bet_and_the_result_keep_the_file_s_rows_after_the_shares_move_and_a_restart(start):
    day = start()
    shown = day.ask("/v75 500 reduced")
    file = day.tap(shown, "ATG's file")
    day.at(hours=-0.5)

    day = start()
    back = day.tap(shown, "Reduced")
    assert "V75 18 Apr, version 1 · Saved" in text_of(back)
    day.tap(back, "I bet this")

    fresh = day.ask("/v75 500 reduced")
    assert "Not saved" in text_of(fresh) and "Not saved" in text_of(day.tap(fresh, "Reduced"))
    second = day.tap(fresh, "ATG's file")
    assert "version 2" in text_of(second) and coupons_in(second) != coupons_in(file)

    day.tap(file, "I bet this")
    assert [own.bet.wager.coupons for own in book(day)] == [coupons_in(file)]
    day.ask("/v75 saved 1 name The office")
    day.at(hours=4)
    assert "V75 18 Apr, The office" in "".join(day.deliver())


def test_versions_are_listed_named_and_opened(day):
    assert "no saved V75 system" in day.text("/v75 saved")
    for budget in 10, 20, 20:
        day.tap(day.ask(f"/v75 {budget} reduced"), "ATG's file")

    day.ask("/v75 namn Lördagsgänget")

    listed = re.findall(r"\d\. V75 18 Apr, (.*?) · .* (\d+) rows", day.text("/v75 saved"))
    assert listed == [("version 1", "20"), ("Lördagsgänget", "40")]
    assert "40 rows" in day.text("/v75 saved lördagsgänget") and "20 rows" in day.text("/v75 saved 1")
    assert "Version 2 already has" in day.text("/v75 saved 1 name LÖRDAGSGÄNGET")
    assert "No saved system is called “3”" in day.text("/v75 saved 3")
    assert "up to 40" in day.text("/v75 name " + "x" * 41)
    assert "no saved V75 system" in text_of(day.ask("/v75 saved", GROUP))


def test_saved_systems_follow_a_group_and_are_audited_pruned_and_erased(day):
    day.tap(day.ask("/v75 10", GROUP), "ATG's file", GROUP)
    day.tap(day.ask("/v75 20", GROUP), "I bet this", GROUP)
    day.tap(day.ask("/v75 30"), "ATG's file")
    with day.database.write() as session:
        chats.renumber(session, GROUP, -99)
    day.tap(day.ask("/forget"), "Erase it all")
    assert [row["chat_id"] for row in stored(day, SavedSystemRow)] == [-99, -99] and len(stored(day, WagerRow)) == 2

    prune(day.database, ROUND.start + timedelta(days=31))
    assert [row["version"] for row in stored(day, SavedSystemRow)] == [2] and len(stored(day, WagerRow)) == 1

    with day.database.write() as session:
        assert list(audit.findings(session)) == []
        session.execute(text("UPDATE saved_system SET coupons = 'others'"))
        assert [finding.fault for finding in audit.findings(session)] == ["saved systems whose rows have been changed"]


def test_a_pasted_coupon_is_followed_and_paid_with_its_multiplier(day):
    assert "1 rows × 2 · 1.00 kr" in day.text(f"/v75 inlämnat x2 {pasted(WINNERS)}")
    day.after_leg(2)
    assert "2 rows can get 7 right" in "".join(day.deliver())

    day.at(hours=4)

    (own,), result = book(day), day.text("/v75")
    top = own.bet.outcome.dividends[0]
    assert (own.bet.stake, top.rows, own.bet.payout) == (2 * ROW, 2, 2 * top.amount)
    assert "all legs run" in result and f"Payout {own.bet.payout / 100:,.2f} kr" in result


def test_a_coupon_that_is_pasted_after_its_round_is_scored_at_once(day):
    day.at(hours=4)

    said = day.text(f"/v75 played {ROUND.start.date()}\n" + "\n".join(map(str, WINNERS)))

    assert "Best row 7 of 7 right" in said and book(day)[0].bet.profit > 0


def test_a_coupon_that_cannot_have_been_played_is_refused_with_the_cause(day):
    causes = {
        "": "Paste the coupon",
        pasted(WINNERS[1:]): "7 legs, but I read 6",
        pasted([19, *WINNERS[1:]]): "Number 19 does not run in leg 1",
        pasted(["1A,2B", *WINNERS[1:]]): "send me its file",
        f"x7 {pasted(WINNERS)}": "one of 1, 2, 5",
        f"{pasted(WINNERS)} reduced": "“reduced” is no part",
        f"2026-04-19 {pasted(WINNERS)}": "no V75 round on 2026-04-19",
        pasted(["all"] * 7): "I follow none over",
    }
    for words, cause in causes.items():
        assert cause in day.text(f"/v75 played {words}")
    assert stored(day, SavedSystemRow) == []


def test_our_own_file_that_is_sent_back_is_the_same_version_and_one_bet(day):
    file = day.tap(day.ask("/v75 100 reduced"), "ATG's file").attachment

    for _ in range(2):
        reply = sent_file(file.content).answer(CommandContext(day.bot_context, 7, 7))
        day.clock.now += timedelta(minutes=5)

    assert "version 1" in text_of(reply) and len(book(day)) == len(stored(day, SavedSystemRow)) == 1


def test_through_telegram_a_file_is_fetched_and_in_a_group_it_waits_for_an_admin(day):
    content = day.tap(day.ask("/v75 20 reduced"), "ATG's file").attachment.content
    sent = {"file_id": "f", "file_unique_id": "u", "file_name": "HPT.XML"}
    with bot_running(day.bot_context) as api:
        api.files["f"] = content
        assert "8 MB at most" in api.ask(7, None, document=sent | {"file_size": 9 * 2**20}).text
        assert "Your bet #1" in api.ask(7, None, document=sent).text
        assert "not recorded" in api.ask(GROUP, None, user=2, document=sent, caption="/v75").text

    assert book(day, GROUP) == []


def test_the_chance_is_the_reserve_s_once_a_single_is_scratched(day):
    def chance(said):
        return re.search(r"All seven right: (.*)", said)[1]

    reserve = next(entry.number for entry in ROUND.order(LATE_LEG) if entry.number != LATE_NUMBER)
    numbers = [*WINNERS[:LATE_LEG], f"{LATE_NUMBER} ({reserve})", *WINNERS[LATE_LEG + 1 :]]
    before = chance(day.text(f"/v75 played {pasted(numbers)}"))
    day.at(hours=-1)

    after, numbers[LATE_LEG] = chance(day.text("/v75 saved 1")), reserve

    assert before != after == chance(day.text("/v75")) == chance(day.text(f"/v75 played {pasted(numbers)}"))


def test_tips_gives_the_pushed_system_s_chance_after_a_scratching_as_v75_does(day):
    day.at(hours=-2.8)
    day.deliver()
    before = day.text("/tips")
    day.at(hours=-1)

    read = [re.search(r"All seven right: .*\n(.*\n)*Shares read.*", said)[0] for said in (before, day.text("/tips"))]

    assert read[0] != read[1] and read[1] in day.text("/v75")


@pytest.mark.parametrize(("minutes", "when"), [(-300, r"Sat \d\d:\d\d"), (1, "Running now")])
def test_today_lists_the_rounds_that_are_on(day, minutes, when):
    day.clock.now = ROUND.start + timedelta(minutes=minutes)

    assert re.match(rf"Pool games\n{when} · \w+ · /v75", day.text("/today"))


def test_in_a_group_only_an_admin_names_a_version(day):
    day.tap(day.ask("/v75 10", GROUP), "ATG's file", GROUP)
    with bot_running(day.bot_context) as api:
        assert "admins" in api.ask(GROUP, "/v75 sparat 1 namn Mitt", user=2).text
        assert "version 1" in api.ask(GROUP, "/v75 saved 1", user=2).text

    assert "Ours" in day.text("/v75 name Ours", GROUP)


def test_a_multiplier_is_shown_alike_in_the_system_its_file_its_bet_and_its_result(day):
    shown = day.ask("/v75 20 reduced x2")
    said = [text_of(reply) for reply in (shown, day.tap(shown, "ATG's file"), day.tap(shown, "I bet this"))]
    day.at(hours=4)

    assert all("20 rows × 2" in each for each in (*said, day.text("/v75 saved"), day.text("/v75"), *day.deliver()[-1:]))
