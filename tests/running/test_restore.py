"""Friday's backup, put back on Sunday."""

import re
from contextlib import closing

import pytest
from sqlmodel import select

from betting.errors import UserError
from jobs.runtime import locks
from jobs.upkeep.backup import backup
from jobs.upkeep.check import check
from storage.chats import chats, outbox
from storage.chats.outbox import News
from storage.db.sqlite import sqlite3
from storage.db.tables import ChatRow, LedgerRow, OutboxRow
from storage.money import ledger
from storage.tips import journal, summaries
from storage.upkeep import backups, opt_outs
from storage.upkeep.restore import restore
from tests.kit.builders import utc
from tests.kit.cli import tipster
from tests.kit.subscribers import deliver, join


@pytest.fixture
def world(world_on):
    return world_on("sunday")


@pytest.fixture
def friday(world_on):
    return world_on("friday").database.path


def put_back(world, backup):
    world.database.close()
    return restore(world.database.path, backup, world.clock.now)


def subscriptions(world):
    with world.database.read() as session:
        return dict(session.exec(select(ChatRow.id, ChatRow.subscribed)).all())


def entries(world):
    with world.database.read() as session:
        return session.exec(select(LedgerRow.bankroll_id, LedgerRow.kind, LedgerRow.amount)).all()


def test_the_outbox_gives_way_to_one_notice_for_each_chat(world, world_on):
    earlier = world_on("friday")
    with earlier.database.write() as session:
        outbox.post(session, [1], News.NOTICE, earlier.clock.now, "sent long ago")
    put_back(world, earlier.database.path)
    sent = deliver(world.bot_context)
    assert [chat for chat, _ in sent] == [1, 2, 3]
    assert all("17 April at 16:05" in text and "long ago" not in text for _, text in sent)
    assert deliver(world.bot_context) == []


def test_open_tips_that_the_backup_had_yet_to_send_are_booked_again_once(world_on):
    world = world_on("thursday")
    world.at(utc("2026-04-17T16:05"))
    copy = backups.take(world.database.path, backups.Occasion.NIGHTLY, world.clock.now)
    deliver(world.bot_context)
    before = entries(world)
    put_back(world, copy)
    assert {chat for chat, _ in deliver(world.bot_context)} == {1, 2, 3}
    assert sorted(entries(world)) == sorted(before) and any(kind == "stake" for _, kind, _ in before)


def test_a_database_that_was_emptied_can_be_restored(world):
    copy, before = backups.take(world.database.path, backups.Occasion.NIGHTLY, world.clock.now), entries(world)
    world.database.close()
    world.database.path.write_bytes(b"")
    assert not put_back(world, copy).requests_read and entries(world) == before


def test_the_record_shows_the_gap(world, friday):
    put_back(world, friday)
    with world.database.read() as session:
        assert journal.gaps(session) == [(utc("2026-04-17T16:05"), world.clock.now)]


def test_the_bets_of_the_backup_are_settled_again_to_the_same_balances(world, friday):
    with world.database.read() as session:
        before = ledger.balance(session, 1)
    put_back(world, friday)
    assert all(kind != "payout" for _, kind, _ in entries(world))
    world.at(world.clock.now)
    with world.database.read() as session:
        assert ledger.balance(session, 1) == before
    assert check(world.job_context) == []


def test_stop_and_forget_are_applied_again(world, friday):
    with world.database.write() as session:
        chats.unsubscribe(session, 1)
        chats.forget(session, 2)
    done = put_back(world, friday)
    assert subscriptions(world) == {1: False, 3: True}
    assert {bankroll for bankroll, _, _ in entries(world)} == {1, 3}
    assert (done.stopped, done.erased, [chat for chat, _ in deliver(world.bot_context)]) == (1, 1, [3])


def test_a_chat_that_was_forgotten_and_came_back_does_not_get_its_past_back(world, friday):
    with world.database.write() as session:
        chats.forget(session, 3)
    join(world.bot_context, 3)
    put_back(world, friday)
    assert 3 not in subscriptions(world)
    assert "/start" in dict(deliver(world.bot_context))[3]


def test_a_stop_is_followed_to_a_group_s_earlier_id(world, friday):
    with world.database.write() as session:
        chats.renumber(session, 1, -100)
        chats.unsubscribe(session, -100)
    put_back(world, friday)
    assert subscriptions(world) == {1: False, 2: True, 3: True}


def test_a_forget_outlasts_a_second_restore(world, friday):
    with world.database.write() as session:
        chats.forget(session, 2)
    put_back(world, friday)
    put_back(world, friday)
    assert subscriptions(world) == {1: True, 3: True}


@pytest.mark.parametrize("left", [None, b"", b"not a database " * 500], ids=["missing", "emptied by a kill", "ruined"])
def test_stop_and_forget_outlive_the_database(world, friday, left):
    with world.database.write() as session:
        chats.unsubscribe(session, 1)
        chats.forget(session, 2)
        chats.unsubscribe(session, 3)
    join(world.bot_context, 3)
    world.database.close()
    backups.discard(world.database.path)
    if left is not None:
        world.database.path.write_bytes(left)
    assert put_back(world, friday).requests_read
    assert subscriptions(world) == {1: False, 3: True}


def test_a_stop_outlasts_the_restore_of_a_backup_that_lacks_the_chat(world, friday):
    join(world.bot_context, 4)
    later = backups.take(world.database.path, backups.Occasion.NIGHTLY, world.clock.now)
    with world.database.write() as session:
        chats.unsubscribe(session, 4)
    put_back(world, friday)
    put_back(world, later)
    assert not subscriptions(world)[4]


def test_an_erasure_leaves_a_private_line_with_no_id_or_time_even_after_a_cut_one(world):
    file = opt_outs.file_of(world.database.path)
    join(world.bot_context, 987654321)
    with world.database.write() as session:
        chats.unsubscribe(session, 1)
        file.write_bytes(file.read_bytes()[:4] + b"\xff")
        chats.forget(session, 987654321)
    assert list(opt_outs.read(world.database.path).values()) == ["erased"]
    assert re.fullmatch(b"erased [0-9a-f]{32}", file.read_bytes().splitlines()[-1])
    assert file.stat().st_mode & 0o777 == 0o600


def test_what_only_the_database_knew_is_in_the_file_after_a_night(world, friday):
    with world.database.write() as session:
        chats.unsubscribe(session, 1)
        chats.forget(session, 2)
    opt_outs.file_of(world.database.path).unlink()
    backup(world.job_context)
    world.database.close()
    backups.discard(world.database.path)
    put_back(world, friday)
    assert subscriptions(world) == {1: False, 3: True}


def test_subscribed_chats_have_their_messages_edited_anew(world, friday):
    with world.database.write() as session:
        chats.unsubscribe(session, 1)
    put_back(world, friday)
    with world.database.read() as session:
        assert sorted(session.exec(select(OutboxRow.chat_id).where(OutboxRow.kind == News.EDITS))) == [2, 3]


def test_the_summaries_go_back_with_the_record(world, friday):
    assert summaries.read(world.database)["football/daily"].record.bets > 0
    put_back(world, friday)
    assert summaries.read(world.database)["football/daily"].record.bets == 0


def test_a_new_machine_s_empty_database_erases_nobody(database, friday):
    done = restore(database.path, friday, utc("2026-04-19T09:00"))
    assert (done.erased, done.told) == (0, 3)


def test_what_is_replaced_is_kept_and_can_be_put_back(world, friday):
    join(world.bot_context, 4)
    before = entries(world)
    put_back(world, put_back(world, friday).kept)
    assert entries(world) == before and subscriptions(world)[4]


def test_a_ruined_database_is_kept_byte_for_byte(world, friday):
    world.database.close()
    world.database.path.write_bytes(ruin := b"not a database " * 500)
    done = put_back(world, friday)
    assert done.kept.read_bytes() == ruin and not done.requests_read
    assert check(world.job_context) == [] and len(subscriptions(world)) == 3


def test_a_newer_release_s_database_can_be_replaced_and_is_still_obeyed(world, friday):
    with closing(sqlite3.connect(world.database.path)) as connection:
        connection.executescript("UPDATE alembic_version SET version_num = '9999'; UPDATE chat SET subscribed = id > 1")
    put_back(world, friday)
    assert subscriptions(world) == {1: False, 2: True, 3: True}


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"<html>" * 999],
    ids=["empty", "half", "a web page"],
)
def test_a_bad_backup_is_refused_and_changes_nothing(world, homes, tmp_path, spoil):
    (bad := tmp_path / "bad.db").write_bytes(spoil((homes / "friday/tipster.db").read_bytes()))
    before = entries(world)
    with pytest.raises(UserError, match=r"bad\.db is (empty|damaged)"):
        put_back(world, bad)
    assert entries(world) == before and not list(world.job_context.home.glob("backups/*"))


def test_the_command_waits_for_no_bot_or_job_and_drops_the_models(world, friday):
    home, before = world.job_context.home, entries(world)
    with locks.lock(home, "train-football"):
        refused = tipster(home, "restore", friday)
    assert refused.returncode == 1 and "already running" in refused.stderr and entries(world) == before

    done = tipster(home, "restore", friday)
    assert done.returncode == 0 and "before-restore.db" in done.stderr
    assert entries(world) != before and not list(home.glob("models/*"))
