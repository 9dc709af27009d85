"""Laying out buttons."""

from collections.abc import Sequence

from bot.core.replies import Button

ACROSS = 42  # characters in a row of buttons on a phone


def rows(keys: Sequence[Button], across: int) -> list[Sequence[Button]]:
    return [keys[start : start + across] for start in range(0, len(keys), across)]


def fitted(keys: Sequence[Button]) -> list[Sequence[Button]]:
    """Side by side, unless a phone would cut their labels short."""
    return rows(keys, len(keys) if max(len(key.label) for key in keys) * len(keys) <= ACROSS else 1)


def tick(label: str, on: bool) -> str:
    return f"✅ {label}" if on else label


def switch(label: str, on: bool, handler: str, subject: str) -> Button:
    """Its data names the state that it leads to ("handler:on:subject"), so a second press changes nothing."""
    return Button(tick(label, on), f"{handler}:{'off' if on else 'on'}:{subject}")
