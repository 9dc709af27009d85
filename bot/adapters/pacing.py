"""Rate limits: Telegram's on what the bot sends, and the bot's own on what one person sends it."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from storage.chats.outbox import SEND_RATE

BURST = 3  # messages to one chat at once
GROUP_MESSAGES = 20  # in a minute, edits included
# Replies and edits leave this much of each allowance unused, so that tips always go ahead of them.
BURST_FOR_TIPS = 1
GROUP_MESSAGES_FOR_TIPS = 5
REFUSALS = 10  # so many 429s in a row are about the whole bot
COMMAND_BURST, COMMAND_GAP = 60, 1.0  # one person's commands and presses at once, and the seconds for one more
SWEEP = 60.0  # seconds between looks for full buckets


@dataclass(frozen=True, slots=True)
class Limits:
    """The pauses that keep the bot within Telegram's limits, in seconds."""

    gap: float = 1 / SEND_RATE  # between any two messages
    chat_gap: float = 1.0  # between one chat's messages, once its burst is used
    group_minute: float = 62.0  # with a margin, as a message arrives a little after it is counted


class TokenBuckets:
    """A token bucket for each key. Each is kept as the time at which it is full again, and forgotten once it is."""

    def __init__(self, refill: float, seconds: Callable[[], float]) -> None:
        self._refill, self._seconds, self._swept = refill, seconds, seconds()
        self._full_at: dict[Hashable, float] = {}

    def wait(self, key: Hashable, size: int) -> float:
        """Return the seconds until the key has a token, if its bucket holds so many."""
        return max(0.0, self._full_at.get(key, -inf) - (size - 1) * self._refill - self._seconds())

    def take(self, key: Hashable) -> None:
        now = self._seconds()
        if now - self._swept > SWEEP:
            self._full_at, self._swept = {each: at for each, at in self._full_at.items() if at > now}, now
        self._full_at[key] = max(self._full_at.get(key, now), now) + self._refill


class Pace(Enum):
    FINE = auto()
    WARN = auto()  # the first one too many, which is told so
    DROP = auto()


class Throttle:
    """A limit that slows a person who floods the bot."""

    def __init__(self, seconds: Callable[[], float] = time.monotonic) -> None:
        self._buckets = TokenBuckets(COMMAND_GAP, seconds)
        self._warned: set[Hashable] = set()  # since their buckets were last full

    def admit(self, who: Hashable) -> Pace:
        self._warned = {each for each in self._warned if self._buckets.wait(each, 1)}
        if not self._buckets.wait(who, COMMAND_BURST):
            self._buckets.take(who)
            return Pace.FINE
        pace = Pace.DROP if who in self._warned else Pace.WARN
        self._warned.add(who)
        return pace


class Pacer:
    """The keeper of Telegram's limits on sending.

    It never sleeps for one chat's sake: it says how long that chat must wait, and the caller serves others.
    """

    def __init__(self, limits: Limits | None = None, seconds: Callable[[], float] = time.monotonic) -> None:
        self._limits, self._seconds = limits or Limits(), seconds
        self._buckets = TokenBuckets(self._limits.chat_gap, seconds)
        self._to_groups: deque[tuple[int, float]] = deque()  # the last minute's messages, each with its time
        self._held_until: dict[int, float] = {}  # by chat, after a 429
        self._next_turn, self._refusals = seconds(), 0

    def delay(self, chat: int, *, urgent: bool) -> float:
        """Return the seconds until the chat can take a message."""
        ready = self._held_until.get(chat, -inf)
        most = GROUP_MESSAGES if urgent else GROUP_MESSAGES - GROUP_MESSAGES_FOR_TIPS
        if chat < 0 and len(sent := [at for group, at in self._to_groups if group == chat]) >= most:
            ready = max(ready, sent[-most] + self._limits.group_minute)
        return max(ready - self._seconds(), self._buckets.wait(chat, BURST if urgent else BURST - BURST_FOR_TIPS))

    def count(self, chat: int) -> None:
        """Note that a message to the chat is about to be sent."""
        self._buckets.take(chat)
        if chat < 0:
            self._to_groups.append((chat, self._seconds()))
        while self._to_groups and self._to_groups[0][1] + self._limits.group_minute < self._seconds():
            self._to_groups.popleft()

    async def turn(self) -> None:
        """Wait for the whole bot's limit. Turns are evenly spaced, as a full bucket would double the first second."""
        now = self._seconds()
        turn = max(self._next_turn, now)
        self._next_turn = turn + self._limits.gap
        await asyncio.sleep(turn - now)

    def accepted(self) -> None:
        self._refusals = 0

    def refused(self, chat: int, retry_after: float) -> None:
        """Hold a chat back after a 429.

        That does not say whether it is about the chat or the bot, so only a run of them slows the others.
        """
        now = self._seconds()
        self._held_until = {each: until for each, until in self._held_until.items() if until > now}
        self._held_until[chat] = now + retry_after
        self._refusals += 1
        if self._refusals >= REFUSALS:
            self._next_turn = max(self._next_turn, now) + self._limits.chat_gap
