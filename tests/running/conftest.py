import shutil
from dataclasses import replace

import pytest

from tests.kit.builders import utc
from tests.kit.sports import in_editions
from tests.kit.stage import Learner, believe
from tests.kit.subscribers import deliver, join
from tipster.simulation import Simulation

STAGES = {"thursday": "2026-04-16T12:00", "friday": "2026-04-17T16:05", "sunday": "2026-04-19T09:00"}


@pytest.fixture(scope="session")
def football():
    """One league and one strategy, with a model that needs no training."""
    sport = in_editions(leagues=("E0",))["football"]
    return replace(sport, strategies=sport.strategies[:1], models={"form": Learner}, blend=believe)


@pytest.fixture(scope="session")
def homes(tmp_path_factory, football):
    """Chats 1 to 3 through a weekend: before the tips, with them told, and with Saturday's settled."""
    folder = tmp_path_factory.mktemp("homes")
    for stage, instant in STAGES.items():
        world = Simulation(folder / "home", [football], utc(instant))
        for chat in (1, 2, 3) if stage == "thursday" else ():
            join(world.bot_context, chat)
        world.at(world.clock.now)
        deliver(world.bot_context)
        world.database.close()
        shutil.copytree(folder / "home", folder / stage, ignore=shutil.ignore_patterns("backups"))
    return folder


@pytest.fixture
def world_on(homes, football, tmp_path):
    """Opens a copy of the home as it was on that day."""
    opened = []

    def open_copy(stage):
        home = shutil.copytree(homes / stage, tmp_path / f"home{len(opened)}")
        opened.append(Simulation(home, [football], utc(STAGES[stage])))
        return opened[-1]

    yield open_copy
    for world in opened:
        world.database.close()
