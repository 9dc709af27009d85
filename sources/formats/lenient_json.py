"""Walking JSON that nobody vouches for."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cache, lru_cache
from typing import Any, TypeVar, cast
from unicodedata import normalize

import msgspec

from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from sources.formats.limits import TEXT_LENGTH, check_json

T = TypeVar("T")

LARGEST = 10**13  # more than any count, or any pool in öre


@dataclass(slots=True)
class Node:
    """A JSON value that may be absent. One of the wrong kind reads as absent too, and is counted."""

    value: object
    reading: ParsedBatch = field(default_factory=ParsedBatch)
    where: str = ""

    @classmethod
    def parse(cls, text: str | bytes, reading: ParsedBatch | None = None, where: str = "") -> "Node":
        """Return the root of a JSON text, or raise Unreadable.

        Bytes must be UTF-8, as JSON answers are. A file that somebody has saved goes through `text_of` first.
        """
        check_json(text)
        text = text.removeprefix(BOM_UTF8) if isinstance(text, bytes) else text
        try:
            return cls(msgspec.json.decode(text), reading or ParsedBatch(), where)
        except (ValueError, RecursionError) as error:
            raise Unreadable(f"it is not whole JSON ({error})") from None

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Node":
        members = self.value if type(self.value) is dict else self._as(dict) or {}
        return Node(members.get(key), self.reading, self.where)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    def items(self) -> list["Node"]:
        return [Node(value, self.reading, self.where) for value in self._as(list) or ()]

    def required_items(self, noun: str) -> list["Node"]:
        """Return this list's items, or raise Unreadable if it is no list.

        `noun` is what it should hold, such as "events".
        """
        if not self.is_list:
            raise Unreadable(f"it is not a list of {noun}")
        return self.items()

    def first(self) -> "Node":
        return next(iter(self.items()), Node(None, self.reading, self.where))

    def by(self, key: str) -> "Node":
        """Return this list as an object, keyed by this member of each item."""
        return Node({item[key].cell(): item.value for item in self.items()}, self.reading, self.where)

    def cell(self) -> str:
        """Return a string or a number as it is written, for a publisher that sends either."""
        return str(self.value).strip() if isinstance(self.value, (str, int, float)) else ""

    def text(self) -> str:
        text = self._as(str) or ""
        return _tidied(text) if len(text) < 200 else _tidied.__wrapped__(text[:TEXT_LENGTH])

    def word(self) -> str:
        """Return the text in lower case, to compare with a publisher's fixed terms, such as a status."""
        return self.text().lower()

    def flag(self) -> bool | None:
        return self._as(bool)

    def number(self, least: float = 0, most: float = LARGEST) -> float | None:
        if isinstance(self.value, (int, float)) and not isinstance(self.value, bool) and least <= self.value <= most:
            return self.value
        self._reject()
        return None

    def whole(self, least: int = 0, most: int = LARGEST) -> int:
        """Return the value as a whole number, or 0 if there is none within the bounds."""
        return int(self.number(least, most) or 0)

    def wholes(self) -> tuple[int, ...]:
        return tuple(filter(None, (item.whole() for item in self.items())))

    def instant(self, zone: tzinfo | None = None) -> datetime | None:
        """Return the value as a time in UTC, or None.

        A time with no offset is in `zone`, and is rejected without one.
        """
        with suppress(ValueError):
            found = datetime.fromisoformat(str(self.value))
            if (found.tzinfo or zone) and 1990 < found.year < 2200:
                return found.replace(tzinfo=found.tzinfo or zone).astimezone(UTC)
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


def typed_rows(
    text: bytes, kind: type[T], reading: ParsedBatch, fault: str, where: str, *, strict: bool = True
) -> Iterable[tuple[int, T]]:
    """Return the rows of a JSON list that fit `kind`, numbered from 1. The others count as `fault`.

    This is for rows that are of use only whole. It raises Unreadable if the text is no list.
    """
    check_json(text)
    with suppress(ValueError, RecursionError):  # usually every row fits
        return enumerate(_list_decoder(cast(Any, kind), strict).decode(text), 1)
    try:
        rows = msgspec.json.decode(text, type=list[msgspec.Raw])
    except (ValueError, RecursionError):
        raise Unreadable("it is not a JSON list") from None
    fitting = []
    for place, row in enumerate(rows, 1):
        try:
            fitting.append((place, msgspec.json.decode(row, type=kind, strict=strict)))
        except ValueError as why:
            reading.skip(fault, f"{where} {place}, {why}")
    return fitting


@cache
def _list_decoder(kind: Any, strict: bool) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(list[kind], strict=strict)


@lru_cache(maxsize=2**12)
def _tidied(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", normalize("NFC", text)).split())
