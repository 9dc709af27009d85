"""A spreadsheet of past bets."""

import pytest

from betting.bets.export import bets_csv
from bot.commands.own_bets import sent_file
from bot.core.routing import CommandContext
from bot.parsing.bet_file import past_bets
from storage.money import own_bets
from tests.bot.commands.test_own_bets import book, faults, finish, press
from tests.kit.builders import KICK_OFF
from tests.kit.rounds import system_of

SHEET = f"""bet,date,competition,home,away,market,line,selection,bookmaker,odds,stake,payout,clv
1,{KICK_OFF.date()},E0,Ashwick,Dunmere,1x2,,home,coral,2.75,10.00,,
2,2025-01-18,E0,Far Town,Old Town,total,2.5,over,,1.90,20.50,38.95,0.031
3,2025-01-19,,Far Town,Old Town,corners,9.5,over,Uncle Bob,2.00,10.00,0.00,
3,2025-01-19,,Hill,Dale,1x2,,Dale,,3.00,,,
4,2025-01-20,,,,other,,Saka to score,,3.00,5.00,,
"""
MISSING_STAKE = "\n,2025-01-20,,,,other,,Rain,,3.00,5.00,,\n,2025-01-21,,,,other,,Snow,,3.00,,,"


@pytest.fixture
def stage(stage):
    stage.subscribe()
    stage.fixture()
    return stage


def send(stage, data, chat=7, message=1):
    return sent_file(data).answer(CommandContext(stage.bot_context, chat, chat, message=message))


def as_a_swedish_spreadsheet(text):
    head, _, rows = text.replace(",", ";").replace(".", ",").partition("\n")
    return f"Mina spel på nätet\r\n\r\n{head.upper()}\r\n{rows}\r\n;;;\r\n".encode("cp1252")


@pytest.mark.parametrize("saved", [str.encode, as_a_swedish_spreadsheet])
def test_a_file_starts_the_book_and_its_open_bets_settle_with_the_rest(stage, saved):
    assert send(stage, saved(SHEET)).paragraphs[0][0] == "4 bets are added to /mine."

    finish(stage, 1, 0)

    read = [(bet.wager.odds, bet.stake, bet.payout, bet.wager.bookmaker) for bet in book(stage)]
    assert read == [
        (2.75, 10_00, 27_50, "Coral"),
        (1.9, 20_50, 38_95, ""),
        (6, 10_00, 0, "Uncle Bob"),
        (3, 5_00, None, ""),
    ]
    assert [bet.outcome.clv for bet in book(stage)[:3]] == [pytest.approx(0.1), 0.031, None] and faults(stage) == []
    assert "Far Town – Old Town corners over 9.5" in str(stage.press("minelist:").paragraphs)
    assert all(press(stage, stage.ask("/mine"), f"By {by}").paragraphs for by in ("league", "month", "bookmaker"))


def test_a_file_that_comes_twice_adds_only_what_is_new_and_can_be_undone(stage):
    send(stage, SHEET.encode())

    again = send(stage, (SHEET + "5,2025-01-20,,,,other,,Saka to score,,3.00,5.00,,\n").encode(), message=2)

    assert len(book(stage)) == 5
    undone = press(stage, again, "Undo")
    assert len(book(stage)) == 4
    press(stage, undone, "Put it back")
    assert len(book(stage)) == 5


def test_an_export_starts_another_book_with_the_same_money_and_adds_nothing_to_its_own(stage):
    stage.subscribe(8)
    for words in ("ashwick & btts 4 10", '"=1+1" 10/3 5 at =Bob', "dunmere +0.25 2 10", "#2 cashout 7"):
        stage.ask(f"/bet {words}")
    with stage.database.write() as session:
        own_bets.add(session, 7, "trotting", system_of([(1, 2)] * 7), 64_00, stage.clock.now)
    exported = bets_csv(book(stage)).encode()

    send(stage, exported)
    send(stage, exported, chat=8)
    finish(stage, 2, 1)

    ours, theirs = ([(bet.stake, bet.payout, bet.placed_at) for bet in book(stage, chat)] for chat in (7, 8))
    assert ours == theirs and [paid for _, paid, _ in ours] == [40_00, 7_00, 0, None]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("20.50", "lots", "“lots” under stake, in the bet on line 3"),
        ("20.50", "12.375", "“12.375” under stake"),
        ("\n4,2025-01-20,,,,other,,Saka to score,,3.00,5.00,,", MISSING_STAKE, "“” under stake, in the bet on line 7"),
        ("1.90", "0.9", "“0.9” under odds"),
        ("2025-01-20", "soon", "“soon” under date"),
        ("\n4,", "\n2,", "“2” under bet"),
        ("odds,stake", "price,stake", "no column odds"),
        ("bet,date", "strategy,date", "play-money"),
    ],
)
def test_a_file_with_a_fault_records_nothing_and_names_it(stage, old, new, said):
    sheet = SHEET.replace("\n1,", "\nfootball/daily,") if "strategy" in new else SHEET

    assert said in send(stage, sheet.replace(old, new).encode()).paragraphs[0][0] and book(stage) == []


@pytest.mark.parametrize(
    ("stake", "payout", "read"),
    [("25", "46.375", (25_00, 46_38)), ("12.5", "23.1875", (12_50, 23_19)), ("1.000", "1.855", (1000_00, 1855_00))],
)
def test_what_a_formula_leaves_is_not_taken_for_thousands(stake, payout, read):
    (bet,) = past_bets(f"date,selection,odds,stake,payout\n2025-01-20,Rain,1.855,{stake},{payout}\n".encode())

    assert (bet.stake, bet.ended.paid) == read


def test_a_handicap_beside_a_teams_name_is_that_teams():
    rows = "".join(f"2025-01-20,Hill,Dale,handicap,-1,{side},2,10\n" for side in ("Dale", "away"))

    bets = past_bets(f"date,home,away,market,line,selection,odds,stake\n{rows}".encode())

    assert [bet.legs[0].pick.line for bet in bets] == [1, -1]
