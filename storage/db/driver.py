"""Statements that go straight to SQLite's driver, for the paths that every price takes."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, cast

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Session

from storage.db.sqlite import sqlite3

FAILURES = SQLAlchemyError, sqlite3.Error  # of the database, whichever way it was asked
JSON_LIST = "(SELECT value FROM json_each(?))"  # for IN, with a JSON list as its parameter


@lru_cache(maxsize=4096)
def stored_instant(instant: datetime) -> str:
    """Return an instant as SQLAlchemy stores one, for statements that go straight to the driver."""
    return instant.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f")


@lru_cache(maxsize=2**14)
def instant_of(stored: str) -> datetime:
    """Read an instant that has come straight from the driver."""
    return datetime.fromisoformat(f"{stored}Z")


def connection_of(session: Session) -> sqlite3.Connection:
    """Return the driver's connection, within the session's transaction. Each of our sessions has only one."""
    session.flush()
    if "driver" not in session.info:
        session.info["driver"] = session.connection().connection.driver_connection
    return cast(sqlite3.Connection, session.info["driver"])


def execute(session: Session, sql: str, *parameters: object) -> sqlite3.Cursor:
    """Run SQL within the session's transaction, where SQLAlchemy would take several times as long as SQLite."""
    return connection_of(session).execute(sql, parameters)


def execute_many(session: Session, sql: str, rows: Iterable[Any]) -> None:
    connection_of(session).executemany(sql, rows)
