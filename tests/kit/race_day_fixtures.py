"""A V75 Saturday's morning, with a private chat and a group."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.kit.race_day import GROUP, MORNING, RaceDay


@pytest.fixture(scope="session")
def morning(tmp_path_factory, every_sport):
    home = tmp_path_factory.mktemp("morning")
    day = RaceDay(home, every_sport["trotting"])
    day.world.at(MORNING)
    day.subscribe()
    day.subscribe(GROUP)
    with ThreadPoolExecutor(1) as thread:  # in a browser's tests, Playwright's event loop runs in this one
        thread.submit(day.deliver).result()
    day.database.close()
    return home


@pytest.fixture
def start(morning, tmp_path, every_sport):
    """Starts the bot, each time on the same data."""
    shutil.copytree(morning, tmp_path, dirs_exist_ok=True)
    started = []

    def start():
        started.append(RaceDay(tmp_path, every_sport["trotting"], started[-1].clock.now if started else MORNING))
        return started[-1]

    yield start
    for day in started:
        day.database.close()


@pytest.fixture
def day(start):
    return start()
