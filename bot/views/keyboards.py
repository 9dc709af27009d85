"""Laying out buttons: in rows, as switches, and to turn the pages of a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import TypeVar

from betting.events.events import Team
from bot.core.replies import Button
from services.wording.language import _

ACROSS = 42  # characters in a row of buttons on a phone
PAGE = 10  # bets
NATIONS = "nations"  # their namespace; a club can have the same name
LONGEST_KEY = 52  # bytes, which leaves room for the button's name

T = TypeVar("T")


def rows(keys: Sequence[Button], across: int) -> list[Sequence[Button]]:
    return [keys[start : start + across] for start in range(0, len(keys), across)]


def fitted(keys: Sequence[Button]) -> list[Sequence[Button]]:
    """Put the buttons side by side, unless a phone would cut their labels short."""
    return rows(keys, len(keys) if max(len(key.label) for key in keys) * len(keys) <= ACROSS else 1)


def tick(label: str, on: bool) -> str:
    return f"✅ {label}" if on else label


def switch(label: str, on: bool, handler: str, subject: str) -> Button:
    """Return a button that turns something on or off.

    Its data names the state that it leads to ("handler:on:subject"), so a second press changes nothing.
    """
    return Button(tick(label, on), f"{handler}:{'off' if on else 'on'}:{subject}")


def team_label(team: Team) -> str:
    return _("{team} (national team)", team=team[1]) if team[0] == NATIONS else team[1]


def key_of(team: Team) -> str:
    """Return what names a team in a button's data."""
    return ":".join(team).encode()[:LONGEST_KEY].decode(errors="ignore")


@dataclass(frozen=True, slots=True)
class Page:
    """One page of a list of bets, which has the newest first."""

    number: int
    last: int

    @classmethod
    def of(cls, asked: str, items: int) -> "Page":
        """Return the page that is nearest to the one that was asked for."""
        last = ceil(items / PAGE)
        return cls(min(max(int(asked[:9]), 1), last) if asked.isdecimal() else 1, last)

    def cut(self, items: Sequence[T]) -> Sequence[T]:
        return items[(self.number - 1) * PAGE : self.number * PAGE]

    def buttons(self, handler: str) -> list[list[Button]]:
        turns = (_("‹ Newer"), self.number - 1), (_("Older ›"), self.number + 1)
        keys = [Button(label, f"{handler}:{to}") for label, to in turns if 0 < to <= self.last]
        return [keys] if keys else []
