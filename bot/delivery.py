"""Turning a chat's news into messages: book, render, and once they are sent, mark as told.

A bankroll holds the bets that its chat was told of before they started, and no others. A bet is booked before
it is sent and is void at its start unless it has been marked, which covers outages, blocks and kills alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.money import Money
from betting.wagers import Wager
from bot.booking import Booking, in_play
from bot.context import BotContext
from bot.open_tips import OpenTips
from bot.replies import pack
from bot.views import bets as bet_views
from bot.views.formatting import Formatter
from bot.views.tips import ShownTip, sections
from storage import bets, chats, ledger, outbox, tips, wagers
from storage.chats import Chat
from storage.outbox import News
from storage.tips import Published


@dataclass
class Message:
    """One message, and what its arrival proves."""

    lines: Sequence[str] = ()
    told: list[int] = field(default_factory=list)  # bets
    reported: dict[int, Money] = field(default_factory=dict)  # payouts, by bet
    send_by: datetime | None = None  # the earliest start among its tips


@dataclass
class Batch:
    chat: int
    news: list[int]  # the outbox rows that it answers
    topic: int | None = None
    silent: bool = False
    messages: list[Message] = field(default_factory=list)
    strategies: Sequence[str] = ()  # those whose tips it has covered
    newest_tip: int = 0


class Delivery:
    def __init__(self, context: BotContext) -> None:
        self._context, self._open_tips = context, OpenTips(context)

    def prepare(self, chat_id: int) -> Batch:
        now, offered = self._context.clock(), []
        with self._context.database.read() as session:  # tailoring can be slow, so it comes before the write
            news, chat = outbox.pending(session, chat_id), chats.find(session, chat_id)
            kinds, batch = {row.kind for row in news}, Batch(chat_id, [row.id for row in news])
            parts = [Message(row.text.splitlines()) for row in news if row.kind == News.NOTICE]
            if chat and chat.subscribed and News.TIPS in kinds:
                batch.strategies, batch.newest_tip = list(chat.follows), tips.newest(session)
                every = self._open_tips.open_to(session, chat.follows, chat.preferences, now)
                offered = [(tip, wager) for tip, wager in every if tip.id > chat.follows[tip.strategy]]
        if chat:
            batch.topic, batch.silent = chat.topic, chat.preferences.is_quiet(now)
        if chat and chat.subscribed:
            formatter = Formatter(chat.preferences, now, self._context.competitions)
            parts = [*self._tips(chat, offered, formatter), *parts, *self._results_and_digest(chat, kinds, formatter)]
        batch.messages = _merged(parts)
        return batch

    def confirm(self, batch: Batch, message: Message | None, arrived: datetime | None = None) -> None:
        """After each letter that has arrived; or with none, for a parcel that had nothing to say."""
        with self._context.database.write() as session:
            if message:
                bets.mark_told(session, message.told, arrived or self._context.clock())
                bets.mark_reported(session, message.reported)
            if message is None or message is batch.messages[-1]:
                chats.mark_told(session, batch.chat, batch.strategies, batch.newest_tip)
                outbox.clear(session, batch.news)

    def _tips(self, chat: Chat, offered: Sequence[tuple[Published, Wager]], formatter: Formatter) -> list[Message]:
        if not offered:
            return []
        with self._context.database.write() as session:
            shown = _book(session, chat, offered, formatter.now)
        return [
            Message(lines, told=[tip.bet] if tip.bet else [], send_by=tip.wager.start)
            for lines, tip in sections(shown, formatter)
        ]

    def _results_and_digest(self, chat: Chat, kinds: set[str], formatter: Formatter) -> list[Message]:
        """Results and the digest, which end with the bankroll."""
        if not kinds & {News.RESULTS, News.DIGEST}:
            return []
        with self._context.database.read() as session:
            settled, unsettled = bets.unreported(session, chat.id), bets.unsettled(session, chat.id)
            bankroll = bet_views.bankroll_line(
                ledger.balance(session, chat.bankroll), in_play(unsettled, chat.bankroll)
            )
            superseded = chats.is_digest_due(session, chat.id, formatter.now) or _next_digest_is_near(formatter)
        parts = []
        if settled:
            reported = {held.bet.id: held.paid for held in settled}
            parts.append(Message(bet_views.results(settled, chat.bankroll, formatter), reported=reported))
        wanted = News.DIGEST in kinds and not superseded
        if wanted and (digest := bet_views.digest([held.bet for held in unsettled if held.told], formatter)):
            parts.append(Message(digest))
        if parts:
            parts[-1].lines = [*parts[-1].lines, bankroll]
        return parts


def _next_digest_is_near(formatter: Formatter) -> bool:
    """Then one that downtime or an outage has held up overnight gives way to it."""
    due = formatter.preferences.next_digest(formatter.now)
    return due is not None and formatter.is_today(due) and due - formatter.now < timedelta(hours=12)


def _book(session: Session, chat: Chat, offered: Sequence[tuple[Published, Wager]], now: datetime) -> list[ShownTip]:
    unsettled = bets.unsettled(session, chat.id)
    booking, earlier = Booking(session, chat, unsettled, now), {held.tip: held for held in unsettled}
    void = wagers.decided(session, [tip.wager_id for tip, _ in offered])  # since they were offered
    shown, booked = [], []
    for tip, wager in offered:
        if tip.wager_id in void:
            continue
        if held := earlier.get(tip.id):  # from an attempt that failed, or was cut off
            if not held.told:
                shown.append(ShownTip(tip, held.bet.wager, held.bet.stake, bet=held.bet.id))
        elif objection := booking.objection(wager):
            shown.append(ShownTip(tip, wager, None, objection))
        else:
            number = tip.wager_id if wager is tip.tip.wager else wagers.intern(session, tip.sport, wager)
            row = booking.add(wager, number, tip.strategy, tip.id)
            booked.append((ShownTip(tip, wager, row.stake), row))
    booking.commit()
    return shown + [replace(tip, bet=row.id) for tip, row in booked]


def _merged(parts: Sequence[Message]) -> list[Message]:
    messages = []
    for message in pack([part.lines for part in parts]):
        ended = [parts[place] for place in message.ends]
        told = [bet for part in ended for bet in part.told]
        reported = {bet: payout for part in ended for bet, payout in part.reported.items()}
        send_by = min((part.send_by for part in ended if part.send_by), default=None)
        messages.append(Message(message.lines, told, reported, send_by))
    return messages
