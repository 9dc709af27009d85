"""Laying out buttons."""

from collections.abc import Sequence

from bot.replies import Button


def rows(keys: Sequence[Button], across: int) -> list[Sequence[Button]]:
    return [keys[start : start + across] for start in range(0, len(keys), across)]


def tick(label: str, on: bool) -> str:
    return f"✅ {label}" if on else label


def switch(label: str, on: bool, handler: str, subject: str) -> Button:
    """Its data names the state that it leads to ("handler:on:subject"), so a second press changes nothing."""
    return Button(tick(label, on), f"{handler}:{'off' if on else 'on'}:{subject}")
