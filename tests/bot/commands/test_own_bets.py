"""The bets that a chat records for itself."""

import csv
from datetime import timedelta

import pytest
from msgspec import structs
from sqlalchemy import text

from betting.bets.own_bets import repriced
from betting.competitions.competition import COMPETITIONS
from betting.competitions.rules import AUSTRALIAN_FOOTBALL
from betting.preferences import Preferences
from betting.prices.markets import Pick
from bot.core import routing
from bot.views.own_bets import bet_button, recorded
from jobs.runtime.tasks import scheduled
from services.wording.formatting import Formatter
from storage.chats import chats
from storage.money import own_bets
from storage.upkeep import audit
from tests.kit.builders import KICK_OFF
from tests.kit.rounds import system_of
from tests.kit.stage import VALUE

CLOSE = (2.5, 3.0, 3.75)  # with no margin


@pytest.fixture
def stage(stage):
    stage.subscribe()
    stage.fixture(odds=VALUE)
    stage.publish()
    stage.deliver()
    return stage


def book(stage, chat=7):
    with stage.database.read() as session:
        return [own.bet for own in own_bets.of_chat(session, chat)]


def faults(stage):
    with stage.database.read() as session:
        return [finding.fault for finding in audit.findings(session)]


def press(stage, reply, label):
    return stage.press(next(key.data for row in reply.buttons for key in row if key.label == label))


def finish(stage, *score):
    stage.result("Ashwick", "Dunmere", *score, closing=CLOSE)
    stage.settle()
    return stage.deliver()


def test_an_own_bet_is_apart_from_the_bankroll_and_its_result_comes_with_the_rest(stage):
    balance = stage.balance()
    assert "Ashwick at 2.75, Unibet\nStake 12,000.00" in stage.text("/bet ashwick 2,75 12000 unibet")
    assert stage.balance() == balance

    (results,) = finish(stage, 1, 0)

    own, played = results.split("Results: ")
    assert own.startswith("Your own bets: +21,000.00")
    assert "fair closing odds 2.50 · CLV -16.0%" in played and "fair closing odds 2.50 · CLV +10.0%" in own
    assert "+21,000.00 from 1 bet\nCLV +10.0% · too few bets for a yield" in stage.text("/mine")
    stage.settle()
    assert stage.deliver() == [] and faults(stage) == []


def test_each_market_is_settled_for_the_side_that_was_named(stage):
    for pick in ("dunmere", "dunmere draw", "dunmere +1.25", "ashwick -1", "ashwick over 2.5", "ashwick under 2.5"):
        stage.ask(f"/bet {pick} 2 10")

    finish(stage, 2, 1)

    assert [bet.payout for bet in book(stage)] == [0, 0, 15_00, 10_00, 20_00, 0]


def test_i_bet_this_takes_a_typed_price_and_stake(stage):
    stage.press(bet_button(stage.bets()[0].wager).data)

    assert "no price" in stage.text("0.9 40")
    stage.ask("2,05 40")

    assert [(bet.wager.odds, bet.stake, bet.wager.bookmaker) for bet in book(stage)] == [(2.05, 40_00, "Bet365")]


def test_a_stake_that_is_pressed_twice_is_one_bet(stage):
    question = stage.press(bet_button(stage.bets()[0].wager).data)

    for _ in range(2):
        stage.clock.now += timedelta(seconds=2)
        press(stage, question, "25.00")

    assert [(bet.wager.odds, bet.stake) for bet in book(stage)] == [(2.1, 25_00)]


def test_undo_removes_that_bet_alone_and_only_for_its_chat(stage):
    stage.subscribe(8)
    undo = stage.ask("/bet ashwick 2 10").buttons[0][0].data
    assert "not among your own" in stage.press(undo, chat=8).toast

    stage.press(undo)
    stage.ask("/bet dunmere 4 10")

    undone = stage.press(undo)
    assert [bet.wager.odds for bet in book(stage)] == [4]

    finish(stage, 1, 0)
    press(stage, undone, "Put it back")

    assert [bet.profit for bet in book(stage)] == [10_00, -10_00] and faults(stage) == []


def test_an_old_button_does_not_reach_the_bet_that_has_its_number_after_a_restore(stage):
    old = stage.ask("/bet ashwick 2 10")
    with stage.database.write() as session:
        session.connection().execute(text("DELETE FROM own_bet"))
        session.connection().execute(text("DELETE FROM sqlite_sequence WHERE name = 'own_bet'"))
    stage.clock.now += timedelta(hours=1)
    assert "#1" in stage.text("/bet dunmere 4 10")

    assert "out of date" in press(stage, old, "Undo").toast and len(book(stage)) == 1


def test_a_settled_bet_can_be_corrected_and_keeps_its_clv(stage):
    reply = stage.ask("/bet ashwick 2.75 100")
    finish(stage, 1, 0)

    press(stage, reply, "Correct")

    assert "Result: +100.00" in stage.text("3 50 coral") and faults(stage) == []
    assert book(stage)[0].outcome.clv == pytest.approx(0.2)
    stage.settle()
    assert "Result: +20.00" in stage.text("/bet #1 10") and stage.deliver() == [] and faults(stage) == []


def test_a_price_alone_corrects_the_odds_and_keeps_the_stake(stage):
    stage.ask("/bet ashwick 2 100")

    assert "the odds or the stake" in stage.text("/bet #1 2.30")
    stage.ask("/bet #1 @2.30")

    assert [(bet.wager.odds, bet.stake) for bet in book(stage)] == [(2.3, 100_00)]


def test_a_bet_on_an_ended_match_shows_its_result_at_once_and_follows_a_corrected_score(stage):
    finish(stage, 1, 0)

    assert "That match has ended" in stage.text("/bet ashwick 3 10") and book(stage) == []
    assert "Result: +20.00" in stage.text("/bet last ashwick 3 10") and faults(stage) == []
    stage.settle()
    assert stage.deliver() == []

    stage.clock.now += timedelta(hours=1)
    assert "Your own bets: -30.00" in finish(stage, 1, 1)[0]


def test_a_corrected_score_corrects_an_own_bet(stage):
    stage.ask("/bet ashwick 2 10")
    finish(stage, 1, 0)
    stage.clock.now += timedelta(hours=1)

    (told,) = finish(stage, 1, 1)

    assert "Your own bets: -20.00" in told and book(stage)[0].payout == 0


def test_a_bet_on_a_match_under_way_is_marked_and_gets_no_clv(stage):
    stage.fixture("Ashwick", "Calder", start=KICK_OFF + timedelta(days=3))
    stage.clock.now = KICK_OFF + timedelta(minutes=30)
    assert "Recorded after the start" in stage.text("/bet ashwick 3 10")
    assert "Ashwick v Calder" in stage.text("/bet next ashwick 3 10")

    assert "recorded after the start" in finish(stage, 1, 0)[0]

    assert (book(stage)[0].payout, book(stage)[0].outcome.clv) == (30_00, None)


def test_a_bet_that_is_left_open_on_an_ended_match_makes_settling_due_with_no_new_fact(stage):
    finish(stage, 1, 0)
    stage.fixture("Ashwick", "Calder", start=KICK_OFF + timedelta(days=3))
    task = next(task for task in scheduled(stage.job_context) if task.name == "settle")

    def inputs():
        with stage.database.read() as session:
            return task.inputs(session, stage.clock.now)

    before = inputs()
    single = repriced(stage.bets()[0].wager, 3, "Coral")
    with stage.database.write() as session:
        own_bets.add(session, 7, "football", single, 10_00, stage.clock.now)

    assert inputs() != before
    stage.settle()
    assert "Your own bets: +20.00" in stage.deliver()[0]


def test_a_team_that_is_unknown_or_unclear_records_nothing(stage):
    stage.fixture("Ashford")

    assert "no team called “<nobody>”" in stage.text("/bet <nobody> 2 10")
    assert [key.label for key in stage.ask("/bet ash 2 10").buttons[0]] == ["Record 1", "Record 2"]
    assert "no such match" in stage.text("/bet old town 2 10") and book(stage) == []


def test_no_word_is_lost_in_a_team_s_name(stage):
    for word in ("1x", "x2", "ht", "u21", "d", "corners"):
        assert f"I do not understand “{word}”" in stage.text(f"/bet ashwick {word} 1.3 80")
    assert "Which bet do you mean?" in stage.text("/bet ashwick v dunmere to win 2 10")
    assert "Which bet do you mean?" in stage.text("/bet ashwick dunmere to win 2 10") and book(stage) == []


def test_a_typing_slip_and_two_teams_with_nothing_between_them_are_understood(stage):
    stage.ask("/bet ashwik 2 10")
    stage.ask("/bet dunmere ashwick 4 10")

    assert [bet.wager.legs[0].pick.selection for bet in book(stage)] == ["home", "away"]


def test_in_a_group_only_admins_record(stage):
    stage.subscribe(-5)

    routing.typed("/bet ashwick 2 10").answer(routing.CommandContext(stage.bot_context, -5, 9, is_admin=False))

    assert book(stage, -5) == []


def test_a_stopped_chat_s_bets_settle_in_silence(stage):
    stage.ask("/bet ashwick 2 10")
    stage.ask("/stop")

    assert finish(stage, 1, 0) == []
    with stage.database.read() as session:
        assert own_bets.unreported(session, 7) == [] and book(stage)[0].profit == 10_00


def test_the_book_is_exported_follows_a_supergroup_and_is_erased_whole(stage):
    stage.ask("/bet ashwick 2 10 at =Uncle Bob")
    (row,) = csv.DictReader(
        press(stage, stage.ask("/export"), "Your own bets").attachment.content.decode().splitlines()
    )
    assert (row["strategy"], row["bookmaker"], row["stake"]) == ("own", "'=Uncle Bob", "10.00")

    with stage.database.write() as session:
        chats.renumber(session, 7, -100)
    assert len(book(stage, -100)) == 1

    with stage.database.write() as session:
        chats.forget(session, -100)
        left = "SELECT (SELECT count(*) FROM own_bet) + (SELECT count(*) FROM wager WHERE body LIKE '%Uncle%')"
        assert session.connection().scalar(text(left)) == 0


def test_the_audit_finds_a_wrong_profit(stage):
    stage.ask("/bet ashwick 2 10")
    finish(stage, 1, 0)
    with stage.database.write() as session:
        session.connection().execute(text("UPDATE own_bet SET profit = profit + 1"))

    assert faults(stage) == ["own bets whose profit does not follow from their stake and outcome"]


def test_both_books_split_by_bookmaker_league_and_month(stage):
    stage.ask("/bet ashwick 2.75 10 coral")
    finish(stage, 1, 0)
    mine, bankroll = stage.ask("/mine"), stage.ask("/bankroll")

    assert press(stage, mine, "By bookmaker").paragraphs[0][1:] == ["Coral: +17.50 from 1 bet · CLV +10.0%"]
    assert press(stage, mine, "By month").paragraphs[0][1].startswith(f"{KICK_OFF:%B %Y}: +17.50")
    assert press(stage, bankroll, "By league").paragraphs[0][1].startswith("Premier League: +")


def test_the_bankroll_shows_no_loss_before_a_match_is_played(stage):
    assert stage.balance() < 10_000_00 and stage.text("/bankroll").startswith("Bankroll 10,000.00 (play money)")


def test_reset_takes_a_starting_amount_that_the_audit_accepts(stage):
    assert "starts with 100.00 to" in stage.text("/reset 5")

    press(stage, stage.ask("/reset 2 500"), "Start anew")

    assert stage.balance() == 2500_00 and faults(stage) == []


def test_the_record_leads_with_what_is_followed_and_labels_the_backtest_apart(stage):
    stage.press("follow:off:football/daily")
    stage.press("follow:on:football/value")

    said = stage.text("/record")

    places = ["What you follow", "value tips", "Live: no result yet", "Backtest 2019", "Others", "daily picks"]
    assert sorted(places, key=said.index) == places


def test_the_book_holds_a_pool_system_too(stage):
    system = system_of([(1, 2)] * 7)
    with stage.database.write() as session:
        own = own_bets.add(session, 7, "trotting", system, system.cost, stage.clock.now)

    assert [key.label for key in recorded(own, Formatter(Preferences(), stage.clock.now)).buttons[0]] == [
        "Undo",
        "Correct",
    ]
    assert book(stage)[0].wager == system and "128 rows" in stage.press("minelist:").paragraphs[1][1]


def test_a_sport_with_no_draw_backs_the_winner_and_refuses_the_draw(stage, monkeypatch):
    monkeypatch.setitem(COMPETITIONS, "E0", structs.replace(COMPETITIONS["E0"], rules=AUSTRALIAN_FOOTBALL))

    assert "no bet on the draw" in stage.text("/bet ashwick draw 15 10")
    stage.ask("/bet dunmere 2 10")

    assert [bet.wager.legs[0].pick for bet in book(stage)] == [Pick("winner", "away")]
