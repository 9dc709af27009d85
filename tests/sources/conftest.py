from tests.storage.conftest import blank_home, database, home  # noqa: F401
