"""Keeping within Telegram's limits: for the whole bot, for each chat, and for each group."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from storage.chats.outbox import SEND_RATE

BURST = 3  # messages to one chat at once
GROUP_MESSAGES = 20  # in a minute, edits included
# Replies and edits leave this much of each allowance unused, so that tips always go ahead of them.
BURST_FOR_TIPS = 1
GROUP_MESSAGES_FOR_TIPS = 5
REFUSALS = 10  # so many 429s in a row are about the whole bot


@dataclass(frozen=True, slots=True)
class Limits:
    """In seconds."""

    gap: float = 1 / SEND_RATE  # between any two messages
    chat_gap: float = 1.0  # between one chat's messages, once its burst is used
    group_minute: float = 62.0  # with a margin, as a message arrives a little after it is counted


@dataclass(slots=True)
class _Usage:
    full_at: float = 0.0  # when the chat's burst is whole again
    held_until: float = 0.0
    sent: deque[float] = field(default_factory=lambda: deque(maxlen=GROUP_MESSAGES))


class Pacer:
    """It never sleeps for one chat's sake: it says how long that chat must wait, and the caller serves others."""

    def __init__(self, limits: Limits | None = None, seconds: Callable[[], float] = time.monotonic) -> None:
        self._limits, self._seconds = limits or Limits(), seconds
        self._chats: dict[int, _Usage] = {}
        self._next_turn = self._swept = seconds()
        self._refusals = 0

    def delay(self, chat: int, *, urgent: bool) -> float:
        """Seconds until the chat can take a message."""
        usage = self._chats.get(chat)
        if usage is None:
            return 0.0
        burst = BURST if urgent else BURST - BURST_FOR_TIPS
        ready = max(usage.held_until, usage.full_at - (burst - 1) * self._limits.chat_gap)
        most = GROUP_MESSAGES if urgent else GROUP_MESSAGES - GROUP_MESSAGES_FOR_TIPS
        if chat < 0 and len(usage.sent) >= most:
            ready = max(ready, usage.sent[-most] + self._limits.group_minute)
        return max(0.0, ready - self._seconds())

    def count(self, chat: int) -> None:
        """A message to the chat is about to be sent."""
        now = self._seconds()
        self._sweep(now)
        usage = self._chats.setdefault(chat, _Usage())
        usage.full_at = max(usage.full_at, now) + self._limits.chat_gap
        usage.sent.append(now)

    async def turn(self) -> None:
        """Waits for the whole bot's limit. Turns are evenly spaced, as a full bucket would double the first second."""
        now = self._seconds()
        turn = max(self._next_turn, now)
        self._next_turn = turn + self._limits.gap
        await asyncio.sleep(turn - now)

    def accepted(self) -> None:
        self._refusals = 0

    def refused(self, chat: int, retry_after: float) -> None:
        """A 429 does not say whether it is about the chat or the bot, so only a run of them slows the others."""
        now = self._seconds()
        self._chats.setdefault(chat, _Usage()).held_until = now + retry_after
        self._refusals += 1
        if self._refusals >= REFUSALS:
            self._next_turn = max(self._next_turn, now) + self._limits.chat_gap

    def _sweep(self, now: float) -> None:
        long_ago = now - self._limits.group_minute
        if self._swept < long_ago:
            self._chats = {
                chat: use for chat, use in self._chats.items() if max(use.full_at, use.held_until) > long_ago
            }
            self._swept = now
