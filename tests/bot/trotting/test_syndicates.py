"""A syndicate's shares, and what a system's holders are told."""

import re

import pytest

from betting.bets.money import parse
from betting.errors import UserError
from services import syndicates
from services.access import Caller
from tests.kit.bot_api import bot_running, eventually
from tests.kit.race_day import GROUP, ROUND, text_of


def record(day, words, chat=GROUP):
    return day.tap(day.ask(f"/v75 {words}", chat), "I bet this", chat)


def shares(day, words=""):
    return day.text(f"/shares {words}", GROUP)


def winners_locked(legs):
    return "lock " + " ".join(f"{leg + 1}:{ROUND.order(leg)[0].number}" for leg in range(legs))


@pytest.fixture
def booked(day):
    """A system of 100 kr in six shares, of which Åsa has taken one and Bo has been given two."""
    reply = record(day, "100 reduced")
    shares(day, "6")
    day.tap(reply, "1", GROUP, 1, "Åsa")
    shares(day, "add Bo Ek 2")
    return reply


def test_nobody_s_cost_changes_when_another_joins_or_leaves(day, booked):
    theirs = "6 shares at 16.67 kr\n1. Åsa · 1 share · 16.67 kr\n2. Bo Ek · 2 shares · 33.34 kr\n"
    assert theirs + "Unsold · 3 shares · 49.99 kr\nWhoever handed the system in holds" in shares(day)

    sold_out = text_of(day.tap(booked, "3", GROUP, 3, "Eva"))
    assert theirs + "3. Eva · 3 shares · 50.01 kr" in sold_out and "Unsold" not in sold_out
    assert "Shares left: 0 of 6" in day.tap(booked, "1", GROUP, 4, "Ulf").toast
    assert theirs + "Unsold" in text_of(day.tap(booked, "0", GROUP, 3, "Eva"))


def test_a_payment_stays_what_it_was_when_the_cost_changes(day, booked):
    assert "16.67 kr · paid ✓\n2. Bo Ek · 2 shares · 33.34 kr · unpaid" in shares(day, "paid åsa")
    assert "paid for" in day.tap(booked, "0", GROUP, 1, "Åsa").toast
    assert "33.34 kr · 16.67 kr left to pay" in text_of(day.tap(booked, "2", GROUP, 1, "Åsa"))

    shares(day, "paid all")
    assert shares(day, "10").count("2 shares · 20.00 kr · paid 13.34 kr too much") == 2
    shares(day, "unpaid 1 and Bo Ek")
    assert "Bo Ek" not in shares(day, "remove Bo Ek")


def test_what_cannot_be_done_gets_the_reason_and_changes_nothing(day, booked):
    day.tap(booked, "1", GROUP, 2, "Åsa")
    before = shares(day)
    causes = {
        "0": "from 1 to 1000",
        "3": "taken 4 shares",
        "add Eva 3": "Shares left: 2 of 6",
        "add Eva -1": "at least one share",
        "add Eva 1,5": "whole number",
        "add Eva, Ulf": "one member at a time",
        "add bo ek": "a member already",
        "add ?": "needs a letter",
        "paid Bo Ek, Eva": "No member is called “eva”",
        "paid Åsa": "Several members",
        "paid": "Type /shares 20",
        "20 kr": "Type /shares 20",
        "#9 20": "#9 is no system",
    }

    for words, cause in causes.items():
        assert cause in shares(day, words)
    assert shares(day) == before
    assert "#1 is no system" in day.text("/shares #1") and "No system is recorded" in day.text("/shares")


def test_with_two_systems_the_admin_says_which(day, booked):
    record(day, "50 reduced")

    assert "Which system: #1, #2?" in shares(day, "5")
    assert "Bet #2: 5 shares at 10.00 kr" in shares(day, "#2 5")


def test_only_an_admin_runs_the_syndicate(day, booked):
    with pytest.raises(UserError, match="admins"):
        syndicates.mark_paid(Caller(day.bot_context, GROUP, 2, is_admin=False), 1, [1])
    with bot_running(day.bot_context) as api:
        api.admins[GROUP] = [1]
        assert "admins" in api.ask(GROUP, "/shares paid all", user=2).text
        api.ask(GROUP, "/shares add <b>Eva</b>", user=1)
        eventually(lambda: "3. <b>Eva</b> · 1 share" in api.to(GROUP)[-1].text)


def test_the_result_leads_with_real_money_that_adds_up_and_undo_has_a_way_back(day):
    booked = record(day, "5000 reduced")
    shares(day, "7")
    for user, name, count in ((1, "Åsa", "1"), (2, "Bo", "5"), (2, "Bo", "2"), (4, "Ulf", "0")):
        day.tap(booked, count, GROUP, user, name)
    day.at(hours=-2.8)
    day.deliver()
    day.at(minutes=1)
    assert "has closed" in day.tap(booked, "3", GROUP, 1, "Åsa").toast and "has closed" in shares(day, "8")
    day.at(hours=4)
    day.deliver()

    result = next(text for batch, text in reversed(day.pushed) if batch.chat == GROUP)
    names, costs, payouts = zip(*re.findall(r"(\w+) · \d shares? · (\S+) kr · payout (\S+) kr", result), strict=True)
    bet = syndicates.find(Caller(day.bot_context, GROUP, 1), 1).own.bet
    assert result.startswith("Your own bets") and result.index("Unsold") < result.index("Results: ")
    assert names == ("Åsa", "Bo", "Unsold") and costs[:2] == ("714.29", "1,428.58")
    assert sum(map(parse, costs)) == bet.stake and sum(map(parse, payouts)) == bet.payout > 0

    settled = day.ask("/shares paid Bo", GROUP)
    undone = day.tap(settled, "Undo", GROUP)
    assert "payouts are kept" in text_of(undone)
    assert day.tap(undone, "Put it back", GROUP).paragraphs == settled.paragraphs


def test_a_swede_runs_a_syndicate_from_a_private_chat(day):
    record(day, "100 reduced", 7)
    day.ask("/settings language sv")
    for words in ("4", "lägg till Anna 2", "lägg till Bo", "ta bort bo"):
        day.ask(f"/andelar {words}")

    said = day.text("/andelar betalt alla")
    assert "4 andelar à 25,00 kr\n1. Anna · 2 andelar · 50,00 kr · betalt ✓\nOsålt · 2 andelar" in said


def test_a_scratching_is_one_notice_that_names_the_systems_with_the_horse(day):
    leg, number = ROUND.late[0] + 1, ROUND.late[1]
    for words in (f"20 lock {leg}:{number}", "40", "60 reduced", f"20 clear exclude {leg}:{number}"):
        record(day, words, 7)
    day.ask("/settings jackpots on")
    day.ask("/stop", GROUP)
    day.at(hours=-1)

    (notice,) = day.deliver()
    assert notice.count("is scratched") == 1 and sorted(re.findall(r"#(\d)", notice)) == ["1", "2", "3"]


def test_a_holder_who_is_alive_before_the_last_leg_is_told_once_and_no_other_is(start):
    day = start()
    for budget in 2, 3:
        record(day, f"{budget} {winners_locked(6)}", 7)
    record(day, f"2 {winners_locked(5)} 6:{ROUND.order(5)[1].number}")
    day.at(minutes=1)
    day.after_leg(5)
    assert "🔔" not in "".join(day.deliver())

    day.after_leg(6)
    day = start()
    (alive,) = day.deliver()
    assert day.pushed[-1][0].chat == 7 and re.findall(r"Your bet #(\d)\n\d+ [\w ]+ · about", alive) == ["1", "2"]
    day.at(minutes=5 * 22 + 15)
    day.after_leg(7)
    assert "🔔" not in "".join(day.deliver())


def test_nobody_is_called_alive_once_the_last_leg_is_over(day):
    record(day, f"2 {winners_locked(6)}", 7)
    day.at(minutes=1)
    day.after_leg(6)
    day.at(hours=4)

    assert "🔔" not in "".join(day.deliver())


def test_extra_rounds_are_counted_and_priced_by_the_chat_s_budget(day):
    day.ask("/settings budget 200")

    assert re.search("about 9 more a week.* 1,800 kr", day.text("/settings rounds"))
