"""Slowing a person who floods the bot."""

import time
from collections.abc import Callable, Hashable
from enum import Enum, auto

BURST = 60  # commands and presses at once
REFILL = 1.0  # seconds for one more


class Pace(Enum):
    FINE = auto()
    WARN = auto()  # the first one too many, which is told so
    DROP = auto()


class Throttle:
    def __init__(self, seconds: Callable[[], float] = time.monotonic) -> None:
        self._seconds, self._swept = seconds, seconds()
        self._full_at: dict[Hashable, float] = {}  # when each one's allowance is whole again
        self._warned: set[Hashable] = set()

    def admit(self, who: Hashable) -> Pace:
        now = self._seconds()
        if now - self._swept > BURST * REFILL:
            self._full_at, self._swept = {each: at for each, at in self._full_at.items() if at > now}, now
            self._warned &= self._full_at.keys()
        full_at = max(self._full_at.get(who, now), now) + REFILL
        if full_at - now <= BURST * REFILL:
            self._full_at[who] = full_at
            return Pace.FINE
        pace = Pace.DROP if who in self._warned else Pace.WARN
        self._warned.add(who)
        return pace
