"""Applying the migrations."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, create_engine, inspect

from betting.errors import Mistake

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).with_name("migrations")
REVISIONS = sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return found


def migrate(writer: Engine) -> None:
    with writer.execution_options(begin="BEGIN").connect() as connection:
        found = revision(connection)
    if found == REVISIONS[-1]:
        return
    if found and found not in REVISIONS:
        raise Mistake(f"{writer.url.database} is from a newer release of Tipster. Upgrade, or restore a backup.")
    with writer.begin() as connection:
        _upgrade(connection)


def draft(title: str) -> None:
    """Write the next migration, from what `storage.tables` has that the earlier ones lack."""
    from alembic import command

    with create_engine("sqlite://").begin() as scratch:
        command.revision(_upgrade(scratch), title, autogenerate=True, rev_id=f"{len(REVISIONS) + 1:04}")


def _upgrade(connection: Connection) -> "Config":
    from alembic import command, config  # slow to import, and seldom needed

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")
    return settings
