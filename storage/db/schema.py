"""Applying the migrations."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, NullPool, create_engine

from betting.errors import UserError
from storage.db.sqlite import sqlite3
from storage.upkeep import backups, opt_outs

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parents[1] / "migrations"


def revisions(scripts: Path = MIGRATIONS) -> list[str]:
    return sorted(path.name.split("_")[0] for path in scripts.glob("versions/[0-9]*.py"))


def revision(path: Path, scripts: Path = MIGRATIONS) -> str | None:
    """Return the revision of the database's schema, or None if it is empty.

    A database that this release cannot open is refused, and left untouched.
    """
    try:
        with closing(backups.connect(path)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if not tables:
                return None
            if not {"alembic_version", "ledger"} <= tables:
                raise UserError(f"{path} is some other program's database, not Tipster's.")
            found: str = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]
    except sqlite3.DatabaseError as error:
        raise backups.Damaged(path, error) if backups.is_damage(error) else UserError(f"{path}: {error}.") from None
    if found not in revisions(scripts):
        raise UserError(f"{path} is from a newer release of Tipster. Upgrade, or restore an older backup.")
    return found


def migrate(path: Path, scripts: Path = MIGRATIONS, backup: bool = True) -> None:
    """Apply all of the migrations that the database lacks, or none."""
    found = revision(path, scripts)
    if found == revisions(scripts)[-1]:
        return
    if found is None:
        backups.require_none(path)
    elif backup:
        backups.take(path, backups.Occasion.MIGRATION, datetime.now(UTC))
    # Foreign keys stay off here: a column is changed by dropping its table, which would take the children along.
    engine = create_engine("sqlite://", module=sqlite3, creator=lambda: backups.connect(path), poolclass=NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA legacy_alter_table=ON")  # or a trigger that names that table would object
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        upgrade(connection, scripts)
    if found and backup:
        opt_outs.gather(path)


def upgrade(connection: Connection, scripts: Path) -> "Config":
    from alembic import command, config  # slow to import, and seldom needed

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(scripts).replace("%", "%%"))
    command.upgrade(settings, "head")
    return settings
