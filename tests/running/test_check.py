"""`tipster check`, on ledgers that have been damaged by hand."""
# ruff: noqa: E501

from contextlib import closing

import pytest

from jobs.upkeep.check import check
from storage.db.sqlite import sqlite3
from storage.upkeep.audit import BOOKS, SOUNDNESS
from tests.kit.cli import tipster

PAID = "(SELECT min(id) FROM bet WHERE payout IS NOT NULL)"
OPEN = "(SELECT min(id) FROM bet WHERE payout IS NULL)"
AGAIN = "INSERT INTO ledger (bankroll_id, bet_id, at, kind, amount) SELECT bankroll_id, bet_id, at, {} FROM ledger"
ITS_WAGER = f"(SELECT wager_id FROM bet WHERE id = {PAID})"
OF_A_TIP = "delivery WHERE tip_id", "open_tip WHERE tip_id", "journal WHERE tip_id", "tip WHERE id"

DAMAGE = [
    ("faults in the file", "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = replace(sql, '(bet_id)', '(amount)') WHERE name = 'ix_ledger_bet_id'"),
    ("rows whose parent is gone", f"DELETE FROM bet WHERE id = {PAID}"),
    ("amounts that are not whole hundredths", "UPDATE ledger SET amount = amount + 0.5 WHERE id = 5"),
    ("records that cannot be read", "UPDATE wager SET body = substr(body, 1, 40) WHERE id = 1"),
    ("records that cannot be read", "UPDATE chat SET preferences = '[]'"),
    ("facts that cannot be read", "UPDATE fact SET kind = 'rumour' WHERE id = 1"),
    ("append-only guards that have been removed", "DROP TRIGGER tip_refuses_delete"),
    ("chats with no bankroll", "INSERT INTO chat (id, subscribed, preferences) VALUES (9, 1, '{}')"),
    ("bankrolls that did not open once with their starting amount", "UPDATE ledger SET amount = amount + 1 WHERE id = 1"),
    ("entries that belong to no bet of their bankroll", AGAIN.format("'gift', 500") + " WHERE id = 1"),
    ("bets whose stake did not leave exactly once", f"DELETE FROM ledger WHERE bet_id = {OPEN}"),
    ("bets whose stake did not leave exactly once", AGAIN.format("kind, amount") + f" WHERE bet_id = {OPEN}"),
    ("bets whose entries do not add up to one payout", AGAIN.format("kind, amount") + " WHERE kind = 'payout'"),
    ("bets whose entries do not add up to one payout", AGAIN.format("'correction', 1") + f" WHERE bet_id = {OPEN}"),
    ("bets whose entries do not add up to one payout", f"DELETE FROM ledger WHERE bet_id = {PAID} AND kind = 'payout'"),
    ("stakes that a bankroll could not cover", f"UPDATE ledger SET amount = -2000000 WHERE bet_id = {OPEN}"),
    ("bets that were not paid what their outcome gives", f"UPDATE bet SET payout = payout + 1 WHERE id = {PAID}"),
    ("bets that were not paid what their outcome gives", f"UPDATE bet SET payout = NULL WHERE id = {PAID}"),
    ("untold bets that won or lost", f"UPDATE bet SET told_at = NULL WHERE id = {PAID}"),
    ("bets that were booked or told after their start", "UPDATE bet SET told_at = '2026-05-01 00:00:00.000000'"),
    ("bankrolls whose open bets repeat or oppose each other", "UPDATE wager SET body = json_set(body, '$.legs[0].event', 1)"),
    ("wagers whose terms have been changed", "UPDATE wager SET body = json_set(body, '$.legs[0].odds', 9.5) WHERE id = 1"),
    ("tips that were published after their start", "UPDATE journal SET at = '2026-05-01 00:00:00.000000'"),
    ("tips that were published twice", "UPDATE tip SET wager_id = 1 WHERE id = 2"),
    ("holes in the record of tips", "DELETE FROM chain; UPDATE bet SET tip_id = NULL; " + "; ".join(f"DELETE FROM {rows} = 2" for rows in OF_A_TIP)),
    ("faults in the chain", "UPDATE chain SET line = replace(line, 'daily', 'value') WHERE id = 1"),
    ("faults in the chain", "DELETE FROM chain WHERE id = (SELECT max(id) FROM chain)"),
    ("own bets whose profit does not follow from their stake and outcome", f"INSERT INTO own_bet (id, chat_id, wager_id, bookmaker, stake, placed_at, profit, reported) SELECT 1, 1, wager_id, '', 100, placed_at, 12345, NULL FROM bet WHERE id = {PAID}"),
    ("saved systems whose rows have been changed", "INSERT INTO saved_system SELECT 1, 1, id, 'other rows', 1, '' FROM wager LIMIT 1"),
    ("holes in the journal", "DELETE FROM chain; DELETE FROM journal WHERE id = 2"),
    ("tips whose journal does not tell their story", "DELETE FROM chain; DELETE FROM journal WHERE kind = 'settled'"),
    ("tips whose journal does not tell their story", """UPDATE journal SET kind = 'back', body = '{"type": "back"}' WHERE id = 2"""),
    ("records that cannot be read", "UPDATE quote SET body = '[1]' WHERE id = 1"),
    ("append-only guards that have been removed", "DROP TRIGGER journal_refuses_update"),
    ("outcomes that do not follow from the results", f"UPDATE wager SET outcome = json_set(outcome, '$.ratio', json('[77, 1]')) WHERE id = {ITS_WAGER}"),
]  # fmt: skip


def tamper(path, script):
    """As someone would who lifts the guards for the purpose, and puts them back."""
    with closing(sqlite3.connect(path)) as connection:
        guards = connection.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
        lifted = [] if "TRIGGER" in script else guards
        lift, lower = [f"DROP TRIGGER {name}" for name, _ in lifted], [sql for _, sql in lifted]
        connection.executescript(";".join([*lift, script, *lower]))


@pytest.mark.parametrize("stage", ["thursday", "friday", "sunday"])
def test_an_untouched_home_is_sound(world_on, stage):
    assert check(world_on(stage).job_context) == []


@pytest.mark.parametrize(("fault", "script"), DAMAGE, ids=[fault for fault, _ in DAMAGE])
def test_damage_is_found_and_named(world_on, fault, script):
    world = world_on("sunday")
    world.database.close()
    tamper(world.database.path, script)
    assert fault in [finding.fault for finding in check(world.job_context)]


def test_every_rule_is_shown_to_fail():
    assert {*SOUNDNESS, *BOOKS} <= {fault for fault, _ in DAMAGE}


def test_the_command_names_the_first_broken_row_and_fails(world_on):
    home = world_on("sunday").job_context.home
    tamper(home / "tipster.db", "UPDATE ledger SET amount = 1 WHERE id = 2")
    done = tipster(home, "check")
    assert done.returncode == 1
    assert "did not open once with their starting amount: 1 (first: bankroll 2)" in done.stdout
    assert "restore" in done.stderr and "Traceback" not in done.stderr


def test_a_home_with_no_database_does_not_pass(tmp_path):
    done = tipster(tmp_path / "mistyped", "check")
    assert done.returncode == 1 and "no database" in done.stderr and not (tmp_path / "mistyped").exists()
