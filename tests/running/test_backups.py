"""Backups, migrations and pruning."""

import shutil
from contextlib import closing
from datetime import timedelta

import pytest

from betting.bets.wagers import FixedOddsWager
from betting.errors import UserError
from betting.events.events import END_OF_TIME
from betting.events.facts import Schedule, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import Prices
from jobs.runtime.running import is_due, run
from jobs.runtime.tasks import scheduled
from jobs.upkeep.backup import backup
from storage.chats import chats, outbox
from storage.chats.outbox import News
from storage.db import schema
from storage.db.database import Database
from storage.db.sqlite import sqlite3
from storage.events import facts
from storage.ingest.recorder import Recorder
from storage.money import wagers
from storage.upkeep import backups
from storage.upkeep.backups import Occasion
from storage.upkeep.pruning import prune
from tests.kit.builders import FRIDAY, KICK_OFF, books, leg, no_aliases, utc
from tests.kit.faults import full_disk
from tests.kit.subscribers import join

DAY = timedelta(days=1)
NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{last}"

def upgrade():
    with op.batch_alter_table("chat", recreate="always") as chat:
        chat.add_column(sa.Column("language", sa.String()))
    {more}
"""


def ask(path, query):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(query).fetchall()


def kept(world):
    return sorted(backups.folder(world.database.path).iterdir())


def next_release(folder, more=""):
    scripts = shutil.copytree(schema.MIGRATIONS, folder / "migrations")
    (scripts / "versions/9999_next.py").write_text(NEXT.format(last=schema.revisions()[-1], more=more))
    return scripts


def test_a_backup_is_one_private_file_with_what_is_still_in_the_log(world_on):
    world = world_on("friday")
    join(world.bot_context, 4)
    assert backup(world.job_context).trouble == ""
    (copy,) = kept(world)
    assert ask(copy, "SELECT * FROM ledger") == ask(world.database.path, "SELECT * FROM ledger")
    assert (copy.stat().st_mode & 0o777, copy.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_backup_is_due_once_a_night(world_on):
    world = world_on("friday")
    task = next(task for task in scheduled(world.job_context) if task.name == "backup")
    for instant in ("2026-04-18T02:59", "2026-04-18T03:00", "2026-04-18T23:00", "2026-04-25T12:00", "2026-04-25T13:00"):
        world.clock.now = utc(instant)
        with world.database.read() as session:
            due = is_due(session, task, world.clock.now)
        if due:
            run(world.job_context, task)
    assert [path.name[8:21] for path in kept(world)] == ["20260418T0300", "20260425T1200"]


def test_a_week_of_nights_is_kept_and_a_renamed_copy_for_good(database):
    own = backups.take(database.path, Occasion.NIGHTLY, FRIDAY - 99 * DAY)
    own = own.rename(own.with_name("season-start.db"))
    taken = [backups.take(database.path, Occasion.NIGHTLY, FRIDAY + night * DAY) for night in range(9)]
    backups.rotate(database.path, FRIDAY + 8 * DAY)
    assert set(own.parent.iterdir()) == {own, *taken[-7:]}


def test_what_is_forgotten_has_left_every_file_after_one_night(world_on):
    world, chat = world_on("thursday"), 0x1A2B3C4D5E6F
    join(world.bot_context, chat)
    for occasion in Occasion:
        backups.take(world.database.path, occasion, world.clock.now)
    with world.database.write() as session:
        chats.forget(session, chat)

    def holders():
        return [p for p in world.job_context.home.rglob("*") if p.is_file() and chat.to_bytes(6) in p.read_bytes()]

    world.database.close()
    assert len(holders()) == 3
    world.clock.now += DAY
    backup(world.job_context)
    assert holders() == [] and len(kept(world)) == 4
    assert all(ask(copy, "SELECT count(DISTINCT bankroll_id) FROM ledger") == [(3,)] for copy in kept(world))


def test_a_copy_too_damaged_to_erase_a_chat_from_goes_after_two_weeks(world_on):
    world = world_on("thursday")
    (ruin := backups.place(world.database.path, Occasion.RESTORE, world.clock.now)).write_bytes(b"ruined " * 999)
    backup(world.job_context)
    assert ruin.exists()
    world.clock.now += backups.LONGEST
    backup(world.job_context)
    assert not ruin.exists()


def test_a_full_disk_leaves_no_half_backup_and_costs_no_good_one(world_on):
    world = world_on("thursday")
    good = backups.take(world.database.path, Occasion.NIGHTLY, world.clock.now - 30 * DAY)
    with pytest.raises(OSError, match="cannot be written"), full_disk():
        backup(world.job_context)
    assert kept(world) == [good]


def test_a_copy_that_does_not_verify_is_not_kept(world_on):
    world = world_on("friday")
    world.database.close()
    ((page,),) = ask(world.database.path, "SELECT rootpage FROM sqlite_master WHERE name = 'ledger'")
    with world.database.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(UserError, match="damaged"):
        backup(world.job_context)
    assert kept(world) == []


def test_the_nightly_audit_reports_a_damaged_ledger(world_on):
    world = world_on("friday")
    ask(world.database.path, "UPDATE bet SET stake = stake + 1")
    assert "stake did not leave" in backup(world.job_context).trouble


def test_a_migration_is_preceded_by_a_backup_and_keeps_the_ledger(world_on, tmp_path):
    world = world_on("sunday")
    ledger = ask(world.database.path, "SELECT * FROM ledger")
    schema.migrate(world.database.path, next_release(tmp_path))
    (copy,) = kept(world)
    assert schema.revision(copy) == schema.revisions()[-1]
    assert ask(world.database.path, "SELECT count(*), max(language) FROM chat") == [(3, None)]
    assert ask(world.database.path, "SELECT * FROM ledger") == ledger


def test_a_migration_that_fails_half_way_changes_nothing(database, tmp_path):
    before = ask(database.path, "SELECT * FROM sqlite_master")
    with pytest.raises(ZeroDivisionError):
        schema.migrate(database.path, next_release(tmp_path, "1 / 0"))
    assert ask(database.path, "SELECT * FROM sqlite_master") == before


@pytest.mark.parametrize(
    ("change", "refusal"),
    [("UPDATE alembic_version SET version_num = '9999'", "newer release"), ("DROP TABLE alembic_version", "other")],
)
def test_a_database_that_is_not_this_release_s_is_refused_untouched(database, change, refusal):
    copy = backups.take(database.path, Occasion.NIGHTLY, FRIDAY)
    ask(copy, change)
    before = copy.read_bytes()
    with pytest.raises(UserError, match=refusal):
        Database(copy)
    assert copy.read_bytes() == before and list(copy.parent.iterdir()) == [copy]


def test_a_database_that_was_copied_in_becomes_private(database):
    database.path.chmod(0o644)
    with closing(Database(database.path)) as again, again.read() as session:
        assert outbox.next_chats(session, END_OF_TIME, limit=1) == []
        assert {path.stat().st_mode & 0o777 for path in backups.with_side_files(database.path)} == {0o600}


def test_only_news_that_is_a_week_overdue_is_pruned(database):
    with database.write() as session:
        outbox.post(session, [1], News.NOTICE, FRIDAY - 8 * DAY, "old")
        outbox.post(session, [1], News.NOTICE, FRIDAY - 6 * DAY, "late")
    assert prune(database, FRIDAY) == 1
    assert ask(database.path, "SELECT body FROM outbox") == [("late",)]


def test_old_prices_are_thinned_to_the_first_the_last_and_those_that_were_bet_at(database):
    hours = [FRIDAY + timedelta(hours=hour) for hour in range(6)]
    snapshots = [(Prices(books(Bet365=(2 + n / 10, 3.4, 3.8))), at) for n, at in enumerate(hours)]
    said = [(Schedule(KICK_OFF.date(), KICK_OFF), FRIDAY), *snapshots, (Score(1, 0), KICK_OFF + DAY)]
    report = EventReport("feed", SourceRank.LISTING, "E0", "Ashwick", "Dunmere", KICK_OFF.date(), said)
    Recorder(database, "football", no_aliases, live=False).record(ParsedBatch([report]), FRIDAY)
    with database.write() as session:
        wagers.intern(session, "football", FixedOddsWager.of([leg()], "Bet365", hours[2]))

    assert prune(database, KICK_OFF + 29 * DAY) == 0
    assert prune(database, KICK_OFF + 32 * DAY) == 3 + 1  # and the wager, which nothing names
    with database.read() as session:
        (history,) = facts.histories(session, "football")
    left = [(quotes.known_at, quotes.books[0].odds[0]) for quotes in history.quotes]
    assert left == [(hours[0], 2.0), (hours[2], 2.2), (hours[5], 2.5)]


def test_many_runs_in_one_day_do_not_push_out_the_week(database):
    nights = [backups.take(database.path, Occasion.NIGHTLY, FRIDAY + night * DAY) for night in range(7)]
    again = [backups.take(database.path, Occasion.NIGHTLY, FRIDAY + 6 * DAY) for _ in range(9)]
    backups.rotate(database.path, FRIDAY + 6 * DAY)
    assert set(nights[0].parent.iterdir()) == {*nights, *again[-7:]}


def test_a_lost_database_is_not_begun_afresh_beside_its_backups(database):
    backups.take(database.path, Occasion.NIGHTLY, FRIDAY)
    database.close()
    backups.discard(database.path)
    with pytest.raises(UserError, match="tipster restore"):
        Database(database.path)


def test_the_nightly_audit_names_no_chat(world_on):
    world = world_on("thursday")
    ask(world.database.path, "INSERT INTO chat (id, subscribed, preferences) VALUES (987654, 1, 'spoilt')")
    trouble = backup(world.job_context).trouble
    assert "cannot be read" in trouble and "987654" not in trouble


def test_the_nightly_audit_reports_a_cell_that_is_no_instant(world_on):
    world = world_on("friday")
    ask(world.database.path, "UPDATE bet SET told_at = 'spoilt'")
    assert "could not look for" in backup(world.job_context).trouble
