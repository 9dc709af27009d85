"""Small typed values that need no table of their own. Each is declared by the module that owns it."""

from typing import Generic, TypeVar

import msgspec
from sqlmodel import Session

from betting.registry import Registry
from storage.db.driver import execute

T = TypeVar("T")

_KINDS: Registry[object] = Registry()


class State(Generic[T]):
    """A store of values of one type, each under a name such as a sport's. They are kept as JSON."""

    def __init__(self, kind: str, type_: type[T]) -> None:
        self._prefix, self._decoder = f"{kind}/", msgspec.json.Decoder(type_)
        _KINDS.add(kind, self)

    def get(self, session: Session, name: str = "") -> T | None:
        row = execute(session, "SELECT value FROM mark WHERE name = ?", self._prefix + name).fetchone()
        return self._decoder.decode(row[0]) if row else None

    def put(self, session: Session, value: T, name: str = "") -> None:
        body = msgspec.json.encode(value).decode()
        execute(session, "INSERT OR REPLACE INTO mark (name, value) VALUES (?, ?)", self._prefix + name, body)

    def drop(self, session: Session, name: str = "") -> None:
        execute(session, "DELETE FROM mark WHERE name = ?", self._prefix + name)

    def all(self, session: Session, under: str = "") -> dict[str, T]:
        """Return the values whose names begin with this text, by the rest of their names."""
        prefix = self._prefix + under
        rows = execute(
            session, "SELECT name, value FROM mark WHERE name BETWEEN ? AND ?", prefix, f"{prefix}\U0010ffff"
        )
        return {name.removeprefix(prefix): self._decoder.decode(value) for name, value in rows}
