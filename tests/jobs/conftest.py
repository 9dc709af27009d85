import pytest

from tests.kit.collecting import Office


@pytest.fixture
def office(database, every_sport):
    with Office(database, every_sport["football"]).open() as opened:
        yield opened
