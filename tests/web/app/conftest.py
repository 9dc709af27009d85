import pytest

from tests.kit.app import app_running
from tests.kit.race_day_fixtures import day, morning, start  # noqa: F401 - they are fixtures


@pytest.fixture
def app(stage):
    stage.subscribe()
    with app_running(stage.bot_context) as running:
        yield running
