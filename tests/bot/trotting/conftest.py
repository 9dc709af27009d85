from tests.kit.race_day_fixtures import day, morning, start  # noqa: F401 - they are fixtures
