import pytest

from tests.kit.moving_prices import move
from tests.kit.stage import VALUE


@pytest.fixture
def told(stage):
    """Chat 7 holds Ashwick at 2.10."""
    stage.subscribe()
    move(stage, VALUE)
    assert len(stage.deliver()) == 1
    return stage
