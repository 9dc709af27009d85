"""The one message that follows a round for a chat. It is written when it is sent, so it is never out of date."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.core.replies import pack
from bot.delivery.messages import Message
from bot.trotting.legs import round_so_far
from services.context import BotContext
from storage.chats import held_systems
from storage.chats.outbox import News
from storage.db.tables import OutboxRow
from storage.events import facts
from storage.money import wagers


def round_messages(context: BotContext, chat: int, rows: Sequence[OutboxRow]) -> Iterator[Message]:
    """None where the chat's message is true already. Nor is one begun for a round that is over: its result says all."""
    for number in sorted({int(row.body) for row in rows if row.kind == News.LEGS}):
        with context.database.read() as session:
            event = facts.by_id(session, [number], context.clock()).get(number)
            held = held_systems.of_chat(session, chat, number)
            sent = held_systems.round_message(session, chat, number)
        if not (event and held) or (event.ended and sent.message is None):
            continue
        lines = pack(round_so_far(event, held))[0].lines  # /v75 has any systems that one message cannot hold
        shown = wagers.digest_of("\n".join(lines).encode())
        if shown != sent.shown:
            yield Message(lines, round=replace(sent, shown=shown))
