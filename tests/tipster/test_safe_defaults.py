"""What a mistyped home, an odd system or a busy backup must not be able to do."""

import subprocess
import time
from contextlib import ExitStack, closing

import pytest

from betting.errors import UserError
from storage.db.driver import execute
from storage.db.sqlite import sqlite3
from storage.upkeep import backups, opt_outs
from tests.kit.cli import command, environment, tipster
from tests.kit.stage import VALUE
from tipster.doctor.findings import Verdict
from tipster.doctor.sqlite import MENDED, examine_sqlite
from tipster.simulation import Simulation
from tipster.site import write_site


def test_the_database_runs_on_a_mended_sqlite_and_doctor_says_which(database):
    with database.read() as session:
        (version,) = execute(session, "SELECT sqlite_version()").fetchone()

    assert tuple(map(int, version.split("."))) >= MENDED
    assert examine_sqlite().line == f"✅ SQLite: version {version}"
    assert examine_sqlite((3, 40, 1)).verdict is Verdict.FAILS
    assert database.path.read_bytes().startswith(b"SQLite format 3\0")


@pytest.mark.parametrize("words", [("site", "pages"), ("export", "record"), ("check",)])
def test_a_command_that_reads_a_home_refuses_a_mistyped_one_and_makes_nothing(tmp_path, words):
    done = tipster(tmp_path / "typo", *words)

    assert (done.returncode, done.stdout) == (1, "") and "There is no database in" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_site_is_not_replaced_by_that_of_another_home(stage, tmp_path):
    stage.fixture(odds=VALUE)
    stage.publish()
    write_site(stage.job_context, pages := tmp_path / "pages", open_tips=True)
    write_site(stage.job_context, pages, open_tips=True)
    published, other = (
        (pages / "record.jsonl").read_bytes(),
        Simulation(tmp_path / "other", [stage.sport], stage.clock()),
    )

    with closing(other.database), pytest.raises(UserError, match="shows the record of another home"):
        write_site(other.job_context, pages, open_tips=True)

    assert (pages / "record.jsonl").read_bytes() == published != b""


def test_it_runs_where_the_system_s_time_zone_cannot_be_read(tmp_path):
    (zone := tmp_path / "timezone").write_text("Europe/Stockholm\n")
    options = {"env": environment() | {"TZ": f":{zone}"}, "cwd": tmp_path, "capture_output": True, "text": True}

    done = subprocess.run(command(tmp_path / "home", "status"), **options)

    assert done.returncode == 0 and "Football" in done.stdout


def test_stop_waits_for_no_locked_backup_and_still_reads_it(stage):
    stage.subscribe()
    copies = [backups.take(stage.database.path, backups.Occasion.NIGHTLY, stage.clock()) for _ in range(2)]
    with ExitStack() as locks:
        for copy in copies:
            locks.enter_context(closing(sqlite3.connect(copy))).execute("BEGIN EXCLUSIVE")
        began = time.monotonic()
        stage.ask("/stop")
        with stage.database.read() as session:
            assert opt_outs.bankrolls_in_backups(session, 7)

    assert not stage.chat().subscribed and time.monotonic() - began < backups.PATIENCE
