"""What /forget and Undo leave behind, in the database and in its backups."""

from contextlib import closing
from datetime import timedelta

import pytest

from betting.bets.own_bets import repriced
from storage.chats import system_shares
from storage.db.driver import connection_of
from storage.db.sqlite import sqlite3
from storage.db.tables import SystemDraftRow
from storage.money import own_bets, wagers
from storage.upkeep import audit, backups, erasure, opt_outs, pruning
from storage.upkeep.restore import restore
from tests.kit.builders import KICK_OFF
from tests.kit.rounds import system_of
from tests.kit.stage import VALUE

GROUP, MEMBER, OTHER = -5, 41, 42
SHARES, DRAFTS = "SELECT user_id, name, shares FROM system_share", "SELECT user_id FROM system_draft"
ODDS = "SELECT json_extract(body, '$.legs[0].odds') FROM wager"


def ask(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def back_up(stage):
    return backups.take(stage.database.path, backups.Occasion.NIGHTLY, stage.clock.now)


def forget(stage, chat):
    assert "Erased" in stage.press(stage.ask("/forget", chat).buttons[0][0].data, chat).paragraphs[0][0]


def share(stage, user, name, shares):
    with stage.database.write() as session:
        system_shares.add_member(session, 1, user, name, shares, shares * 6_40)


@pytest.fixture
def tipped(stage):
    stage.subscribe(7)
    stage.subscribe(8)
    stage.fixture(odds=VALUE)
    stage.publish()
    stage.deliver()
    return stage


@pytest.fixture
def group(stage):
    stage.subscribe(GROUP)
    with stage.database.write() as session:
        own_bets.add(session, GROUP, "trotting", system_of([(1, 2)] * 7), 64_00, stage.clock.now)
        session.add_all(SystemDraftRow(chat_id=GROUP, event_id=1, user_id=u, start=KICK_OFF) for u in (MEMBER, OTHER))
    share(stage, MEMBER, "Åsa", 1)
    share(stage, OTHER, "Bo", 3)
    return stage


def test_forget_takes_the_wagers_that_the_chat_alone_held_from_the_backups_too(tipped):
    for chat, odds in ((7, 4.73), (7, 3.33), (8, 3.33)):
        tipped.ask(f"/bet ashwick {odds} 10", chat)
    copy = back_up(tipped)

    forget(tipped, 7)
    opt_outs.erase_from(copy, opt_outs.gather(tipped.database.path))

    assert ask(tipped.database.path, ODDS) == ask(copy, ODDS) == [(2.1,), (3.33,)]
    with tipped.database.read() as session:
        assert list(audit.findings(session)) == []


def test_corrected_terms_go_and_their_ids_never_come_again(tipped):
    tipped.ask("/bet ashwick 4.73 10")
    tipped.ask("/bet #1 5.5 10")
    assert ask(tipped.database.path, ODDS) == [(2.1,), (5.5,)]

    tipped.ask("/bet ashwick 3 10")

    assert ask(tipped.database.path, "SELECT id FROM wager ORDER BY id") == [(1,), (3,), (4,)]


def test_pruning_takes_an_old_wager_that_nothing_names(tipped):
    with tipped.database.write() as session:
        wagers.intern(session, "football", repriced(tipped.bets()[0].wager, 9, ""))

    pruning.prune(tipped.database, KICK_OFF + 2 * pruning.OLD_PRICES)

    assert ask(tipped.database.path, ODDS) == [(2.1,)]


@pytest.mark.parametrize("has_subscribed", [False, True])
def test_an_erased_member_leaves_the_backups_and_stays_erased_when_the_database_is_lost(group, has_subscribed):
    if has_subscribed:
        group.subscribe(MEMBER)
    path, cleaned, untouched = group.database.path, back_up(group), back_up(group)

    forget(group, MEMBER)
    opt_outs.erase_from(cleaned, opt_outs.read(path))
    assert ask(path, SHARES) == ask(cleaned, SHARES) == [(None, "", 1), (OTHER, "Bo", 3)]
    assert ask(path, DRAFTS) == ask(cleaned, DRAFTS) == [(OTHER,)]
    group.database.close()
    backups.discard(path)
    restore(path, untouched, group.clock.now)

    assert ask(path, SHARES) == [(None, "", 1), (OTHER, "Bo", 3)] and ask(path, DRAFTS) == [(OTHER,)]


def test_a_share_that_only_a_backup_holds_is_erased_and_a_later_one_is_kept(group):
    earlier = back_up(group)
    share(group, MEMBER, "Åsa", 0)
    forget(group, MEMBER)
    share(group, MEMBER, "Åsa", 2)
    later = back_up(group)
    opt_outs.file_of(group.database.path).unlink()  # the database knows as much

    for copy in (earlier, later):
        opt_outs.erase_from(copy, opt_outs.gather(group.database.path))

    assert (None, "", 1) in ask(earlier, SHARES) and (MEMBER, "Åsa", 2) in ask(later, SHARES)


@pytest.mark.parametrize(("chat", "rejoins"), [(7, True), (7, False), (GROUP, False)])
def test_forget_reaches_the_copy_from_before_a_restore_that_dropped_the_chat(stage, chat, rejoins):
    path, without = stage.database.path, back_up(stage)
    stage.subscribe(chat)
    stage.database.close()
    kept = restore(path, without, stage.clock.now).kept
    stage.clock.now += timedelta(hours=1)
    if rejoins:
        stage.subscribe(chat)

    forget(stage, chat)
    stage.database.close()
    restore(path, kept, stage.clock.now)

    assert ask(path, "SELECT id FROM chat") == []


def test_a_draft_s_digest_does_not_follow_from_the_ids_alone(group):
    def digests():
        with group.database.write() as session:
            return {row.digest for row in erasure.member_rows(connection_of(session), MEMBER)}

    first = digests()
    forget(group, GROUP)
    group.clock.now += timedelta(hours=1)
    group.subscribe(GROUP)
    with group.database.write() as session:
        session.add(SystemDraftRow(chat_id=GROUP, event_id=1, user_id=MEMBER, start=KICK_OFF))

    assert digests() and digests().isdisjoint(first)
