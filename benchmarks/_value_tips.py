"""A scripted bot with as many value tips as a benchmark wants."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from betting.bets.staking import Staking
from betting.preferences import Preferences
from storage.chats import chats
from storage.db.database import Database
from tests.kit.builders import FRIDAY
from tests.kit.sports import in_editions
from tests.kit.stage import VALUE, Stage

OPEN_TIPS = 200  # as on a busy weekend


@contextmanager
def subscribed(crowd: int) -> Iterator[Stage]:
    """Yield a stage whose chats count from 1. They stake little, so that each can afford every tip."""
    with TemporaryDirectory() as home, closing(Database(Path(home) / "tipster.db")) as database:
        stage, preferences = Stage(database, in_editions()["football"]), Preferences(staking=Staking(flat=10_00))
        with database.write() as session:
            for chat in range(1, crowd + 1):
                chats.subscribe(session, chat, None, preferences, ["football/daily"], FRIDAY)
        yield stage


def publish(stage: Stage, numbers: range) -> None:
    """Publish a value tip on a new match for each number."""
    for number in numbers:
        stage.fixture(f"Home {number}", f"Away {number}", odds=VALUE)
    stage.publish()
