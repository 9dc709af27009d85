import gc
import os
import shutil
import socket
from pathlib import Path

# Set before numpy loads. Our matrices are small, and idle threads spin on the core that the other worker needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings
from sqlalchemy import Engine, event

from benchmarks import DATA
from storage.db.database import Database
from tests.kit.sports import in_editions
from tests.kit.stage import Stage

gc.set_threshold(100_000)  # as the command does: with TensorFlow loaded, each full collection is slow
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

for name in [name for name in os.environ if name.startswith("TIPSTER_") and name != "RECORDED_DATA"]:
    del os.environ[name]  # a developer's own token must play no part
os.environ["LANGUAGE"] = "en"  # nor their language, in which a terminal's chat starts

_resolve = socket.getaddrinfo


def _loopback_only(host, *rest, **options):
    assert host in ("127.0.0.1", b"127.0.0.1", "localhost", None), f"a test tried to reach {host!r}"
    return _resolve(host, *rest, **options)


socket.getaddrinfo = _loopback_only


class _SharedStatements(dict):
    """Each test has an engine of its own, which would compile every statement anew. A key begins with its dialect."""

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


_STATEMENTS = _SharedStatements()


@event.listens_for(Engine, "engine_connect")
def _quicken(connection):
    connection.execution_options(compiled_cache=_STATEMENTS)
    if connection.get_execution_options().get("durable"):  # no test cuts the power, so none need wait for the disk
        connection.execution_options(durable=False)


@pytest.fixture(scope="session")
def blank_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("blank")
    Database(home / "tipster.db").close()
    return home


@pytest.fixture
def home(tmp_path, blank_home):
    """With an empty database. Migrating one takes longer than most tests do."""
    return shutil.copytree(blank_home, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def database(home):
    opened = Database(home / "tipster.db")
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def every_sport():
    """By name, as the product wires them, with the simulated world's two football leagues."""
    return in_editions(leagues=("E0", "D1"))


@pytest.fixture(scope="session")
def recorded() -> Path:
    """The publishers' real files, which are not ours to ship."""
    if not DATA.is_dir():
        pytest.skip("no recorded data here")
    return DATA


@pytest.fixture
def stage(database, every_sport):
    return Stage(database, every_sport["football"], admins=(1,))
