import shutil

import pytest

from storage.database import Database


@pytest.fixture(scope="session")
def blank_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("blank")
    Database(home / "tipster.db").close()
    return home


@pytest.fixture
def home(tmp_path, blank_home):
    """With an empty database. Migrating one takes longer than most of these tests do."""
    return shutil.copytree(blank_home, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def database(home):
    opened = Database(home / "tipster.db")
    yield opened
    opened.close()
