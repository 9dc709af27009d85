"""What is pushed to a chat, and what its arrival proves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from betting.bets.money import Money
from bot.core.replies import Button, pack
from storage.chats.chats import Chat
from storage.chats.deliveries import Delivery
from storage.chats.held_systems import RoundMessage
from storage.tips.open_tips import StoredTip

Buttons = Sequence[Sequence[Button]]  # in rows


@dataclass
class Message:
    lines: Sequence[str] = ()
    tips: list[StoredTip] = field(default_factory=list)  # as they stood when it was written
    delivered: list[Delivery] = field(default_factory=list)
    told: list[int] = field(default_factory=list)  # bets
    reported: dict[int, Money] = field(default_factory=dict)  # payouts, by bet
    own_reported: dict[int, Money] = field(default_factory=dict)  # profits, by own bet
    send_by: datetime | None = None  # the earliest start among its tips
    edits: Delivery | None = None  # it replaces that tip's message, which then stands as this says
    round: RoundMessage | None = None  # it follows that round, in place of any earlier message that did
    buttons: Buttons = ()
    is_digest: bool = False

    @property
    def replaces(self) -> int | None:
        earlier = self.edits or self.round
        return earlier.message if earlier else None


@dataclass
class Batch:
    chat: int
    news: list[int]  # the outbox rows that it answers
    written_from: tuple[Chat | None, list[int]]  # the chat and all its outbox rows, as they stood
    topic: int | None
    silent: bool
    parked: list[int] = field(default_factory=list)  # the rows that wait for a tip to be decided, or a bet settled
    awaited: set[int] = field(default_factory=set)  # the undecided tips that they wait for
    messages: list[Message] = field(default_factory=list)


def merged(parts: Sequence[Message]) -> list[Message]:
    """Put news other than tips into as few messages as hold it."""
    messages = []
    for text in pack([part.lines for part in parts]):
        messages.append(message := Message(text.lines))
        for place in text.ends:
            message.reported |= parts[place].reported
            message.own_reported |= parts[place].own_reported
            message.buttons = [*message.buttons, *parts[place].buttons]
    return messages
