"""Small typed values that need no table of their own. Each is declared by the module that owns it."""

from typing import Generic, TypeVar

import msgspec
from sqlmodel import Session, col, delete, select

from betting.registry import Registry
from storage.db.tables import StateRow

T = TypeVar("T")

_KINDS: Registry[object] = Registry()


class State(Generic[T]):
    """Values of one type, each under a name such as a sport's. They are stored as JSON."""

    def __init__(self, kind: str, type_: type[T]) -> None:
        self._prefix, self._decoder = f"{kind}/", msgspec.json.Decoder(type_)
        _KINDS.add(kind, self)

    def get(self, session: Session, name: str = "") -> T | None:
        row = session.get(StateRow, self._prefix + name)
        return self._decoder.decode(row.value) if row else None

    def put(self, session: Session, value: T, name: str = "") -> None:
        session.merge(StateRow(name=self._prefix + name, value=msgspec.json.encode(value).decode()))

    def drop(self, session: Session, name: str = "") -> None:
        session.exec(delete(StateRow).where(col(StateRow.name) == self._prefix + name))

    def all(self, session: Session, under: str = "") -> dict[str, T]:
        """Those whose names begin so, by the rest of their names."""
        prefix = self._prefix + under
        rows = session.exec(select(StateRow).where(col(StateRow.name).startswith(prefix, autoescape=True)))
        return {row.name.removeprefix(prefix): self._decoder.decode(row.value) for row in rows}
