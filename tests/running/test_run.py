"""`tipster run` as a process, with a job that is held up by its source."""

import os
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress

import httpx
import pytest
from filelock import Timeout

from jobs.runtime import locks
from jobs.upkeep.backup import night_of
from storage.status import job_state
from tests.kit.bot_api import eventually
from tests.kit.cli import command, environment, tipster
from tests.kit.servers import serving
from tipster.wiring import clock_from


@contextmanager
def running(database, **settings):
    """Yields the bot once its `collect` waits for an answer."""
    home, asked, over = database.path.parent, threading.Event(), threading.Event()
    with database.write() as session:  # so that only one job starts
        job_state.save(session, job_state.job(session, "backup", ""), inputs=night_of(clock_from(None)()))

    def hang(_request):
        asked.set()
        over.wait()
        return 404, b""

    with serving(hang) as mirror:
        options = {"cwd": home, "stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "start_new_session": True}
        bot = subprocess.Popen(
            command(home, "run"), env=environment(mirror=mirror, sports="afl", **settings), **options
        )
        try:
            assert asked.wait(120)
            yield bot
        finally:
            over.set()
            with suppress(ProcessLookupError):
                os.killpg(bot.pid, signal.SIGKILL)
            bot.wait()


def is_free(home):
    try:
        with locks.lock(home, "collect-afl").acquire(timeout=0):
            return True
    except Timeout:
        return False


def test_a_second_bot_is_refused_and_ctrl_c_ends_the_first_with_its_jobs(database, tmp_path):
    with running(database) as bot:
        second = tipster(tmp_path, "run")
        assert (second.returncode, second.stderr.count("\n")) == (1, 1) and "already running" in second.stderr
        assert tipster(tmp_path, "health").returncode == 0
        os.killpg(bot.pid, signal.SIGINT)  # as a terminal sends it
        assert bot.wait(15) == 0 and is_free(tmp_path)
        assert bot.stderr.read() == b""
    with database.read() as session:
        assert job_state.job(session, "collect", "afl").failures == 0


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_jobs_run_while_telegram_is_unreachable_and_none_outlives_the_bot(database, tmp_path, number, status):
    with running(database, telegram_token="4242:made-up") as bot:
        assert not is_free(tmp_path)
        bot.send_signal(number)
        assert bot.wait(15) == status
        eventually(lambda: is_free(tmp_path), seconds=5)


def test_the_app_waits_for_a_taken_port_with_one_line_and_ends_with_the_bot(database, tmp_path):
    def app():
        with database.read() as session:
            return job_state.job(session, "app", "")

    taken = socket.create_server(("127.0.0.1", 0))
    address = f"127.0.0.1:{taken.getsockname()[1]}"
    with taken, running(database, app_url=f"http://{address}", app_listen=address) as bot:
        eventually(lambda: app().failures == 2, seconds=60)
        assert "another program has it. Change TIPSTER_APP_LISTEN." in app().error
        taken.close()
        with database.write() as session:  # its next try is due
            job_state.save(session, app(), next_at=clock_from(None)())
        eventually(lambda: app().succeeded_at and not app().failures, seconds=60)
        assert httpx.get(f"http://{address}/value", trust_env=False).status_code == 401

        os.killpg(bot.pid, signal.SIGINT)

        assert bot.wait(15) == 0 and app().failures == 0
        failed, served = bot.stderr.read().decode().splitlines()
        assert "ERROR app: it cannot listen" in failed and f"The app is at http://{address}" in served
        socket.create_server(("127.0.0.1", int(address.partition(":")[2]))).close()
