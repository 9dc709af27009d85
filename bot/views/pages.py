"""Long lists of bets, a page at a time and newest first."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import TypeVar

from bot.core.language import _
from bot.core.replies import Button

T = TypeVar("T")
SIZE = 10


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    last: int

    @classmethod
    def of(cls, asked: str, items: int) -> "Page":
        """The nearest to the one that was asked for."""
        last = ceil(items / SIZE)
        return cls(min(max(int(asked[:9]), 1), last) if asked.isdecimal() else 1, last)

    def cut(self, items: Sequence[T]) -> Sequence[T]:
        return items[(self.number - 1) * SIZE : self.number * SIZE]

    def buttons(self, handler: str) -> list[list[Button]]:
        turns = (_("‹ Newer"), self.number - 1), (_("Older ›"), self.number + 1)
        keys = [Button(label, f"{handler}:{to}") for label, to in turns if 0 < to <= self.last]
        return [keys] if keys else []
