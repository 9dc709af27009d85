import pytest

from tests.kit.app import app_running


@pytest.fixture
def app(stage):
    stage.subscribe()
    with app_running(stage.bot_context) as running:
        yield running
