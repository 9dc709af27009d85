"""Connections and transactions."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar, cast

from sqlalchemy import URL, Connection, event
from sqlmodel import Session, create_engine

from storage.db.schema import migrate
from storage.db.sqlite import sqlite3
from storage.upkeep.backups import PATIENCE, connect, with_side_files

T = TypeVar("T")


class Database:
    """One SQLite file, brought up to this release's schema on opening."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # closing a second handle on a file would drop this process's locks on it
            path.touch(mode=0o600)  # SQLite gives its side files the same mode
        migrate(path)
        if path.stat().st_mode & 0o077:  # copied in from elsewhere
            for file in with_side_files(path):
                file.chmod(0o600)
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            module=sqlite3,
            connect_args={"timeout": PATIENCE},
            hide_parameters=True,
        )
        self._writers = {durable: self._engine.execution_options(durable=durable) for durable in (True, False)}
        self._writing = threading.Lock()  # threads queue here, as SQLite would have them poll
        event.listen(self._engine, "connect", _prepare)
        event.listen(self._engine, "begin", _begin)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Open a session that reads one consistent view, beside any writer."""
        with Session(self._engine) as session:
            yield session

    @contextmanager
    def write(self, durable: bool = True) -> Iterator[Session]:
        """Open a transaction, which is committed at the end or else undone.

        Keep it short, and never hold it across an `await`. A write that is not `durable` does not wait for the disk, so
        a power cut can undo it, whole, until the next durable one. That suits what the next poll would write again.
        """
        with self._writing, Session(self._writers[durable], expire_on_commit=False) as session, session.begin():
            yield session

    def checkpoint(self) -> None:
        """Empty the write-ahead log, where erased rows linger, unless a reader is in the way."""
        with closing(connect(self.path)) as connection:
            connection.executescript("PRAGMA busy_timeout=200; PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()


class Changes:
    """A check for writes to the database.

    It tells a loop that waits for work whether it is worth looking, at a thousandth of the cost of a query.
    """

    def __init__(self, database: Database, patience: float) -> None:
        """Start watching. `any` also says yes every `patience` seconds, as the clock alone can bring work."""
        self._connection, self._patience = connect(database.path), patience
        self._version, self._said_at = -1, 0.0

    def any(self) -> bool:
        """Say whether any process has written since the last yes, or whether the patience has run out."""
        (version,) = self._connection.execute("PRAGMA data_version").fetchone()
        if version == self._version and time.monotonic() - self._said_at < self._patience:
            return False
        self._version, self._said_at = version, time.monotonic()
        return True

    def close(self) -> None:
        self._connection.close()


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """Yield slices for short writes, with a pause between them.

    Slices for short writes. SQLite has no queue of writers, so without the pauses a reply could starve.
    """
    for start in range(0, len(items), size):
        if start:
            time.sleep(0.015)
        yield items[start : start + size]


def _prepare(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # the driver would begin only before a write, leaving reads outside
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON", "cache_size=-2000"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    driver = cast(sqlite3.Connection, connection.connection.driver_connection)
    if (durable := connection.get_execution_options().get("durable")) is None:
        driver.execute("BEGIN")
    else:
        driver.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
        driver.execute("BEGIN IMMEDIATE")  # or else one that reads and then writes could fail at once
