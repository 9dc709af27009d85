"""Walking JSON that nobody vouches for."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar
from unicodedata import normalize

import msgspec

from betting.errors import Unreadable
from betting.pools.games import SWEDEN
from betting.reports import Reading

T = TypeVar("T")

LARGEST = 10**13  # öre, which no pool reaches


@dataclass(slots=True)
class Node:
    """A value that may be absent. One of the wrong kind reads as absent too, and is counted."""

    value: object
    reading: Reading
    where: str

    @classmethod
    def parse(cls, text: str, reading: Reading, where: str) -> "Node":
        try:
            return cls(msgspec.json.decode(text), reading, where)
        except (ValueError, RecursionError) as error:
            raise Unreadable(f"it is not whole JSON ({error})") from None

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Node":
        return Node((self._as(dict) or {}).get(key), self.reading, self.where)

    def items(self) -> list["Node"]:
        return [Node(value, self.reading, self.where) for value in self._as(list) or ()]

    def text(self) -> str:
        return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", normalize("NFC", self._as(str) or "")).split())

    def word(self) -> str:
        """One of ATG's fixed terms, such as a status."""
        return self.text().lower()

    def flag(self) -> bool | None:
        return self._as(bool)

    def number(self, least: float = 0, most: float = LARGEST) -> float | None:
        if isinstance(self.value, int | float) and not isinstance(self.value, bool) and least <= self.value <= most:
            return self.value
        self._reject()
        return None

    def whole(self, least: int = 0, most: int = LARGEST) -> int:
        """0 if there is none."""
        return int(self.number(least, most) or 0)

    def wholes(self) -> tuple[int, ...]:
        return tuple(filter(None, (item.whole() for item in self.items())))

    def instant(self) -> datetime | None:
        """ATG gives Swedish time with no offset, for races abroad too."""
        with suppress(ValueError):
            found = datetime.fromisoformat(str(self.value))
            if 1990 < found.year < 2200:
                return found.replace(tzinfo=found.tzinfo or SWEDEN).astimezone(UTC)
        self._reject()
        return None

    def skip(self, what: str) -> None:
        self.reading.skip(what, self.where)

    def _as(self, kind: type[T]) -> T | None:
        if isinstance(self.value, kind):
            return self.value
        self._reject()
        return None

    def _reject(self) -> None:
        if self:
            self.skip("values that make no sense")
